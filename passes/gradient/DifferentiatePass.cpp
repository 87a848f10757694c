// Reverse-mode differentiation. A ta.grad becomes its region, which is the
// *forward pass*, and then a *backward pass* of ordinary statements. That goes
// through the ops from the last to the first, and through a loop's iterations
// too. What it needs from inside a loop or a branch is saved on a stack.
//
//   ta.grad A { y[i] = A[i, j] * x[j];  ta.objective y[i] * y[i] }
//   =>  y[i] = A[i, j] * x[j];  dy[i] = 2 * y[i]
//       dA[i, j] = (dy[i] * x[j]) @(first) A[i, j]
#include "passes/Passes.h"
#include "passes/gradient/Step.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_DIFFERENTIATE
#include "passes/Passes.h.inc"

/// The type in which a value, or each part of a complex one, is saved.
static Type savedTypeOf(Value value) {
  Type type = value.getType();
  return type.isIndex() || type.isInteger(1)
             ? IntegerType::get(value.getContext(), 64)
             : ta::partTypeOf(type);
}

/// Saves `value`, and restores it at the start of `reverse`: before all that
/// was saved earlier.
static Value passOnStack(OpBuilder &saver, Block &reverse, Value value) {
  Location loc = value.getLoc();
  Type type = savedTypeOf(value);
  auto restorer = OpBuilder::atBlockBegin(&reverse);
  SmallVector<Value> parts;
  for (Value part : ta::emitParts(saver, loc, value)) {
    ta::SaveOp::create(saver, loc, ta::emitCast(saver, loc, part, type));
    parts.insert(parts.begin(), ta::RestoreOp::create(restorer, loc, type));
  }
  Value restored = ta::emitFromParts(restorer, loc, parts);
  return value.getType().isInteger(1)
             ? ta::emitIsNonzero(restorer, loc, restored)
             : ta::emitCast(restorer, loc, restored, value.getType());
}

/// Gives `reverse` what it uses of the values that `forward` defines.
static void saveWhatIsUsed(Block &forward, Block &reverse) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(reverse)))
    if (isOpTriviallyDead(&op))
      op.erase();
  SmallVector<Value> defined(forward.getArguments());
  for (Operation &op : forward)
    llvm::append_range(defined, op.getResults());
  auto isInReverse = [&](OpOperand &use) {
    return reverse.findAncestorOpInBlock(*use.getOwner()) != nullptr;
  };
  OpBuilder saver(forward.getTerminator());
  for (Value value : defined) {
    if (llvm::none_of(value.getUses(), isInReverse))
      continue;
    auto constant = value.getDefiningOp<arith::ConstantOp>();
    value.replaceUsesWithIf(
        constant
            ? OpBuilder::atBlockBegin(&reverse).clone(*constant)->getResult(0)
            : passOnStack(saver, reverse, value),
        isInReverse);
  }
}

namespace {

class Reverser : Backward {
public:
  explicit Reverser(ta::GradOp grad) : Backward(grad), grad(grad) {}

  LogicalResult run();

private:
  void reverse(Block &block);
  void reverseBranch(scf::IfOp branch);
  void reverseLoop(LoopLikeOpInterface loop, Block &body, ValueRange arguments);

  SmallVector<Value> adjointsOf(ValueRange values, Location loc) {
    return llvm::map_to_vector(
        values, [&](Value value) { return Step(*this, loc).adjointOf(value); });
  }
  void setAdjoints(ValueRange values, ValueRange given) {
    for (auto [value, adjoint] : llvm::zip(values, given))
      adjoints[value] = adjoint;
  }

  ta::GradOp grad;
};

} // namespace

void Reverser::reverse(Block &block) {
  SmallVector<std::pair<Operation *, Operation *>> ops;
  Operation *marker = nullptr;
  for (Operation &op : block.without_terminator()) {
    marker = isa<ta::BeginStatementOp>(op) ? &op : marker;
    ops.emplace_back(&op, marker);
  }
  marker = nullptr;
  for (auto [op, statement] : llvm::reverse(ops)) {
    if (isa<ta::PollOp>(op))
      builder.clone(*op);
    if (hasFailed || llvm::none_of(op->getResults(), [&](Value result) {
          return adjoints.contains(result);
        }))
      continue;
    if (statement && std::exchange(marker, statement) != statement)
      builder.clone(*statement);
    if (auto branch = dyn_cast<scf::IfOp>(op))
      reverseBranch(branch);
    else if (auto counted = dyn_cast<scf::ForOp>(op))
      reverseLoop(counted, *counted.getBody(), counted.getRegionIterArgs());
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      reverseLoop(loop, *loop.getAfterBody(), loop.getAfterArguments());
    else
      Step(*this, op->getLoc()).reverse(op);
  }
}

