// The format in a tensor's declaration.

#include "runtime/Formats.h"
#include "dialects/ta/Levels.h"
#include "frontend/check/Checker.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace halley::frontend {
namespace {

using runtime::NamedFormat, runtime::namedFormats;
using Levels = SmallVector<ta::LevelKind>;

/// COMET's other formats, each with the nearest of ours.
constexpr std::pair<StringLiteral, StringLiteral> cometFormats[] = {
    {"ELL", "CSR"},
    {"BCSR", "CSR, or a rank-4 tensor of blocks in {D, CU, D, D}"},
    {"CSB", "DCSR, or a rank-4 tensor of blocks in {D, D, CN, S}"}};

const NamedFormat *findNamed(ArrayRef<Span> format) {
  const auto *found = std::ranges::find(
      namedFormats, std::string_view(format[0]), &NamedFormat::name);
  return format.size() == 1 && found != std::end(namedFormats) ? found
                                                               : nullptr;
}

LogicalResult expand(Checker &checker, const NamedFormat &format, Span place,
                     unsigned rank, Levels &levels) {
  if (!format.fits(rank))
    return checker.error(place,
                         "{0} is for tensors of rank {1}, not {2}; Sparse, COO "
                         "and Dense fit any rank",
                         place, format.levels.size(), rank);
  runtime::TensorType type = format.applyTo({.rank = static_cast<int>(rank)});
  for (unsigned level : seq(rank))
    levels.push_back(static_cast<ta::LevelKind>(type.kinds[level]));
  return success();
}

Diagnostic &reportUnknown(Checker &checker, Span name, bool isAlone) {
  for (auto [theirs, ours] : cometFormats)
    if (name == theirs)
      return checker.error(
          name, "Halley does not have COMET's format {0}; use {1}", name, ours);
  // As TACO names them.
  if (!isAlone && is_contained({"Dense", "Sparse", "Compressed"}, name))
    return checker.error(name, "'{0}' is not a kind of level; write {1}", name,
                         name == "Dense" ? "D" : "CU");
  SmallVector<StringRef> names;
  if (isAlone)
    for (const NamedFormat &format : namedFormats)
      names.push_back(format.name);
  else
    append_range(names, runtime::levelNames);
  return checker
      .error(name, "'{0}' is not {1} ({2})", name,
             isAlone ? "a format" : "a kind of level", join(names, ", "))
      .suggest(name, names);
}

LogicalResult checkLevels(Checker &checker, ArrayRef<Span> names, unsigned rank,
                          Levels &levels) {
  for (Span name : names) {
    std::optional<ta::LevelKind> kind = ta::symbolizeLevelKind(name);
    if (!kind)
      return reportUnknown(checker, name, names.size() == 1);
    if (ta::traitsOf(*kind).continuesParent &&
        (levels.empty() || !ta::traitsOf(levels.back()).mayRepeat))
      return checker.error(name, "an S level must follow CN, LN or S, not {0}",
                           levels.empty() ? "come first"
                                          : stringifyEnum(levels.back()));
    levels.push_back(*kind);
  }
  if (levels.size() == rank)
    return success();
  return checker.error(names[0],
                       "the format has {0}, but the tensor has rank {1}; give "
                       "one kind for each dimension",
                       counted(levels.size(), "level"), rank);
}

/// Reads `order` over `dimensions`, which has one place for each level.
LogicalResult checkOrder(Checker &checker, ArrayRef<Span> order,
                         MutableArrayRef<unsigned> dimensions) {
  unsigned rank = dimensions.size();
  bool isRead = order.size() == rank;
  for (auto [text, dimension] : zip(order, dimensions))
    isRead &= !text.getAsInteger(10, dimension);
  if (isRead && std::ranges::is_permutation(dimensions, to_vector(seq(rank))))
    return success();
  return checker.error(
      order[0],
      "the order of the levels must list each dimension from 0 to {0} once",
      rank - 1);
}

} // namespace

ta::TensorType checkTensorType(Checker &checker,
                               const ast::TensorDeclaration &syntax) {
  unsigned rank = syntax.dimensions.size();
  if (rank == 0 || rank > ta::TensorType::maxRank) {
    checker.error(syntax.name,
                  "'{0}' has rank {1}, but a tensor's rank is 1 to {2}{3}",
                  syntax.name, rank, ta::TensorType::maxRank,
                  rank == 0 ? "; for a scalar, write 'var'" : "");
    return {};
  }
  Levels levels;
  const NamedFormat *named = findNamed(syntax.format);
  if (failed(named ? expand(checker, *named, syntax.format[0], rank, levels)
                   : checkLevels(checker, syntax.format, rank, levels)))
    return {};
  SmallVector<unsigned> dimensions = to_vector_of<unsigned>(seq(rank));
  if (named && named->isByColumn)
    std::ranges::reverse(dimensions);
  if (!syntax.levelOrder.empty() &&
      failed(checkOrder(checker, syntax.levelOrder, dimensions)))
    return {};
  mlir::Type element =
      typeOf(kindOfKeyword(syntax.elementType), &checker.context);
  return ta::TensorType::get(&checker.context, element, levels, dimensions,
                             indexWidth);
}

} // namespace halley::frontend
