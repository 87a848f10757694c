#include "dialects/ta/Elements.h"
#include "dialects/ta/Levels.h"
#include "dialects/ta/TA.h"

#include <algorithm>

using namespace mlir;

namespace halley::ta {

static SmallVector<unsigned> firstNumbers(unsigned count) {
  return llvm::to_vector(llvm::seq(count));
}

TensorType TensorType::inOrder(Type elementType, ArrayRef<LevelKind> levels,
                               unsigned indexWidth) {
  return get(elementType.getContext(), elementType, levels,
             firstNumbers(levels.size()), indexWidth);
}

unsigned TensorType::getNumSparseLevels() const {
  unsigned count = getRank();
  while (count > 0 && traitsOf(*this, count - 1).hasEveryCoordinate)
    --count;
  return count;
}

bool TensorType::isUnique(unsigned level) const {
  return level + 1 == getRank() || !traitsOf(*this, level + 1).continuesParent;
}

unsigned TensorType::getNumIndexArrays() const {
  unsigned count = 0;
  for (LevelKind kind : getLevels())
    count += traitsOf(kind).hasPos + traitsOf(kind).hasCrd;
  return count;
}

LogicalResult TensorType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Type elementType, ArrayRef<LevelKind> levels,
                                 ArrayRef<unsigned> dimensions,
                                 unsigned indexWidth) {
  if (!findElement(elementType))
    return emitError() << "expected "
                       << runtime::listElements(
                              &runtime::ElementTraits::keyword)
                       << " elements";
  if (indexWidth != 32 && indexWidth != 64)
    return emitError() << "expected i32 or i64 indices";
  if (levels.empty() || levels.size() > maxRank)
    return emitError() << "expected 1 to " << maxRank << " levels";
  SmallVector<unsigned> all = firstNumbers(levels.size());
  if (!std::ranges::is_permutation(dimensions, all))
    return emitError() << "expected each dimension in exactly one level";
  for (auto [level, kind] : llvm::enumerate(levels))
    if (traitsOf(kind).continuesParent &&
        (level == 0 || !traitsOf(levels[level - 1]).mayRepeat))
      return emitError() << "level " << level
                         << " needs a parent whose coordinates may repeat";
  return success();
}

Type TensorType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  Type elementType;
  SmallVector<LevelKind> levels;
  SmallVector<unsigned> dimensions;
  auto parseLevel = [&]() -> ParseResult {
    FailureOr<LevelKind> kind = FieldParser<LevelKind>::parse(parser);
    if (succeeded(kind))
      levels.push_back(*kind); // NOLINT(bugprone-unchecked-optional-access)
    return failure(failed(kind));
  };
  auto parseDimension = [&] {
    return parser.parseInteger(dimensions.emplace_back());
  };
  if (parser.parseLess() || parser.parseType(elementType) ||
      parser.parseComma() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseLevel))
    return {};
  bool hasMore = succeeded(parser.parseOptionalComma());
  if (hasMore && parser.parseCommaSeparatedList(
                     AsmParser::Delimiter::OptionalSquare, parseDimension))
    return {};
  if (dimensions.empty())
    dimensions = firstNumbers(levels.size());
  else
    hasMore = succeeded(parser.parseOptionalComma());
  IntegerType index = parser.getBuilder().getI32Type();
  if ((hasMore && parser.parseType(index)) || parser.parseGreater())
    return {};
  return parser.getChecked<TensorType>(loc, parser.getContext(), elementType,
                                       ArrayRef(levels), ArrayRef(dimensions),
                                       index.getWidth());
}

void TensorType::print(AsmPrinter &printer) const {
  printer << '<' << getElementType() << ", [";
  llvm::interleaveComma(getLevels(), printer, [&](LevelKind kind) {
    printer << stringifyLevelKind(kind);
  });
  if (!llvm::is_sorted(getDimensions())) {
    printer << "], [";
    llvm::interleaveComma(getDimensions(), printer);
  }
  printer << (getIndexWidth() == 64 ? "], i64>" : "]>");
}

Type partTypeOf(Type number) {
  auto complex = dyn_cast<ComplexType>(number);
  return complex ? complex.getElementType() : number;
}

bool isInexact(Type number) { return isa<FloatType, ComplexType>(number); }

Type elementTypeOf(Type type) {
  return llvm::TypeSwitch<Type, Type>(type)
      .Case<TensorType, EntryType>(
          [](auto holder) { return holder.getElementType(); })
      .Default(type);
}

} // namespace halley::ta
