// Launching kernels, and the services that their parts use.
#include "dialects/rt/RT.h"
#include "dialects/ta/Levels.h"
#include "passes/llvm/Emitter.h"
#include "runtime/Abi.h"

using namespace mlir;

namespace halley {

/// In doubles, as a product of sizes can overflow.
template <typename Op>
static Value emitWork(Emitter &e, Op op, typename Op::Adaptor in) {
  SmallVector<Value> factors(in.getWork());
  if (Value weights = in.getWeights()) {
    Value entries =
        e.load(weights, offsetof(HalleyTensor, values.length), e.getI64Type());
    bool walksAllRows = ta::traitsOf(op.getWeights().getType(), 0).costsItsSize;
    factors.push_back(walksAllRows
                          ? LLVM::AddOp::create(e, entries, in.getExtent())
                          : entries);
  }
  Value work = LLVM::ConstantOp::create(
      e, e.getF64FloatAttr(static_cast<double>(op.getWorkFactor())));
  for (Value factor : factors)
    work = LLVM::FMulOp::create(
        e, work, LLVM::SIToFPOp::create(e, e.getF64Type(), factor));
  return work;
}

/// A HalleyReuse, each of whose fields is a slot.
static Value emitReuse(Emitter &e, rt::AssembleOp op,
                       rt::AssembleOp::Adaptor in) {
  static_assert(sizeof(HalleyReuse) == 8 * sizeof(HalleySlot));
  static_assert(int(rt::Refill::Sorted) == int(runtime::Refill::Sorted));
  if (!op.getRepeats() && op.getPatterns().empty())
    return e.orNull({});
  // The runtime compares whole slots.
  SmallVector<Value> numbers;
  auto add = [&](Value number) {
    Type bits = e.getIntegerType(number.getType().getIntOrFloatBitWidth());
    number = e.createOrFold<LLVM::BitcastOp>(bits, number);
    numbers.push_back(
        bits.isInteger(64)
            ? number
            : LLVM::ZExtOp::create(e, e.getI64Type(), number).getResult());
  };
  for (Value number : in.getNumbers())
    if (isa<LLVM::LLVMStructType>(number.getType()))
      for (int64_t part : {0, 1})
        add(LLVM::ExtractValueOp::create(e, number, part));
    else
      add(number);
  return e.slots({e.list(in.getPatterns()), e.number(op.getEntrywise()),
                  e.number(op.getRepeats()), e.list(in.getValues()),
                  e.slots(numbers), e.number(std::ssize(numbers)),
                  e.number(llvm::to_underlying(op.getRefill())),
                  e.number(static_cast<int64_t>(op.getColumns()))});
}

/// A HalleyLaunch, each of whose fields is a slot. An array argument takes two
/// slots: its address and its length.
template <typename Op>
static Value emitLaunch(Emitter &e, Op op, typename Op::Adaptor in) {
  static_assert(sizeof(HalleyLaunch) == 8 * sizeof(HalleySlot));
  SmallVector<Value> arguments;
  std::string slotKinds;
  for (auto [type, value] :
       llvm::zip(op.getArguments().getTypes(), in.getArguments())) {
    if (!isa<MemRefType>(type)) {
      arguments.push_back(value);
      slotKinds.append(slotCount(value.getType()), '-');
      continue;
    }
    slotKinds += "a-";
    MemRefDescriptor array(value);
    arguments.append(
        {array.alignedPtr(e, e.getLoc()), array.size(e, e.getLoc(), 0)});
  }
  Value extent = in.getExtent();
  return e.slots({LLVM::AddressOfOp::create(e, e.pointerType(), op.getKernel()),
                  e.slots(arguments), extent ? extent : e.number(0),
                  e.orNull(in.getWeights()), emitWork(e, op, in),
                  e.number(extent ? 1 : 0), e.list(in.getFeeds()),
                  in.getFeeds().empty() ? e.orNull({}) : e.text(slotKinds)});
}

static void addLaunches(Lowerings &lowerings) {
  lowerings.add<rt::LaunchOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.callWithContext("halley_launch", {}, emitLaunch(e, op, in))};
  });
  lowerings.add<rt::ReduceOp>([](Emitter &e, auto op, auto in) -> Results {
    return e.callForResults("halley_reduce", op.getType(),
                            {emitLaunch(e, op, in), e.elementCode(op.getType()),
                             e.foldCode(op.getCombiner())});
  });
  lowerings.add<rt::AccumulateOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.callWithContext(
        "halley_accumulate", {},
        {emitLaunch(e, op, in), in.getTarget(), e.foldCode(op.getCombiner())})};
  });
  lowerings.add<rt::AssembleOp>([](Emitter &e, auto op, auto in) -> Results {
    if (op.getDeferred())
      return e.callForTensor(
          "halley_defer", {emitLaunch(e, op, in), e.typeCode(op.getType()),
                           e.slots(in.getSizes()), e.slots(in.getFill()),
                           e.foldCode(op.getCombiner()), emitReuse(e, op, in)});
    return e.callForTensor(
        "halley_assemble",
        {emitLaunch(e, op, in), e.typeCode(op.getType()),
         e.slots(in.getSizes()), e.slots(in.getFill()),
         e.number(op.getOrdered()), e.foldCode(op.getCombiner()),
         e.orNull(in.getShares()), e.number(op.getSharedLevels()),
         in.getLargest() ? in.getLargest() : e.number(INT64_MAX),
         emitReuse(e, op, in)});
  });
}

