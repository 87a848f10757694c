#include "passes/plan/Shape.h"

#include "dialects/ta/Levels.h"
#include "passes/support/Match.h"

#include <bit>
#include <cmath>

using namespace mlir;

namespace halley {

using enum TermKind;

static constexpr double sparseDimension = 1e6;
static constexpr double denseDimension = 256;
static constexpr double entriesPerVector = 1e3;
static constexpr double entriesPerFibre = 30;
/// Beneath each coordinate of the first level. It is the same for every rank
/// above 2, so that a tensor has far fewer entries than any two of its
/// dimensions have points.
static constexpr double fibresPerSlice = 100;
/// However many products make a fibre, it stays far from full.
static constexpr double longestFibre = 3e4;
static constexpr double hypersparsity = 1e6;

Shape::Shape(const Statement &statement) {
  auto note = [&](ta::TensorType format, ArrayRef<Value> subscripts) {
    for (auto [level, index] : llvm::enumerate(subscripts)) {
      if (!ta::isBoundIndex(index))
        continue;
      if (level < format.getNumSparseLevels())
        sparseIndices.insert(index);
      if (ta::traitsOf(format, level).costsItsSize)
        denseSizes.insert(sizeOf(index));
    }
  };
  note(statement.format(), statement.levels);
  for (Term access : accessesIn(statement.root))
    note(access->format, access->indices);
  // What subscripts a sparse dimension may be as long as that.
  walk(statement.root, [&](Term term) {
    if (term->is(Match) && isSparse(term->indices.front()))
      for (Index index : term->free)
        if (largestSizeOf(index) > denseDimension)
          sparseIndices.insert(index);
  });
  // `n * i + k` reaches as many coordinates as its indices have points.
  walk(statement.root, [&](Term term) {
    if (!term->is(Match) || !isSparse(term->indices.front()))
      return;
    auto solvable =
        llvm::filter_to_vector(term->operand()->free, [&](Index index) {
          return isSolvable(term, index) && isSparse(index);
        });
    double points = volume(term->operand()->free.getArrayRef());
    if (Index matched = term->indices.front();
        !solvable.empty() && points > size(matched))
      extents[matched] = {points, range(matched) * points / size(matched)};
  });
}

const Shape::Extent &Shape::extentOf(Index index) const {
  auto [entry, isNew] = extents.try_emplace(index);
  if (!isNew)
    return entry->second;
  std::optional<int64_t> known = knownSizeOf(index);
  double size = isSparse(index) ? sparseDimension
                : known         ? std::max(1.0, static_cast<double>(*known))
                                : denseDimension;
  bool mayBeHuge = isSparse(index) && !isWalkable(index);
  return entry->second = {size, size * (mayBeHuge ? hypersparsity : 1)};
}

double Shape::volume(ArrayRef<Index> indices) const {
  return llvm::product_of(
      llvm::map_range(indices, [&](Index index) { return size(index); }), 1.0);
}

bool Shape::isWalkable(Index index) const {
  return denseSizes.contains(sizeOf(index));
}

bool Shape::isRare(Term term) {
  if (term->temporary)
    return isRare(term->temporary->source);
  return term->is(Map) ? isRare(term->operand()) : term->isRare;
}

double Shape::ofAccess(Term access, Index index, Indices &bound, Order order) {
  ArrayRef<Value> subscripts =
      ArrayRef(access->indices).take_front(access->format.getNumSparseLevels());
  size_t level = llvm::find(subscripts, index) - subscripts.begin();
  if (level == subscripts.size())
    return range(index);
  auto isKnown = [&](Value subscript) {
    return !ta::isBoundIndex(subscript) || bound.contains(subscript);
  };
  if (order == Order::AsStored &&
      (!ta::traitsOf(access->format, level).canDrive() ||
       !llvm::all_of(subscripts.take_front(level), isKnown)))
    return range(index);
  if (const Temporary *temporary = access->temporary)
    return isRare(access) ? 1
                          : fanOut(temporary->source, index, bound, Order::Any);
  // A fibre is walked whole, whatever is known of the levels beneath it.
  size_t known =
      order == Order::AsStored ? level : llvm::count_if(subscripts, isKnown);
  if (known == 0)
    return access->indices.size() == 1 ? entriesPerVector : sparseDimension;
  if (known + 1 == subscripts.size())
    return entriesPerFibre;
  return std::pow(fibresPerSlice,
                  1 / static_cast<double>(subscripts.size() - 2));
}

double Shape::ofMatch(Term match, Index index, Indices &bound, Order order) {
  Index matched = match->indices.front();
  double others = 1;
  for (Index other : match->free)
    others *= other == index || bound.contains(other) ? 1 : size(other) + 1;
  if (isSolvable(match, index) && (others == 1 || order == Order::Any))
    return std::min(others, range(index));
  double own = fanOut(match->operand(), index, bound, order);
  // An inverted list shares its subscript's entries among the matched
  // coordinates.
  return order == Order::Any && bound.contains(matched)
             ? std::max(1.0,
                        std::min(own, size(index)) * others / size(matched))
             : own;
}

/// In `A[i,k] * B[k,j]`, a row `i` reaches each `j` through some `k`.
double Shape::throughReduction(Term reduce, Index index, Indices &bound) {
  uint64_t boundBits = 0;
  for (Index free : reduce->free)
    boundBits = std::rotl(boundBits, 1) ^ uint64_t { bound.contains(free) };
  auto key = std::tuple(reduce, index, boundBits);
  if (auto known = reductionFanOuts.find(key); known != reductionFanOuts.end())
    return known->second;
  Term body = reduce->operand();
  double fewest = fanOut(body, index, bound, Order::Any), paths = 1;
  Indices further = bound;
  // A path that crosses a whole dimension, as in an outer product, is no fibre.
  bool isFibre = boundBits != 0;
  for (Index inner : reduce->indices) {
    double branches = fanOut(body, inner, further, Order::Any);
    isFibre &= branches < sparseDimension;
    paths *= branches;
    further.insert(inner);
    double each = fanOut(body, index, further, Order::Any);
    fewest = std::min(fewest,
                      isFibre && each < std::min(size(index), sparseDimension)
                          ? std::min(paths * each, std::max(each, longestFibre))
                          : paths * each);
  }
  return reductionFanOuts[key] = fewest;
}

double Shape::fanOut(Term term, Index index, Indices &bound, Order order) {
  if (term->isEverywhere || !term->free.contains(index))
    return range(index);
  if (term->is(Access))
    return ofAccess(term, index, bound, order);
  if (term->is(Match))
    return std::min(range(index), ofMatch(term, index, bound, order));
  if (term->is(Reduce) && order == Order::Any)
    return throughReduction(term, index, bound);
  bool intersects = ta::needsEveryOperand(term->presence());
  double fewest = range(index), total = 0;
  for (Term operand : term->operands) {
    if (!intersects && isRare(operand) && !operand->free.contains(index))
      continue;
    double count = fanOut(operand, index, bound, order);
    fewest = std::min(fewest, count);
    total += count;
  }
  // At worst the sides of a union are disjoint, and an intersection's nested.
  return intersects ? fewest : std::min(total, range(index));
}

double Shape::entries(Term term, ArrayRef<Index> indices) {
  double count = 1;
  Indices bound;
  for (Index index : indices) {
    count *= std::min(size(index), fanOut(term, index, bound, Order::Any));
    bound.insert(index);
  }
  return count;
}

} // namespace halley
