// Ops on tensors that ranks share, as calls.
#include "passes/llvm/Emitter.h"

using namespace mlir;

namespace halley {

/// A HalleyRows, each of whose fields is a slot.
static Value emitRows(Emitter &e, auto op, auto in) {
  return e.slots(
      {in.getBegin(), in.getCount(), e.number(std::ssize(op.getLevels())),
       e.slots(in.getLists()),
       op.getLevels().empty() ? e.orNull({}) : e.numbers(op.getLevels())});
}

static void addLayouts(Lowerings &lowerings) {
  lowerings.add<ta::BlockOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(
        "halley_block",
        {in.getTensor(), in.getCut(), e.number(op.getLevelAttr().getInt())});
  });
  lowerings.add<ta::OwnOp>([](Emitter &e, auto, auto in) {
    return e.callForTensor("halley_own", {in.getTensor(), in.getCut()});
  });
  lowerings.add<ta::WholeOp>([](Emitter &e, auto, auto in) {
    return e.callForTensor("halley_whole", in.getTensor());
  });
  lowerings.add<ta::HaloOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor("halley_halo",
                           {in.getTensor(), emitRows(e, op, in)});
  });
  lowerings.add<ta::RedistributeOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(
        "halley_redistribute",
        {in.getSource(), e.typeCode(op.getType()), e.numbers(op.getFrom())});
  });
  lowerings.add<ta::CombineOp>([](Emitter &e, auto op, auto in) {
    return e.callForTensor(
        "halley_combine",
        {in.getPartial(), in.getCut(), e.typeCode(op.getType()),
         e.slots(in.getFill()),
         e.number(op.getLevel() ? op.getLevelAttr().getInt() : -1),
         e.foldCode(op.getOp()),
         op.getLists().empty() ? e.orNull({}) : emitRows(e, op, in)});
  });
}

void addRankLowerings(Lowerings &lowerings) {
  addLayouts(lowerings);
  lowerings.add<ta::SplitOp>([](Emitter &e, auto op, auto in) {
    return e.callForResults("halley_split", op.getResultTypes(),
                            {e.number(std::ssize(in.getSizes())),
                             e.slots(in.getSizes()), e.list(in.getTensors())});
  });
  lowerings.add<ta::FoldRanksOp>([](Emitter &e, auto op, auto in) -> Results {
    Value room = e.stackSlots(slotCount(in.getValue().getType()));
    e.store(in.getValue(), room, 0);
    e.callWithContext("halley_fold_ranks", {},
                      {in.getCut(), e.elementCode(op.getType()),
                       e.foldCode(op.getOp()),
                       in.getPresent() ? in.getPresent() : e.number(1), room});
    return {e.load(room, 0, in.getValue().getType())};
  });
  lowerings.add<ta::WholeSizeOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.call("halley_whole_size", e.getI64Type(), in.getTensor())};
  });
  lowerings.add<ta::WholeNnzOp>([](Emitter &e, auto, auto in) -> Results {
    return {
        e.callWithContext("halley_whole_nnz", e.getI64Type(), in.getTensor())};
  });
}

} // namespace halley
