// Ops on whole tensors, as calls and loads.
#include "dialects/rt/RT.h"
#include "passes/llvm/Emitter.h"
#include "passes/support/Target.h"
#include "runtime/Abi.h"

using namespace mlir;

namespace halley {

/// The runtime's function of that name, or its namesake for the GPU.
static std::string whereItRuns(Operation *op, StringRef name) {
  return (isOnGpu(op) ? "halley_device_" : "halley_") + name.str();
}

static size_t offsetOf(rt::ArrayOp op) {
  size_t level = op.getLevel().value_or(0) * sizeof(HalleyArray);
  switch (op.getKind()) {
  case rt::ArrayKind::Pos:
    return offsetof(HalleyTensor, pos) + level;
  case rt::ArrayKind::Crd:
    return offsetof(HalleyTensor, crd) + level;
  case rt::ArrayKind::Values:
    return offsetof(HalleyTensor, values);
  }
}

static void addQueries(Lowerings &lowerings) {
  lowerings.add<ta::DimOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.load(in.getTensor(),
                   offsetof(HalleyTensor, sizes) +
                       op.getDimension() * sizeof(int64_t),
                   e.getI64Type())};
  });
  lowerings.add<ta::NnzOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.load(in.getTensor(), offsetof(HalleyTensor, values.length),
                   e.getI64Type())};
  });
  lowerings.add<rt::ArrayOp>([](Emitter &e, auto op, auto in) -> Results {
    Value data = e.load(in.getTensor(), offsetOf(op), e.pointerType());
    Value length =
        e.load(in.getTensor(), offsetOf(op) + offsetof(HalleyArray, length),
               e.getI64Type());
    return {e.view(op.getType(), data, length)};
  });
  lowerings.add<rt::AsRealsOp>([](Emitter &e, auto op, auto in) -> Results {
    MemRefDescriptor array(in.getArray());
    return {e.view(
        op.getType(), array.alignedPtr(e, e.getLoc()),
        LLVM::MulOp::create(e, array.size(e, e.getLoc(), 0), e.number(2)))};
  });
  lowerings.add<rt::IsUniformOp>([](Emitter &e, auto, auto in) -> Results {
    return {LLVM::TruncOp::create(e, e.getI1Type(),
                                  e.callWithContext("halley_is_uniform",
                                                    e.getI64Type(),
                                                    in.getTensor()))};
  });
  lowerings.add<rt::SeekOp>([](Emitter &e, auto op, auto in) -> Results {
    bool isWide = op.getCrd().getType().getElementType().isInteger(64);
    Value crd = MemRefDescriptor(in.getCrd()).alignedPtr(e, e.getLoc());
    return {e.call(isWide ? "halley_seek64" : "halley_seek32", e.getI64Type(),
                   {crd, in.getBegin(), in.getEnd(), in.getTarget()})};
  });
}

static void addOwnership(Lowerings &lowerings) {
  lowerings.add<rt::RetainOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.callWithContext("halley_retain", {}, in.getTensor())};
  });
  lowerings.add<rt::ReleaseOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.callWithContext("halley_release", {}, in.getTensor())};
  });
  lowerings.add<rt::WritableOp>([](Emitter &e, auto op, auto in) -> Results {
    Value tensor = in.getTensor();
    if (isOnGpu(op))
      return e.callForTensor("halley_device_writable", tensor);
    Value ofTensor =
        e.loadCount(tensor, offsetof(HalleyTensor, tensorReferences));
    Value ofValues =
        e.loadCount(tensor, offsetof(HalleyTensor, valueReferences));
    Value isShared = LLVM::ICmpOp::create(
        e, LLVM::ICmpPredicate::ne, LLVM::OrOp::create(e, ofTensor, ofValues),
        e.number(1));
    return {e.rarely(isShared, tensor, [&] {
      return e.callWithContext("halley_writable", e.pointerType(), tensor);
    })};
  });
  lowerings.add<rt::AllocateOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(whereItRuns(op, "allocate"),
                           {e.typeCode(op.getType()), e.slots(in.getSizes()),
                            e.orNull(in.getShares()),
                            e.number(op.getType().getNumSparseLevels()),
                            in.getFill() ? e.slots(in.getFill()) : e.orNull({}),
                            e.orNull(in.getReuses())});
  });
}

