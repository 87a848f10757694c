// Computes an element-wise statement inside the one statement that uses it, so
// that its result is never stored. The user must read each point once, or work
// would repeat.
//
//   t[i] = 2 * x[i];  y[i] = t[i] + b[i]
//   =>  y[i] = 2 * x[i] + b[i]
#include "passes/Passes.h"
#include "passes/simplify/Update.h"
#include "passes/support/Explain.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_FUSE
#include "passes/Passes.h.inc"

/// Keeps kernels small enough to plan and compile quickly.
static constexpr size_t maxFusedOps = 48;

static size_t countOps(Operation *root) {
  size_t count = 0;
  root->walk([&](Operation *) { ++count; });
  return count;
}

/// Whether the access visits each point of its tensor at most once, and at each
/// iteration of the loops around it, so that fusing repeats no work.
static bool visitsEachPointOnce(ta::AccessOp access) {
  Indices inScope;
  for (auto binder = access->getParentOfType<ta::Binder>(); binder;
       binder = binder->getParentOfType<ta::Binder>())
    inScope.insert_range(binder.getBody()->getArguments());
  return std::ranges::is_permutation(llvm::to_vector(access.getSubscripts()),
                                     inScope);
}

/// An operand that stays alive for longer can no longer be updated in place.
static bool canSink(ta::ComputeOp producer, ta::ComputeOp consumer) {
  if (producer->getBlock() != consumer->getBlock())
    return false;
  llvm::SetVector<Value> inputs;
  getUsedValuesDefinedAbove(producer.getBodyRegion(), inputs);
  auto interferes = [&](Operation *op) {
    bool usesInput = llvm::any_of(op->getOperands(), [&](Value operand) {
      return isa<ta::TensorType>(operand.getType()) && inputs.contains(operand);
    });
    return isa<ta::TimeOp, ta::BeginStatementOp>(op) ||
                   (usesInput && !isa<ta::DimOp, ta::NnzOp>(op))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  for (Operation *op = producer->getNextNode(); op != consumer;
       op = op->getNextNode())
    if (op->walk(interferes).wasInterrupted())
      return false;
  return true;
}

/// Dense levels beneath sparse ones would add entries that are only fill.
static bool storesItsExpression(ta::ComputeOp producer) {
  auto format = dyn_cast<ta::TensorType>(producer.getType());
  return format && !producer.getCombiner() &&
         producer.getSizes().size() == format.getRank() &&
         (format.isDense() || format.getNumSparseLevels() == format.getRank());
}

/// A statement that only copies is how a user asks for a layout, and one with a
/// reduction would be split off again or lose its own choice of loops.
static bool isWorthFusing(ta::ComputeOp producer) {
  TermPool pool;
  Statement statement = readStatement(producer, pool);
  auto isInOrder = [&](Term access) {
    return access->isEverywhere || access->indices == statement.levels;
  };
  return !statement.root->hasReduction &&
         !statement.root->is(TermKind::Access) &&
         (statement.root->isEverywhere || statement.root->hasSparseAccess) &&
         statement.root->isEverywhere == statement.format().isDense() &&
         llvm::all_of(accessesIn(statement.root), isInOrder);
}

/// Two updates in a row cost their sparse sides, but as one they are no update.
static bool areUpdatesInTurn(ta::ComputeOp producer, ta::ComputeOp consumer) {
  TermPool pool;
  std::optional<Statement> second =
      asUpdate(readStatement(consumer, pool), pool);
  return second && second->into == producer.getResult() &&
         asUpdate(readStatement(producer, pool), pool);
}

static void fuse(ta::ComputeOp producer, ta::AccessOp access) {
  IRRewriter rewriter(access);
  IRMapping indices;
  for (auto [number, subscript] :
       llvm::zip(producer.getAt(), access.getSubscripts()))
    indices.map(producer.getBody()->getArgument(number), subscript);
  for (Operation &op : producer.getBody()->without_terminator())
    rewriter.clone(op, indices);
  rewriter.replaceOp(
      access,
      indices.lookup(producer.getBody()->getTerminator()->getOperand(0)));
  rewriter.eraseOp(producer);
}

static void tryToFuse(ta::ComputeOp producer) {
  if (!producer->hasOneUse() || !storesItsExpression(producer))
    return;
  auto access = dyn_cast<ta::AccessOp>(*producer->user_begin());
  if (!access || !visitsEachPointOnce(access))
    return;
  auto consumer = access->getParentOfType<ta::ComputeOp>();
  if (!consumer || countOps(producer) + countOps(consumer) > maxFusedOps ||
      !isWorthFusing(producer) || !canSink(producer, consumer) ||
      areUpdatesInTurn(producer, consumer))
    return;
  explain(producer.getLoc(), "{0}: never stored, but computed in line {1}",
          producer.getLabel(), lineOf(consumer.getLoc()));
  fuse(producer, access);
}

namespace {
struct Fuse : impl::FuseBase<Fuse> {
  void runOnOperation() override {
    for (ta::ComputeOp producer : opsIn<ta::ComputeOp>(getOperation()))
      tryToFuse(producer);
  }
};
} // namespace
} // namespace halley
