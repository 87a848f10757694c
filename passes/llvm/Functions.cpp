// Every function takes its arguments in slots, so that the runtime can call any
// kernel, and a host any `def`, through one C type.
#include "dialects/rt/RT.h"
#include "passes/llvm/Codes.h"
#include "passes/llvm/Emitter.h"

using namespace mlir;

namespace halley {
namespace {

class FuncLowering : public ConvertOpToLLVMPattern<func::FuncOp> {
public:
  FuncLowering(const LLVMTypeConverter &converter, ModuleState &state)
      : ConvertOpToLLVMPattern(converter), state(state) {}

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
    Emitter emitter(rewriter, op.getLoc(), state, *getTypeConverter());

    SmallVector<Value> arguments;
    if (isKernel)
      for (size_t bound :
           {offsetof(HalleyPart, begin), offsetof(HalleyPart, end)})
        arguments.push_back(
            emitter.load(entry->getArgument(0), bound, getIndexType()));
    for (auto [slot, type] :
         llvm::enumerate(op.getArgumentTypes().drop_front(arguments.size())))
      arguments.push_back(emitter.load(entry->getArgument(1),
                                       slot * sizeof(HalleySlot),
                                       emitter.convert(type)));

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

private:
  ModuleState &state;
};

} // namespace

static Results lowerReturn(Emitter &emitter, func::ReturnOp op,
                           func::ReturnOp::Adaptor operands) {
  auto function = op->getParentOfType<LLVM::LLVMFuncOp>();
  bool isKernel = function.getLinkage() == LLVM::Linkage::Internal;
  for (auto [slot, value] : llvm::enumerate(operands.getOperands())) {
    Value results =
        isKernel ? emitter.load(emitter.owner(), offsetof(HalleyPart, values),
                                emitter.pointerType())
                 : function.getArgument(2);
    emitter.store(isKernel ? value : emitter.toSlot(value), results,
                  slot * sizeof(HalleySlot));
  }
  LLVM::ReturnOp::create(emitter, ValueRange());
  return {};
}

void addFunctionLowerings(Lowerings &lowerings) {
  lowerings.patterns.add<FuncLowering>(lowerings.converter, lowerings.state);
  lowerings.add<func::ReturnOp>(lowerReturn);
}

} // namespace halley