static void addConstructors(Lowerings &lowerings) {
  lowerings.add<ta::EmptyOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(whereItRuns(op, "empty"),
                           {e.typeCode(op.getType()), e.slots(in.getSizes())});
  });
  lowerings.add<ta::LiteralOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor("halley_literal",
                           {e.typeCode(op.getType()), e.numbers(op.getShape()),
                            e.slots(in.getValues())});
  });
  lowerings.add<ta::PackOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor("halley_pack",
                           {e.typeCode(op.getType()), e.slots(in.getSizes()),
                            e.slots(in.getArrays())});
  });
  lowerings.add<ta::UnpackOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(
        "halley_unpack",
        {in.getTensor(), e.number(op.getWhich()), e.typeCode(op.getType())});
  });
  lowerings.add<ta::AlongOp>([](Emitter &e, auto op, auto in) {
    switch (op.getKind()) {
    case ta::Along::Sum:
      return e.callForTensor("halley_cumsum", in.getSource());
    case ta::Along::Rank:
      return e.callForTensor("halley_rank", in.getSource());
    case ta::Along::Top:
      return e.callForTensor("halley_top", {in.getSource(), in.getCount()});
    }
  });
  lowerings.add<ta::ShiftOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(
        whereItRuns(op, "shift"),
        {in.getSource(), e.number(op.getLevelAttr().getInt()),
         e.number(op.getDistanceAttr().getInt()), in.getSize()});
  });
  lowerings.add<ta::ConvertOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(
        whereItRuns(op, "convert"),
        {in.getSource(), e.typeCode(op.getType()), e.numbers(op.getFrom())});
  });
  lowerings.add<ta::ContractOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor("halley_contract",
                           {in.getLhs(), in.getRhs(), e.typeCode(op.getType()),
                            e.numbers(op.getIndices())});
  });
}

static Results factorise(Emitter &e, ta::FactoriseOp op,
                         ta::FactoriseOp::Adaptor in) {
  auto types =
      llvm::map_to_vector(op.getResultTypes(), [&](Type type) -> Value {
        return e.typeCode(cast<ta::TensorType>(type));
      });
  return e.callForResults("halley_" + stringifyEnum(op.getKind()).str(),
                          op.getResultTypes(),
                          {e.slots(in.getTensors()), e.slots(types)});
}

static void addChanges(Lowerings &lowerings) {
  lowerings.add<rt::SetEntryOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(whereItRuns(op, "set_entry"),
                           {in.getTensor(), e.slots(in.getCoordinates()),
                            e.slots(in.getValue()), e.number(op.getLazy())});
  });
  lowerings.add<rt::SetSliceOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor("halley_set_slice",
                           {in.getTensor(), in.getSlice(),
                            e.number(std::ssize(in.getPrefix())),
                            e.slots(in.getPrefix()), e.number(op.getLazy())});
  });
  lowerings.add<rt::SettleOp>([](Emitter &e, auto, auto in) -> Results {
    Value last = in.getLast() ? in.getLast() : e.number(INT64_MAX - 1);
    Value isStale = LLVM::ICmpOp::create(
        e, LLVM::ICmpPredicate::sge, last,
        e.load(in.getTensor(), offsetof(HalleyTensor, firstUnsettled),
               e.getI64Type()));
    return {e.rarely(isStale, {}, [&] {
      return e.callWithContext("halley_settle", {}, {in.getTensor(), last});
    })};
  });
  lowerings.add<rt::ListOp>([](Emitter &e, auto op, auto in) -> Results {
    Value bytes = e.number(op.getType().getElementTypeBitWidth() / 8);
    Value room =
        e.callWithContext("halley_list", e.pointerType(),
                          {e.number(static_cast<int64_t>(op.getWhich())),
                           LLVM::MulOp::create(e, in.getKept(), bytes),
                           LLVM::MulOp::create(e, in.getCount(), bytes)});
    return {e.view(op.getType(), room)};
  });
}

/// A HalleyNetwork, each of whose fields is a slot.
template <typename Op>
static Value emitNetwork(Emitter &e, Op op, typename Op::Adaptor in) {
  static_assert(sizeof(HalleyNetwork) == 8 * sizeof(HalleySlot));
  std::string names;
  int64_t resultRank = std::ssize(op.getIndices());
  for (auto [label, type] :
       llvm::zip(op.getLabels(), op.getFactors().getTypes())) {
    names += cast<StringAttr>(label).str() + " ";
    resultRank -= cast<ta::TensorType>(type).getRank();
  }
  return e.slots({e.number(std::ssize(in.getFactors())),
                  e.slots(in.getFactors()), e.number(std::ssize(in.getSizes())),
                  e.slots(in.getSizes()), e.numbers(op.getIndices()),
                  e.number(resultRank), e.numbers(op.getWritten()),
                  e.text(names)});
}

static void addNetworks(Lowerings &lowerings) {
  lowerings.add<ta::NetworkOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor("halley_network",
                           {emitNetwork(e, op, in), e.typeCode(op.getType())});
  });
  lowerings.add<ta::KeepsOrderOp>([](Emitter &e, auto op, auto in) -> Results {
    Value keeps = e.callWithContext("halley_keeps_order", e.getI64Type(),
                                    emitNetwork(e, op, in));
    return {LLVM::TruncOp::create(e, e.getI1Type(), keeps)};
  });
}

void addTensorLowerings(Lowerings &lowerings) {
  addQueries(lowerings);
  addOwnership(lowerings);
  addConstructors(lowerings);
  lowerings.add<ta::FactoriseOp>(factorise);
  addChanges(lowerings);
  addNetworks(lowerings);
}

} // namespace halley
