// Kernels that run on a GPU: their launches, and their calls of
// runtime/gpu/device/Kernels.cpp.
#include "dialects/rt/RT.h"
#include "passes/llvm/Codes.h"
#include "passes/llvm/Emitter.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"
#include "runtime/Abi.h"

using namespace mlir;

namespace halley {

/// A HalleyDeviceLaunch, each of whose fields is a slot. Of an array, a kernel
/// gets only the address.
static Value emitDeviceLaunch(Emitter &e, rt::GridOp op,
                              rt::GridOp::Adaptor in) {
  using enum HalleyDeviceLaunch::Trait;
  static_assert(sizeof(HalleyDeviceLaunch) == 10 * sizeof(HalleySlot));
  SmallVector<Value> arguments;
  for (auto [type, value] :
       llvm::zip(op.getArguments().getTypes(), in.getArguments()))
    arguments.push_back(isa<MemRefType>(type)
                            ? MemRefDescriptor(value).alignedPtr(e, e.getLoc())
                            : value);
  int64_t traits = 0;
  for (auto [trait, holds] : {std::pair(SpansFibres, op.getSpansFibres()),
                              {IsCut, op.getCut()},
                              {IsStrided, op.getStrided()},
                              {IsBalanced, op.getBalanced()},
                              {Cooperates, op.getCooperates()},
                              {HasTiles, op.getTiles()}})
    traits |= int64_t{holds} << trait;
  auto number = [&](uint64_t n) { return e.number(static_cast<int64_t>(n)); };
  auto orOne = [&](Value size) { return size ? size : number(1); };
  return e.slots(
      {LLVM::AddressOfOp::create(e, e.pointerType(), op.getKernel()),
       e.slots(arguments), number(arguments.size()), e.number(traits),
       in.getExtent(), e.list(in.getWalks()), number(op.getWalkedLevel()),
       orOne(in.getAcross()), e.orNull(in.getFibres()),
       in.getFibres() ? number(op.getFibreLevel()) : orOne(in.getAlong())});
}

static Results lowerGrid(Emitter &e, rt::GridOp op, rt::GridOp::Adaptor in) {
  Value launch = emitDeviceLaunch(e, op, in);
  Value fold = e.foldCode(op.getCombiner().value_or(ta::Operator::Any));
  switch (op.getOutcome()) {
  case rt::Outcome::Stores:
    return {e.callWithContext("halley_device_launch", {}, launch)};
  case rt::Outcome::Accumulates:
    return {e.callWithContext("halley_device_accumulate", {},
                              {launch, in.getTarget(), fold})};
  case rt::Outcome::Reduces:
    return e.callForResults(
        "halley_device_reduce", op.getResultTypes(),
        {launch, e.elementCode(op.getResult().getType()), fold});
  case rt::Outcome::Assembles:
    return e.callForTensor(
        "halley_device_assemble",
        {launch, e.typeCode(cast<ta::TensorType>(op.getResult().getType())),
         e.slots(in.getSizes()), e.slots(in.getFill()),
         e.number(op.getOrdered()), fold, e.orNull(in.getShares()),
         e.number(static_cast<int64_t>(op.getSharedLevels()))});
  }
}

static Value bytesOf(Emitter &e, Value value) {
  return e.number(static_cast<int64_t>(
      DataLayout().getTypeSize(value.getType()).getFixedValue()));
}

/// For a function that returns one number and sets two more.
static Results callForThree(Emitter &e, StringRef name, Value argument) {
  Type number = e.getI64Type();
  Value rest = e.stackSlots(2);
  Value first = e.call(name, number, {e.owner(), argument, rest});
  return {first, e.load(rest, 0, number),
          e.load(rest, sizeof(HalleySlot), number)};
}

static Results lowerExchange(Emitter &e, rt::ExchangeOp op,
                             rt::ExchangeOp::Adaptor in) {
  Value slot = e.stackSlots(1);
  e.store(e.number(0), slot, 0);
  e.store(in.getValue(), slot, 0);
  e.store(e.call("halley_exchange", e.getI64Type(),
                 {e.owner(), e.number(op.getAcross()), in.getRound(),
                  e.load(slot, 0, e.getI64Type()), bytesOf(e, in.getValue())}),
          slot, 0);
  return {e.load(slot, 0, op.getType())};
}

namespace {

/// Its first parameter is the Grid, and the others are its arguments.
struct DeviceKernelLowering : EmittingPattern<rt::KernelOp> {
  using EmittingPattern::EmittingPattern;

