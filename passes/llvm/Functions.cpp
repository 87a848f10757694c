// Every function takes its arguments in slots, so that the runtime can call any
// kernel, and a host any `def`, through one C type.
#include "dialects/rt/RT.h"
#include "passes/llvm/Codes.h"
#include "passes/llvm/Emitter.h"

using namespace mlir;

namespace halley {

/// A kernel's bounds are in its part, and everything else is in slots.
static SmallVector<Value> loadArguments(Emitter &emitter, func::FuncOp op,
                                        Block &entry, bool isKernel) {
  SmallVector<Value> arguments;
  if (isKernel)
    for (size_t bound :
         {offsetof(HalleyPart, begin), offsetof(HalleyPart, end)})
      arguments.push_back(
          emitter.load(entry.getArgument(0), bound, emitter.getI64Type()));
  size_t slot = 0;
  for (Type type : op.getArgumentTypes().drop_front(arguments.size())) {
    arguments.push_back(emitter.load(entry.getArgument(1),
                                     slot * sizeof(HalleySlot),
                                     emitter.convert(type)));
    slot += slotCount(arguments.back().getType());
  }
  return arguments;
}

namespace {

struct FuncLowering : EmittingPattern<func::FuncOp> {
  using EmittingPattern::EmittingPattern;

  LogicalResult
  matchAndRewrite(func::FuncOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    bool isKernel = rt::kernelMark(getContext()).isAttrPresent(op);
    SmallVector<Type> pointers(isKernel ? 2 : 3, getPtrType());
    auto function = LLVM::LLVMFuncOp::create(
        rewriter, op.getLoc(),
        isKernel ? op.getName().str() : entrySymbolOf(op.getName()),
        LLVM::LLVMFunctionType::get(getVoidType(), pointers),
        isKernel ? LLVM::Linkage::Internal : LLVM::Linkage::External);
    Block *entry = function.addEntryBlock(rewriter);
    rewriter.setInsertionPointToEnd(entry);
    Emitter emitter = emitterFor(op, rewriter);

    SmallVector<Value> arguments = loadArguments(emitter, op, *entry, isKernel);

    FailureOr<Block *> body =
        rewriter.convertRegionTypes(&op.getBody(), *getTypeConverter());
    if (failed(body))
      return failure();
    LLVM::BrOp::create(emitter, arguments, *body);
    rewriter.inlineRegionBefore(op.getBody(), function.getBody(),
                                function.end());
    rewriter.eraseOp(op);
    return success();
  }
};

} // namespace

static Results lowerReturn(Emitter &emitter, func::ReturnOp op,
                           func::ReturnOp::Adaptor operands) {
  auto function = op->getParentOfType<LLVM::LLVMFuncOp>();
  bool isKernel = function.getLinkage() == LLVM::Linkage::Internal;
  size_t slot = 0;
  for (Value value : operands.getOperands()) {
    Value results =
        isKernel ? emitter.load(emitter.owner(), offsetof(HalleyPart, values),
                                emitter.pointerType())
                 : function.getArgument(2);
    emitter.store(value, results, slot * sizeof(HalleySlot));
    slot += slotCount(value.getType());
  }
  LLVM::ReturnOp::create(emitter, ValueRange());
  return {};
}

void addFunctionLowerings(Lowerings &lowerings) {
  lowerings.patterns.add<FuncLowering>(lowerings.converter, lowerings.state);
  lowerings.add<func::ReturnOp>(lowerReturn);
}

} // namespace halley
