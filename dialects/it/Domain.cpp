#include "dialects/it/Domain.h"

using namespace mlir;

namespace halley::it {

static void addLevels(Value domain, llvm::SetVector<LevelOp> &levels) {
  Operation *op = domain.getDefiningOp();
  if (auto level = dyn_cast<LevelOp>(op))
    levels.insert(level);
  for (Value operand : op->getOperands())
    if (isa<DomainType>(operand.getType()))
      addLevels(operand, levels);
}

SmallVector<LevelOp> levelsOf(Value domain) {
  llvm::SetVector<LevelOp> levels;
  addLevels(domain, levels);
  return llvm::to_vector(levels);
}

bool isWithin(Value domain, Value other) {
  auto within = [&](Value inner) { return isWithin(inner, other); };
  return domain == other ||
         llvm::TypeSwitch<Operation *, bool>(domain.getDefiningOp())
             .Case([&](UnionOp op) {
               return llvm::all_of(op->getOperands(), within);
             })
             .Case([&](IntersectOp op) {
               return llvm::any_of(op->getOperands(), within);
             })
             .Case([&](WhenOp op) { return within(op.getDomain()); })
             .Default(false);
}

bool isWholeRange(Value domain) {
  Operation *op = domain.getDefiningOp();
  return isa<RangeOp>(op) ||
         (isa<UnionOp>(op) && llvm::any_of(op->getOperands(), isWholeRange));
}

bool hasAtMostOne(Value domain) {
  Operation *op = domain.getDefiningOp();
  if (auto when = dyn_cast<WhenOp>(op))
    return hasAtMostOne(when.getDomain());
  return isa<PointOp>(op) || (isa<IntersectOp>(op) &&
                              llvm::any_of(op->getOperands(), hasAtMostOne));
}

bool isUnbounded(Value domain) {
  Operation *op = domain.getDefiningOp();
  if (auto when = dyn_cast<WhenOp>(op))
    return isUnbounded(when.getDomain());
  if (isa<IntersectOp>(op))
    return llvm::all_of(op->getOperands(), isUnbounded);
  return isa<RangeOp>(op) ||
         (isa<UnionOp>(op) && llvm::any_of(op->getOperands(), isUnbounded));
}

Value withoutConditions(Value domain, SmallVectorImpl<Value> &conditions) {
  while (auto when = domain.getDefiningOp<WhenOp>()) {
    conditions.push_back(when.getCondition());
    domain = when.getDomain();
  }
  return domain;
}

Value parentOf(Value cursor) {
  if (auto argument = dyn_cast<BlockArgument>(cursor)) {
    auto loop = cast<ForOp>(argument.getOwner()->getParentOp());
    return levelsOf(loop.getDomain())[argument.getArgNumber() - 1].getParent();
  }
  Operation *op = cursor.getDefiningOp();
  return isa<RootOp>(op) ? Value() : op->getOperand(0);
}

Value tensorOf(Value cursor) {
  while (Value parent = parentOf(cursor))
    cursor = parent;
  return cursor.getDefiningOp<RootOp>().getTensor();
}

} // namespace halley::it