  LogicalResult
  matchAndRewrite(rt::KernelOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!isOnGpu(op))
      return failure();
    ArrayRef<Type> types = op.getArgumentTypes().drop_front(2);
    SmallVector<Type> parameters = {getPtrType()};
    for (Type type : types)
      parameters.push_back(isa<MemRefType>(type)
                               ? getPtrType()
                               : getTypeConverter()->convertType(type));
    auto function = LLVM::LLVMFuncOp::create(
        rewriter, op.getLoc(), op.getName(),
        LLVM::LLVMFunctionType::get(getVoidType(), parameters),
        LLVM::Linkage::Internal);
    function.setSection(deviceSection);
    Block *entry = function.addEntryBlock(rewriter);
    rewriter.setInsertionPointToEnd(entry);
    Emitter e = emitterFor(op, rewriter);
    Value grid = entry->getArgument(0);
    e.call("halley_enter", {}, grid);
    SmallVector<Value> arguments;
    for (int64_t offset : {0, 1})
      arguments.push_back(e.call("halley_part_bound", e.getI64Type(),
                                 {grid, e.number(offset)}));
    for (auto [type, value] :
         llvm::zip(types, entry->getArguments().drop_front()))
      arguments.push_back(isa<MemRefType>(type) ? e.view(type, value) : value);

    for (rt::ReturnOp end : opsIn<rt::ReturnOp>(op)) {
      OpBuilder::InsertionGuard guard(rewriter);
      rewriter.setInsertionPoint(end);
      Emitter last = emitterFor(op, rewriter);
      if (Value value = end.getValue()) {
        value = UnrealizedConversionCastOp::create(
                    last, e.convert(value.getType()), value)
                    .getResult(0);
        Value slot = e.stackSlots(slotCount(value.getType()));
        last.store(value, slot, 0);
        last.call("halley_give", {}, {grid, slot, bytesOf(last, value)});
      } else {
        last.call("halley_count", {}, grid);
      }
      rewriter.replaceOpWithNewOp<LLVM::ReturnOp>(end, ValueRange());
    }
    return moveBody(op, function, e, arguments, rewriter);
  }
};

} // namespace

void addGpuLowerings(Lowerings &lowerings) {
  lowerings.patterns.add<DeviceKernelLowering>(lowerings.converter,
                                               lowerings.state);
  lowerings.add<rt::GridOp>(lowerGrid);
  lowerings.add<rt::FetchOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.callWithContext("halley_fetch", {}, in.getTensor())};
  });
  lowerings.add<rt::UploadOp>([](Emitter &e, auto op, auto in) -> Results {
    return {
        e.view(op.getType(),
               e.callWithContext(
                   "halley_upload", e.pointerType(),
                   {in.getTensor(),
                    e.number(op.getLevel() ? op.getLevelAttr().getInt() : -1),
                    e.number(op.getKind() == rt::ArrayKind::Crd)}))};
  });
  lowerings.add<rt::TasksOp>([](Emitter &e, auto op, auto in) {
    return callForThree(
        e, op.getOrdered() ? "halley_ordered_tasks" : "halley_tasks",
        in.getCount());
  });
  lowerings.add<rt::LanesOp>([](Emitter &e, auto op, auto) {
    return callForThree(e, "halley_lanes", e.number(op.getAcross()));
  });
  lowerings.add<rt::TaskOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.call("halley_task", e.getI64Type(), {e.owner(), in.getTask()})};
  });
  lowerings.add<rt::ExchangeOp>(lowerExchange);
  lowerings.add<rt::BarrierOp>([](Emitter &e, auto, auto) -> Results {
    return {e.call("halley_barrier", {}, e.owner())};
  });
  lowerings.add<rt::EmitOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.call("halley_emit", {},
                   {e.owner(), e.number(std::ssize(in.getCoordinates())),
                    e.slots(in.getCoordinates()), e.slots(in.getValue()),
                    bytesOf(e, in.getValue())})};
  });
}

} // namespace halley
