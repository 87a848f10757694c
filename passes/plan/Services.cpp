#include "passes/plan/Services.h"

#include "dialects/ta/Levels.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;

static bool writesWholeTensor(const Statement &statement) {
  return statement.format() && !statement.combiner &&
         statement.levels.size() == statement.loops.size() &&
         statement.fill == ta::numberAttr(statement.root->type, 0);
}

bool isConversion(const Statement &statement) {
  Term root = statement.root;
  if (!root->isPlainAccess() || !writesWholeTensor(statement) ||
      root->indices.size() != statement.levels.size())
    return false;
  return statement.format().isDense() == root->format.isDense();
}

/// A small side of the product does not fill BLAS's register tiles.
static bool isLargeEnough(Term sum) {
  constexpr double leastSide = 12, leastVolume = 1 << 18, unknownSize = 1e6;
  Term product = sum->operand();
  double rows = 1, columns = 1, terms = 1;
  for (Index index : product->free) {
    std::optional<int64_t> known = knownSizeOf(index);
    double size = known ? static_cast<double>(*known) : unknownSize;
    if (!sum->free.contains(index))
      terms *= size;
    else if (!product->rhs()->free.contains(index))
      rows *= size;
    else if (!product->lhs()->free.contains(index))
      columns *= size;
  }
  return std::min({rows, columns, terms}) >= leastSide &&
         rows * columns * terms >= leastVolume;
}

bool isMatrixProduct(const Statement &statement) {
  Term sum = statement.root;
  if (!sum->is(Reduce, ta::Operator::Add) || !ta::isInexact(sum->type) ||
      !writesWholeTensor(statement) || !statement.isDense() ||
      sum->free.size() != statement.levels.size())
    return false;
  Term product = sum->operand();
  auto isFactor = [&](Term factor) {
    return factor->isPlainAccess() &&
           llvm::set_is_subset(sum->indices, factor->free);
  };
  return product->is(Meet, ta::Operator::Mul) && product->isEverywhere &&
         llvm::all_of(product->operands, isFactor) && isLargeEnough(sum);
}

bool transposesMatrix(const Statement &conversion) {
  Term source = conversion.root;
  return conversion.levels.size() == 2 ||
         (conversion.format().getNumSparseLevels() == 2 &&
          source->format.getNumSparseLevels() == 2 &&
          ArrayRef(source->indices).drop_front(2) ==
              ArrayRef(conversion.levels).drop_front(2));
}

bool isSafeToSpeculate(const Statement &conversion) {
  Term source = conversion.root;
  return llvm::all_of(llvm::enumerate(conversion.levels), [&](auto level) {
    size_t from =
        llvm::find(source->indices, level.value()) - source->indices.begin();
    return !ta::traitsOf(conversion.format(), level.index()).costsItsSize ||
           ta::traitsOf(source->format, from).costsItsSize;
  });
}

} // namespace halley
