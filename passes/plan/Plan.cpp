#include "passes/plan/Plan.h"

#include "dialects/ta/Levels.h"

using namespace mlir;

namespace halley {

using enum TermKind;

SmallVector<Index> inLoopOrder(const Indices &indices, const Depths &depths) {
  SmallVector<Index> ordered(indices.getArrayRef());
  llvm::sort(ordered, [&](Index a, Index b) {
    return depths.lookup(a) < depths.lookup(b);
  });
  return ordered;
}

bool isAgainstLoops(Term access, const Depths &depths) {
  unsigned deepest = 0;
  for (auto [level, subscript] : llvm::enumerate(access->indices)) {
    if (!ta::isBoundIndex(subscript) ||
        llvm::is_contained(ArrayRef(access->indices).take_front(level),
                           subscript))
      continue;
    unsigned depth = depths.lookup(subscript);
    if (depth < deepest && !ta::traitsOf(access->format, level).isFull)
      return true;
    deepest = std::max(deepest, depth);
  }
  return false;
}

static bool hasPlainSubscripts(Term access) {
  return access->is(Access) && access->free.size() == access->indices.size();
}

static bool writesWholeTensor(const Statement &statement) {
  return statement.format() && !statement.combiner &&
         statement.levels.size() == statement.loops.size() &&
         statement.fill == ta::numberAttr(statement.root->type, 0);
}

bool isConversion(const Statement &statement) {
  Term root = statement.root;
  if (!hasPlainSubscripts(root) || !writesWholeTensor(statement) ||
      root->indices.size() != statement.levels.size())
    return false;
  return statement.format().isDense() == root->format.isDense();
}

bool isMatrixProduct(const Statement &statement) {
  Term root = statement.root;
  if (!root->is(Reduce, ta::Operator::Add) || !isa<FloatType>(root->type) ||
      !writesWholeTensor(statement) || !statement.format().isDense() ||
      root->free.size() != statement.levels.size())
    return false;
  Term product = root->operand();
  if (!product->is(Meet, ta::Operator::Mul) || !product->isEverywhere ||
      !llvm::all_of(product->operands, hasPlainSubscripts))
    return false;
  // Below this, a side of the product does not fill BLAS's register tiles.
  constexpr double leastSide = 12, leastVolume = 1 << 18, unknownSize = 1e6;
  double rows = 1, columns = 1, terms = 1;
  for (Index index : product->free) {
    bool isLeft = product->lhs()->free.contains(index);
    bool isRight = product->rhs()->free.contains(index);
    bool isSummed = !root->free.contains(index);
    if (isSummed && isLeft != isRight)
      return false;
    std::optional<int64_t> size = knownSizeOf(index);
    if (isSummed || isLeft != isRight)
      (isSummed ? terms
       : isLeft ? rows
                : columns) *= size ? static_cast<double>(*size) : unknownSize;
  }
  return std::min({rows, columns, terms}) >= leastSide &&
         rows * columns * terms >= leastVolume;
}

Operation *outermostLoopWithout(Value tensor, Operation *op) {
  Operation *outermost = nullptr;
  for (; op->getParentRegion() != tensor.getParentRegion();) {
    op = op->getParentOp();
    if (isa<LoopLikeOpInterface>(op))
      outermost = op;
  }
  return outermost;
}

} // namespace halley
