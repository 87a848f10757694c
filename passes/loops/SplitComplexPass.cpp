// Has loops, branches and selects handle the two parts of a complex number
// apart. All arithmetic is on parts already, so what stays whole is only what
// memory or the runtime gives and takes. Later passes see sums of reals.
//
//   for p { sum = complex(real(sum) + a, imag(sum) + b) }
//   =>  for p { re += a;  im += b }
#include "dialects/ta/Operators.h"
#include "passes/Passes.h"

#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_SPLITCOMPLEX
#include "passes/Passes.h.inc"

namespace {

struct SplitSelect : OpConversionPattern<arith::SelectOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::SelectOp op, OneToNOpAdaptor in,
                  ConversionPatternRewriter &rewriter) const override {
    SmallVector<Value> parts;
    for (auto [then, otherwise] :
         llvm::zip(in.getTrueValue(), in.getFalseValue()))
      parts.push_back(arith::SelectOp::create(
          rewriter, op.getLoc(), in.getCondition().front(), then, otherwise));
    rewriter.replaceOpWithMultiple(op, {parts});
    return success();
  }
};

struct SplitComplex : impl::SplitComplexBase<SplitComplex> {
  void runOnOperation() override {
    auto findComplex = [](complex::CreateOp) {
      return WalkResult::interrupt();
    };
    if (!getOperation()->walk(findComplex).wasInterrupted())
      return;
    TypeConverter converter;
    converter.addConversion([](Type type, SmallVectorImpl<Type> &types) {
      types.append(isa<ComplexType>(type) ? 2 : 1, ta::partTypeOf(type));
      return success();
    });
    converter.addSourceMaterialization([](OpBuilder &builder, ComplexType type,
                                          ValueRange parts,
                                          Location loc) -> Value {
      return complex::CreateOp::create(builder, loc, type, parts);
    });
    converter.addTargetMaterialization(
        [](OpBuilder &builder, TypeRange, ValueRange whole, Location loc) {
          return ta::emitParts(builder, loc, whole.front());
        });

    RewritePatternSet patterns(&getContext());
    ConversionTarget target(getContext());
    target.markUnknownOpDynamicallyLegal([&](Operation *op) {
      return !isa<arith::SelectOp>(op) || converter.isLegal(op);
    });
    patterns.add<SplitSelect>(converter, &getContext());
    scf::populateSCFStructuralTypeConversionsAndLegality(converter, patterns,
                                                         target);
    if (failed(applyPartialConversion(getOperation(), target,
                                      std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace halley
