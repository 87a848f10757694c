// Ops on whole tensors, as calls and loads.
#include "dialects/rt/RT.h"
#include "passes/llvm/Emitter.h"
#include "runtime/Abi.h"

using namespace mlir;

namespace halley {

static Results makeTensor(Emitter &e, StringRef function,
                          ValueRange arguments) {
  return {e.callWithContext(function, e.pointerType(), arguments)};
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
  lowerings.add<rt::WritableOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(e, "halley_writable",
                      {in.getTensor(), e.number(op.getLastUse())});
  });
  lowerings.add<rt::AllocateOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(e, "halley_allocate",
                      {e.typeCode(op.getType()), e.slots(in.getSizes()),
                       e.orNull(in.getShares()),
                       e.number(op.getType().getNumSparseLevels()),
                       in.getFill() ? e.slots(in.getFill()) : e.orNull({}),
                       e.orNull(in.getReuses())});
  });
}

static void addConstructors(Lowerings &lowerings) {
  lowerings.add<ta::EmptyOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(e, "halley_empty",
                      {e.typeCode(op.getType()), e.slots(in.getSizes())});
  });
  lowerings.add<ta::LiteralOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(e, "halley_literal",
                      {e.typeCode(op.getType()), e.numbers(op.getShape()),
                       e.slots(in.getValues())});
  });
  lowerings.add<rt::SetEntryOp>([](Emitter &e, auto, auto in) {
    return makeTensor(
        e, "halley_set_entry",
        {in.getTensor(), e.slots(in.getCoordinates()), e.slots(in.getValue())});
  });
  lowerings.add<ta::PackOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(e, "halley_pack",
                      {e.typeCode(op.getType()), e.slots(in.getSizes()),
                       e.slots(in.getArrays())});
  });
  lowerings.add<ta::UnpackOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(
        e, "halley_unpack",
        {in.getTensor(), e.number(op.getWhich()), e.typeCode(op.getType())});
  });
  lowerings.add<ta::AlongOp>([](Emitter &e, auto op, auto in) {
    int64_t order = op.getKind() == ta::Along::Sum         ? 0
                    : op.getKind() == ta::Along::Ascending ? 1
                                                           : -1;
    return makeTensor(e, "halley_along", {in.getSource(), e.number(order)});
  });
  lowerings.add<ta::ConvertOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(
        e, "halley_convert",
        {in.getSource(), e.typeCode(op.getType()), e.numbers(op.getFrom())});
  });
  lowerings.add<ta::ContractOp>([](Emitter &e, auto op, auto in) {
    return makeTensor(e, "halley_contract",
                      {in.getLhs(), in.getRhs(), e.typeCode(op.getType()),
                       e.numbers(op.getIndices())});
  });
}

void addTensorLowerings(Lowerings &lowerings) {
  addQueries(lowerings);
  addOwnership(lowerings);
  addConstructors(lowerings);
}

} // namespace halley