void Reverser::reverseBranch(scf::IfOp branch) {
  Location loc = branch.getLoc();
  SmallVector<Value> captured = activity.capturedBy(branch);
  auto before = llvm::map_to_vector(
      captured, [&](Value v) { return adjoints.lookup(v); });
  auto reversed =
      scf::IfOp::create(builder, loc, ValueRange(captured).getTypes(),
                        branch.getCondition(), /*addThenBlock=*/true,
                        /*addElseBlock=*/true);
  for (auto [forward, region] :
       llvm::zip(branch->getRegions(), reversed->getRegions())) {
    for (auto [value, adjoint] : llvm::zip(captured, before))
      if (adjoints[value] = adjoint; !adjoint)
        adjoints.erase(value);
    builder.setInsertionPointToEnd(&region.front());
    for (auto [result, yielded] :
         llvm::zip(branch.getResults(),
                   forward.front().getTerminator()->getOperands()))
      if (Value adjoint = adjoints.lookup(result))
        Step(*this, loc).addAdjoint(yielded, adjoint);
    reverse(forward.front());
    scf::YieldOp::create(builder, loc, adjointsOf(captured, loc));
    saveWhatIsUsed(forward.front(), region.front());
  }
  builder.setInsertionPointAfter(reversed);
  setAdjoints(captured, reversed.getResults());
}

/// The loop saves a 0 before it starts, and a 1 after each iteration. A `while`
/// passes its arguments through its test as they are.
void Reverser::reverseLoop(LoopLikeOpInterface loop, Block &body,
                           ValueRange arguments) {
  Location loc = loop.getLoc();
  SmallVector<Value> results, yielded, entering, initial;
  for (auto [result, last, argument, first] :
       llvm::zip(loop->getResults(), body.getTerminator()->getOperands(),
                 arguments, loop.getInits()))
    if (activity.has(result) || activity.has(argument)) {
      results.push_back(result);
      yielded.push_back(last);
      entering.push_back(argument);
      initial.push_back(first);
    }
  SmallVector<Value> captured = activity.capturedBy(loop);
  llvm::append_range(results, captured);
  llvm::append_range(entering, captured);

  Type whole = builder.getI64Type();
  SmallVector<Value> start = adjointsOf(results, loc);
  auto reversed = scf::WhileOp::create(
      builder, loc, ValueRange(start).getTypes(), start, nullptr, nullptr);
  builder.setInsertionPointToEnd(reversed.getBeforeBody());
  scf::ConditionOp::create(
      builder, loc,
      ta::emitIsNonzero(builder, loc,
                        ta::RestoreOp::create(builder, loc, whole)),
      reversed.getBeforeArguments());

  builder.setInsertionPointToEnd(reversed.getAfterBody());
  setAdjoints(captured,
              reversed.getAfterArguments().drop_front(yielded.size()));
  for (auto [value, adjoint] : llvm::zip(yielded, reversed.getAfterArguments()))
    Step(*this, loc).addAdjoint(value, adjoint);
  reverse(body);
  scf::YieldOp::create(builder, loc, adjointsOf(entering, loc));
  saveWhatIsUsed(body, *reversed.getAfterBody());
  for (auto [flag, next] :
       llvm::enumerate(std::array{loop.getOperation(), body.getTerminator()})) {
    OpBuilder saver(next);
    ta::SaveOp::create(saver, loc,
                       ta::emitNumber(saver, loc, whole, double(flag)));
  }

  builder.setInsertionPointAfter(reversed);
  setAdjoints(captured, reversed.getResults().drop_front(yielded.size()));
  for (auto [value, adjoint] : llvm::zip(initial, reversed.getResults()))
    Step(*this, loc).addAdjoint(value, adjoint);
}

LogicalResult Reverser::run() {
  Block *forward = grad.getBody();
  Operation *end = forward->getTerminator();
  Location loc = grad.getLoc();
  SmallVector<Value> results(end->getOperands());
  builder.setInsertionPointAfter(grad);
  Step(*this, loc)
      .addAdjoint(results[0],
                  ta::emitNumber(builder, loc, results[0].getType(), 1));
  reverse(*forward);
  llvm::append_range(results, adjointsOf(forward->getArguments(), loc));

  IRRewriter rewriter(grad);
  grad->replaceAllUsesWith(results);
  rewriter.eraseOp(end);
  rewriter.inlineBlockBefore(forward, grad, grad.getInputs());
  rewriter.eraseOp(grad);
  return failure(hasFailed);
}

namespace {
struct Differentiate : impl::DifferentiateBase<Differentiate> {
  void runOnOperation() override {
    // Inner ones come first, so a gradient may itself be differentiated.
    for (ta::GradOp grad : opsIn<ta::GradOp>(getOperation()))
      if (failed(Reverser(grad).run()))
        return signalPassFailure();
  }
};
} // namespace
} // namespace halley
