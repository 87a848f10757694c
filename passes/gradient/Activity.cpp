#include "passes/gradient/Activity.h"

#include "passes/support/Flow.h"
#include "passes/support/Statement.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

bool passesGradient(Term term, unsigned operand) {
  using enum TermKind;
  if (!ta::isInexact(term->type) ||
      !ta::isInexact(term->operands[operand]->type))
    return false;
  // A lone side passes as it is, whatever the operator.
  if (term->is(Full) || term->is(Nonzero) ||
      (term->is(Join) && !term->isZeroFilled))
    return true;
  ta::OperatorTraits traits = ta::traitsOf(term->op);
  bool isComplex = isa<ComplexType>(term->type) && term->is(Map);
  return !traits.givesTruth &&
         (!traits.slopes || isComplex || !traits.slopes()[operand].is(0));
}

static void addSources(Term term, SmallVectorImpl<Value> &sources) {
  if (term->value && !term->is(TermKind::Random))
    sources.push_back(term->value);
  for (auto [number, operand] : llvm::enumerate(term->operands))
    if (passesGradient(term, number))
      addSources(operand, sources);
}

/// Whether `load` may get what `store` has left in a file or on the stack.
static bool receives(Operation *load, Operation *store) {
  auto read = dyn_cast<ta::ReadOp>(load);
  auto write = dyn_cast<ta::WriteOp>(store);
  return read && write ? read.getPath() == write.getPath()
                       : isa<ta::RestoreOp>(load) && isa<ta::SaveOp>(store);
}

void Activity::addEdges(Operation *op) {
  auto connect = [&](ValueRange sources, ValueRange targets) {
    auto isInexact = [](Value value) {
      return ta::isInexact(ta::elementTypeOf(value.getType()));
    };
    for (Value from : llvm::make_filter_range(sources, isInexact))
      for (Value to : llvm::make_filter_range(targets, isInexact))
        edges.push_back({from, to, op});
  };
  if (isControl(op)) {
    for (OpOperand &operand : op->getOpOperands())
      connect(operand.get(), successorsOf(operand));
    return;
  }
  SmallVector<Value> sources(op->getOperands());
  if (auto statement = dyn_cast<ta::ComputeOp>(op)) {
    TermPool pool;
    addSources(readStatement(statement, pool).root, sources);
  } else if (isa<ta::PackOp>(op)) {
    sources.truncate(1);
  } else if (auto unpack = dyn_cast<ta::UnpackOp>(op);
             unpack && unpack.getWhich() > 0) {
    sources.clear();
  }
  for (Operation *store : stores)
    if (receives(op, store))
      sources.push_back(store->getOperand(0));
  connect(sources, op->getResults());
}

DenseSet<Value> Activity::reachable(ValueRange starts, bool isForward) const {
  DenseMap<Value, SmallVector<Value, 2>> neighbours;
  for (const Edge &edge : edges)
    neighbours[isForward ? edge.from : edge.to].push_back(
        isForward ? edge.to : edge.from);
  llvm::SetVector<Value> found(llvm::from_range, starts);
  for (size_t next = 0; next < found.size(); ++next)
    found.insert_range(neighbours[found[next]]);
  return {llvm::from_range, found};
}

Activity::Activity(ta::GradOp grad) {
  Block *body = grad.getBody();
  stores = llvm::filter_to_vector(opsIn<Operation *>(grad),
                                  llvm::IsaPred<ta::WriteOp, ta::SaveOp>);
  body->walk<WalkOrder::PreOrder>([&](Operation *op) {
    addEdges(op);
    return isa<ta::ComputeOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  active = reachable(body->getArguments(), /*isForward=*/true);
  llvm::set_intersect(active, reachable(body->getTerminator()->getOperands(),
                                        /*isForward=*/false));
  std::erase_if(edges, [&](const Edge &edge) {
    return !has(edge.from) || !has(edge.to);
  });
}

SmallVector<Value> Activity::capturedBy(Operation *op) const {
  llvm::SetVector<Value, SmallVector<Value>> captured;
  for (Edge edge : edges)
    if (op->isProperAncestor(edge.through) &&
        !op->isAncestor(edge.from.getParentBlock()->getParentOp()))
      captured.insert(edge.from);
  return captured.takeVector();
}

} // namespace halley
