// Gives a statement that adds into its `float` result's values a `double`
// result, and rounds that afterwards. Nothing bounds how many terms land on one
// place, and a float total stops growing at about 2^24 of them.
//
//   for i, j { y[j] += A[i, j] }
//   =>  for i, j { total[j] += double(A[i, j]) }
//       for j { y[j] = float(total[j]) }
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Statement.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_WIDENSUMS
#include "passes/Passes.h.inc"

static bool mayAddManyTerms(const Statement &statement) {
  double terms = 1;
  for (Index index : statement.loops)
    if (!llvm::is_contained(statement.levels, index))
      terms *= largestSizeOf(index);
  return terms > ta::maxPlainSumLength;
}

static Value widenSum(OpBuilder &builder, const Statement &statement,
                      TermPool &pool) {
  // The runtime widens the totals of a result that it assembles.
  if (!statement.combiner || statement.into || !statement.knowsPositions() ||
      !mayAddManyTerms(statement))
    return {};
  Type narrow = statement.root->type;
  Type wide = ta::totalTypeOf(*statement.combiner, narrow);
  if (wide == narrow)
    return {};
  explain(statement.loc, "{0}: summed in double, and then rounded",
          statement.label);
  ta::TensorType format = statement.format().withElementType(wide);
  Statement totals = statement;
  totals.type = format;
  totals.fill = ta::convertAttr(statement.fill, wide);
  totals.root = pool.cast(statement.root, wide);
  Value stored = emitStatement(builder, totals);
  return emitStatement(
      builder,
      {.loc = statement.loc,
       .label = statement.label,
       .type = statement.type,
       .fill = statement.fill,
       .loops = llvm::to_vector(Indices(llvm::from_range, statement.levels)),
       .levels = statement.levels,
       .root = pool.cast(pool.access(statement.label, stored, statement.levels),
                         narrow),
       .sharing = {format.isDense() ? Value() : stored,
                   format.getNumSparseLevels()},
       .isPlanned = true});
}

namespace {
struct WidenSums : impl::WidenSumsBase<WidenSums> {
  void runOnOperation() override {
    rewriteStatements<ta::NestOp>(getOperation(), widenSum);
  }
};
} // namespace
} // namespace halley
