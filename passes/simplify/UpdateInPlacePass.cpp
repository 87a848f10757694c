// Makes `dense op sparse` cost only the sparse side. The dense operand becomes
// the statement's starting value, whose storage place-ownership can then reuse.
//
//   ta.compute { x[i] + s[i] }
//   =>  ta.compute combiner add into(x) { s[i] }
#include "dialects/ta/Levels.h"
#include "passes/Passes.h"
#include "passes/simplify/Update.h"
#include "passes/support/Explain.h"
#include "passes/support/Overlap.h"
#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_UPDATEINPLACE
#include "passes/Passes.h.inc"

/// Whether nothing reads `tensor` after `op`, in this iteration of a loop or
/// the next.
static bool isLastUse(Value tensor, Operation *op) {
  bool isUsedLater = llvm::any_of(tensor.getUsers(), [&](Operation *user) {
    user = op->getBlock()->findAncestorOpInBlock(*user);
    return user && op->isBeforeInBlock(user);
  });
  if (isUsedLater || op->getBlock() == tensor.getParentBlock())
    return !isUsedLater;
  return isa<scf::IfOp>(op->getParentOp()) &&
         isLastUse(tensor, op->getParentOp());
}

/// Whether the loops walk each level of the result in full anyway, as in
/// `x[i] += A[i,j] * x[j]` with the rows of `A` dense.
static bool walksAsMuchAsACopy(const Statement &update, ArrayRef<Term> reads) {
  Indices deciding = decidingIndices(update.root);
  auto sparse = llvm::filter_to_vector(
      llvm::seq(update.levels.size()),
      [&](size_t level) { return deciding.contains(update.levels[level]); });
  if (sparse.size() != 1 || !update.isDense())
    return sparse.empty();
  Indices alike;
  alike.insert(update.levels[sparse.front()]);
  for (Term read : reads)
    if (read->is(TermKind::Access))
      alike.insert(read->indices[sparse.front()]);
  return llvm::any_of(accessesIn(update.root), [&](Term access) {
    Value first = access->indices.front();
    return access->isSparseAccess() &&
           ta::traitsOf(access->format, 0).costsItsSize &&
           ta::isBoundIndex(first) && alike.contains(first);
  });
}

/// Emits the update's root as a sparse tensor, and gives an access to that.
static Term storeChange(OpBuilder &builder, const Statement &update,
                        TermPool &pool) {
  Term change = update.root;
  Indices indices(llvm::from_range, update.levels);
  indices.remove_if([&](Index index) { return !change->free.contains(index); });
  SmallVector<Index> levels(indices.getArrayRef());
  auto format =
      update.temporaryType(change->type, exactKindsFor(change, levels));
  StringAttr label = builder.getStringAttr(update.label.getValue() + "#0");
  explain(update.loc,
          "{0}: the change is stored first, as it reads {1} at other points",
          label, update.label);
  Statement stores =
      Statement::storing(change, levels, format, update.loc, label);
  stores.direction = update.direction;
  return pool.access(label, emitStatement(builder, stores), levels);
}

static Value updateInPlace(OpBuilder &builder, const Statement &statement,
                           TermPool &pool) {
  std::optional<Statement> update = asUpdate(statement, pool);
  if (!update)
    return {};
  // Stray reads would make the update work on a copy.
  if (SmallVector<Term> reads = strayReadsOf(update->into, *update);
      !reads.empty() && !walksAsMuchAsACopy(*update, reads) &&
      isLastUse(update->into, &*builder.getInsertionPoint()))
    update->root = storeChange(builder, *update, pool);
  return emitStatement(builder, *update);
}

namespace {
struct UpdateInPlace : impl::UpdateInPlaceBase<UpdateInPlace> {
  void runOnOperation() override {
    rewriteStatements<ta::ComputeOp>(getOperation(), updateInPlace);
  }
};
} // namespace
} // namespace halley