static Value pointerInPart(Emitter &e, size_t offset) {
  return e.load(e.owner(), offset, e.pointerType());
}

static Value viewInPart(Emitter &e, Value array, size_t offset) {
  return e.view(array.getType(), pointerInPart(e, offset));
}

static Results lowerWorkspace(Emitter &e, rt::WorkspaceOp op,
                              rt::WorkspaceOp::Adaptor) {
  Value values = pointerInPart(e, offsetof(HalleyPart, workspace));
  return {e.isNotNull(values), e.view(op.getValues().getType(), values),
          viewInPart(e, op.getTouched(), offsetof(HalleyPart, touched)),
          viewInPart(e, op.getMarks(), offsetof(HalleyPart, marks))};
}

static Results lowerTable(Emitter &e, rt::TableOp op, rt::TableOp::Adaptor in) {
  MemRefType type = op.getTable().getType();
  Value bytes = LLVM::MulOp::create(
      e, in.getLength(), e.number(type.getElementTypeBitWidth() / 8));
  Value table =
      e.call("halley_scratch_table", e.pointerType(),
             {e.owner(), e.number(static_cast<int64_t>(op.getWhich())), bytes});
  return {e.isNotNull(table), e.view(type, table)};
}

static void addPhases(Lowerings &lowerings) {
  static_assert(int(rt::Phase::Replay) == int(runtime::Phase::Replay));
  lowerings.add<rt::InPhaseOp>([](Emitter &e, auto op, auto) -> Results {
    return {LLVM::ICmpOp::create(
        e, LLVM::ICmpPredicate::eq,
        e.load(e.owner(), offsetof(HalleyPart, phase), e.getI64Type()),
        e.number(llvm::to_underlying(op.getPhase())))};
  });
  lowerings.add<rt::RecordOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.call(
        "halley_record", {},
        {e.owner(), e.slots(in.getCoordinates()), e.slots(in.getRow())})};
  });
  lowerings.add<rt::TapeOp>([](Emitter &e, auto op, auto) -> Results {
    return {viewInPart(e, op.getRows(), offsetof(HalleyPart, tape)),
            viewInPart(e, op.getValues(), offsetof(HalleyPart, values))};
  });
}

void addKernelLowerings(Lowerings &lowerings) {
  addLaunches(lowerings);
  addPhases(lowerings);
  lowerings.add<rt::LikelyOp>([](Emitter &e, auto, auto in) -> Results {
    return {LLVM::ExpectOp::create(
        e, in.getCondition(),
        LLVM::ConstantOp::create(e, e.getBoolAttr(true)))};
  });
  lowerings.add<rt::WorkspaceOp>(lowerWorkspace);
  lowerings.add<rt::TableOp>(lowerTable);
  lowerings.add<rt::AccumulatorsOp>([](Emitter &e, auto op, auto) -> Results {
    return {viewInPart(e, op.getResult(), offsetof(HalleyPart, values))};
  });
  lowerings.add<rt::ReserveOp>([](Emitter &e, auto op, auto in) -> Results {
    e.call("halley_reserve", {}, {e.owner(), in.getCount()});
    return {viewInPart(e, op.getCrd(), offsetof(HalleyPart, crd)),
            viewInPart(e, op.getValues(), offsetof(HalleyPart, values))};
  });
  lowerings.add<rt::CloseFibreOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.call("halley_close_fibre", {},
                   {e.owner(), e.slots(in.getPrefix()), in.getCount()})};
  });
  lowerings.add<rt::WorkspaceAddOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.call("halley_workspace_add", {},
                   {e.owner(), in.getCoordinate(), e.slots(in.getValue())})};
  });
  lowerings.add<rt::DrainOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.call(op.getKnown() ? "halley_workspace_refill"
                                 : "halley_workspace_drain",
                   {}, {e.owner(), e.slots(in.getPrefix())})};
  });
  lowerings.add<rt::CollectOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.call(
        "halley_collect", {},
        {e.owner(), e.slots(in.getCoordinates()), e.slots(in.getValue())})};
  });
}

} // namespace halley
