// Builds each nest's index tree. A level that a loop can follow *drives* it:
// the loop takes its coordinates from there. Any other level is searched.
// Products intersect their drivers and sums unite them, and an entry that may
// be absent becomes a number and an i1.
//
//   ta.nest "C" for (i, j) { A[i, j] * B[i, j] }
//   =>  it.for %i in range {
//         it.for %j in intersect(row of A, row of B) { it.write insert } }
#include "passes/Passes.h"
#include "passes/support/Overlap.h"
#include "passes/support/Stages.h"
#include "passes/tree/Nest.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_TATOIT
#include "passes/Passes.h.inc"

/// The operands that lie as the result does, and are read only where it is
/// about to be written.
static SmallVector<Value> overwritableIn(const Statement &statement) {
  if (!statement.knowsPositions())
    return {};
  SmallVector<Term> accesses = accessesIn(statement.root);
  const auto *source = llvm::find_if(accesses, [&](Term access) {
    return access->value == statement.sharing.source;
  });
  llvm::SetVector<Value> tensors;
  auto liesAsResult = [&](Term access) {
    return access->type == statement.fill.getType() &&
           access->format.getLevels() == statement.format().getLevels() &&
           (access->isEverywhere ||
            (source != accesses.end() &&
             access->patternKey() == (*source)->patternKey()));
  };
  for (Term access : accesses)
    if (!statement.into && liesAsResult(access))
      tensors.insert(access->value);
  if (statement.into)
    tensors.insert(statement.into);
  tensors.remove_if(
      [&](Value tensor) { return !strayReadsOf(tensor, statement).empty(); });
  return llvm::to_vector(tensors);
}

static Value emitKernel(OpBuilder builder, const Statement &statement,
                        ValueRange sizes, TermPool &pool) {
  const Sharing &sharing = statement.sharing;
  auto kernel = it::KernelOp::create(
      builder, statement.loc, statement.type, statement.label.getValue(), sizes,
      statement.fill, ta::OperatorAttr(), statement.into,
      sharing.levels > 0 ? sharing.source : Value(), sharing.levels,
      /*prefills=*/false, overwritableIn(statement), /*destination=*/Value(),
      /*largest=*/Value(), /*deferred=*/false, it::ReuseAttr());
  kernel.setCombiner(statement.combiner);
  builder.createBlock(&kernel.getBodyRegion());
  emitNest(builder, statement, pool);
  return kernel;
}

/// A result that shares levels is empty instead if a size that it leans on is
/// 0.
static Value lowerStatement(OpBuilder &builder, const Statement &statement,
                            TermPool &pool) {
  Location loc = statement.loc;
  SmallVector<Value> sizes = llvm::map_to_vector(statement.levels, sizeOf);
  if (statement.format())
    sizes = byDimension<Value>(statement.format(), sizes);
  if (statement.sharing.unlessZero.empty())
    return emitKernel(builder, statement, sizes, pool);
  Value hasEntries = arith::ConstantIntOp::create(builder, loc, 1, 1);
  for (Value size : statement.sharing.unlessZero)
    hasEntries = builder.createOrFold<arith::AndIOp>(
        loc, ta::emitIsNonzero(builder, loc, size), hasEntries);
  return emitChoice(
      builder, statement, hasEntries,
      [&] { return emitKernel(builder, statement, sizes, pool); },
      [&] { return ta::EmptyOp::create(builder, loc, statement.type, sizes); });
}

namespace {
struct TAToIT : impl::TAToITBase<TAToIT> {
  void runOnOperation() override {
    if (failed(verifyStage(getOperation(), Stage::Planned)))
      return signalPassFailure();
    rewriteStatements<ta::NestOp>(getOperation(), lowerStatement);
  }
};
} // namespace
} // namespace halley
