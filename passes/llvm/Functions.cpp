// Every function takes its arguments in slots, so that the runtime can call any
// kernel, and a host any `def`, through one C type.
#include "dialects/rt/RT.h"
#include "passes/llvm/Codes.h"
#include "passes/llvm/Emitter.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {

/// A kernel's bounds are in its part, and everything else is in slots.
static SmallVector<Value> loadArguments(Emitter &emitter,
                                        FunctionOpInterface op, Block &entry) {
  SmallVector<Value> arguments;
  if (isa<rt::KernelOp>(op))
    for (size_t bound :
         {offsetof(HalleyPart, begin), offsetof(HalleyPart, end)})
      arguments.push_back(
          emitter.load(entry.getArgument(0), bound, emitter.getI64Type()));
  size_t slot = 0;
  auto next = [&](Type type) {
    size_t first = std::exchange(slot, slot + slotCount(type));
    return emitter.load(entry.getArgument(1), first * sizeof(HalleySlot), type);
  };
  for (Type type : op.getArgumentTypes().drop_front(arguments.size())) {
    bool isArray = isa<MemRefType>(type);
    Value first = next(isArray ? emitter.pointerType() : emitter.convert(type));
    arguments.push_back(
        isArray ? emitter.view(type, first, next(emitter.getI64Type()))
                : first);
  }
  return arguments;
}

namespace {

template <typename Op> struct FunctionLowering : EmittingPattern<Op> {
  using EmittingPattern<Op>::EmittingPattern;

  LogicalResult
  matchAndRewrite(Op op, Op::Adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (isOnGpu(op))
      return failure();
    bool isKernel = std::is_same_v<Op, rt::KernelOp>;
    SmallVector<Type> pointers(isKernel ? 2 : 3, this->getPtrType());
    auto function = LLVM::LLVMFuncOp::create(
        rewriter, op.getLoc(),
        isKernel ? op.getName().str() : entrySymbolOf(op.getName()),
        LLVM::LLVMFunctionType::get(this->getVoidType(), pointers),
        isKernel || op.isPrivate() ? LLVM::Linkage::Internal
                                   : LLVM::Linkage::External);
    Block *entry = function.addEntryBlock(rewriter);
    rewriter.setInsertionPointToEnd(entry);
    Emitter emitter = this->emitterFor(op, rewriter);
    SmallVector<Value> arguments = loadArguments(emitter, op, *entry);
    return this->moveBody(op, function, emitter, arguments, rewriter);
  }
};

} // namespace

void addFunctionLowerings(Lowerings &lowerings) {
  lowerings.patterns
      .add<FunctionLowering<func::FuncOp>, FunctionLowering<rt::KernelOp>>(
          lowerings.converter, lowerings.state);
  lowerings.add<func::ReturnOp>([](Emitter &e, auto op, auto in) -> Results {
    Value results =
        op->template getParentOfType<LLVM::LLVMFuncOp>().getArgument(2);
    size_t slot = 0;
    for (Value value : in.getOperands()) {
      e.store(value, results, slot * sizeof(HalleySlot));
      slot += slotCount(value.getType());
    }
    LLVM::ReturnOp::create(e, ValueRange());
    return {};
  });
  lowerings.add<rt::SweepOp>([](Emitter &e, auto op, auto in) -> Results {
    return e.throughSlots(op.getResultTypes(), [&](Value room) {
      LLVM::CallOp::create(
          e, TypeRange(), entrySymbolOf(op.getCallee()),
          ValueRange{e.owner(), e.slots(in.getArguments()), room});
    });
  });
  lowerings.add<rt::ReturnOp>([](Emitter &e, auto, auto in) -> Results {
    if (Value value = in.getValue())
      e.store(value,
              e.load(e.owner(), offsetof(HalleyPart, values), e.pointerType()),
              0);
    LLVM::ReturnOp::create(e, ValueRange());
    return {};
  });
}

} // namespace halley
