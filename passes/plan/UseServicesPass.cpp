// Hands the runtime the two kinds of nest that it does better than generated
// loops: a copy into another format, which is a sort, and a dense contraction.
// The runtime runs that as TTGT: it transposes the operands into matrices,
// calls GEMM, and transposes back.
//
//   ta.nest "B" for (i, j) { A[j, i] }
//   =>  ta.convert "B" = "A" [1, 0]
#include "passes/Passes.h"
#include "passes/plan/Services.h"
#include "passes/support/Explain.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_USESERVICES
#include "passes/Passes.h.inc"

/// For each dimension of `format`, the place of its index in `all`.
static SmallVector<int64_t> placesIn(ArrayRef<Index> all, ta::TensorType format,
                                     ArrayRef<Index> levels) {
  return llvm::map_to_vector(byDimension(format, levels), [&](Index index) {
    return static_cast<int64_t>(llvm::find(all, index) - all.begin());
  });
}

static Value emitConversion(OpBuilder &builder, const Statement &statement,
                            StringAttr label, Value source,
                            ArrayRef<Index> sourceLevels) {
  auto format = cast<ta::TensorType>(source.getType());
  auto op = ta::ConvertOp::create(
      builder, statement.loc, statement.type, statement.label.getValue(),
      label.getValue(), source,
      placesIn(byDimension(format, sourceLevels), statement.format(),
               statement.levels));
  op.setHoistable(statement.isHoistable);
  return op;
}

static Value emitCopy(OpBuilder &builder, const Statement &statement) {
  Term source = statement.root;
  explain(statement.loc, "{0}: {1}", statement.label,
          source->indices == statement.levels
              ? "no loops, as the values stay in their order"
          : source->format.isDense() ? "transposed in tiles"
          : transposesMatrix(statement)
              ? "transposed by a counting sort, or by a radix sort if a "
                "dimension is much larger than the number of entries"
              : "reordered by a radix sort");
  return emitConversion(builder, statement, source->label, source->value,
                        source->indices);
}

/// Computes the values beside the source's own arrays, so that the runtime has
/// only to delimit them anew.
static Value emitWithSourceLevels(OpBuilder &builder,
                                  const Statement &statement) {
  auto source = cast<ta::TensorType>(statement.sharing.source.getType());
  Statement values = statement;
  values.type = ta::TensorType::get(
      builder.getContext(), statement.root->type, source.getLevels(),
      statement.format().getDimensions(), source.getIndexWidth());
  values.sharing.levels = source.getRank();
  values.sharing.sharesLeaves = false;
  return emitConversion(builder, statement, statement.label,
                        emitStatement(builder, values), statement.levels);
}

static Value emitMatrixProduct(OpBuilder &builder, const Statement &statement) {
  Term product = statement.root->operand();
  ArrayRef<Index> all = product->free.getArrayRef();
  SmallVector<int64_t> indices;
  for (Term factor : product->operands)
    indices.append(placesIn(all, factor->format, factor->indices));
  indices.append(placesIn(all, statement.format(), statement.levels));
  explain(statement.loc,
          "{0}: a matrix product of {1} and {2}, by BLAS unless it is tiny",
          statement.label, product->lhs()->label, product->rhs()->label);
  return ta::ContractOp::create(
      builder, statement.loc, statement.type, statement.label.getValue(),
      product->lhs()->value, product->rhs()->value, indices);
}

static Value useService(OpBuilder &builder, Statement &statement, TermPool &) {
  if (isConversion(statement))
    return emitCopy(builder, statement);
  if (statement.sharing.sharesLeaves)
    return emitWithSourceLevels(builder, statement);
  return isMatrixProduct(statement) &&
                 !TargetDescription::of(builder.getBlock()->getParentOp())
                      .hasGpu
             ? emitMatrixProduct(builder, statement)
             : Value();
}

namespace {
struct UseServices : impl::UseServicesBase<UseServices> {
  void runOnOperation() override {
    rewriteStatements<ta::NestOp>(getOperation(), useService);
  }
};
} // namespace
} // namespace halley
