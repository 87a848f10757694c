// Checks, input and output, as calls.
#include "passes/llvm/Codes.h"
#include "passes/llvm/Emitter.h"
#include "passes/support/Explain.h"

using namespace mlir;

namespace halley {

static Value callFormatter(Emitter &e, StringRef function, StringRef format,
                           TypeRange given, ValueRange arguments) {
  std::string types;
  for (Type type : given)
    types += runtimeElementOf(type).encode();
  return e.callWithContext(function, {},
                           {e.text(format), e.text(types), e.slots(arguments)});
}

static std::string withNotes(ta::CheckOp op) {
  std::string message = op.getMessage().str();
  if (ArrayAttr notes = op.getNotesAttr())
    for (auto [note, where] :
         llvm::zip(notes.getAsValueRange<StringAttr>(),
                   op.getNotePlacesAttr().getAsRange<LocationAttr>()))
      if (FileLineColLoc place = placeOf(where))
        message += llvm::formatv("\n{0}:{1}:{2}", place.getLine(),
                                 place.getColumn(), note);
  return message;
}

namespace {
struct CheckLowering : EmittingPattern<ta::CheckOp> {
  using EmittingPattern::EmittingPattern;

  LogicalResult
  matchAndRewrite(ta::CheckOp op, OpAdaptor operands,
                  ConversionPatternRewriter &rewriter) const override {
    Block *before = op->getBlock();
    Block *after = rewriter.splitBlock(before, op->getIterator());
    Block *failing = rewriter.createBlock(after);
    Emitter emitter = emitterFor(op, rewriter);
    callFormatter(emitter, "halley_fail", withNotes(op),
                  op.getArguments().getTypes(), operands.getArguments());
    LLVM::UnreachableOp::create(emitter);
    emitter.setInsertionPointToEnd(before);
    LLVM::CondBrOp::create(emitter, operands.getCondition(), after, failing);
    rewriter.eraseOp(op);
    return success();
  }
};
} // namespace

static Value pathOf(Emitter &e, auto op) {
  return op.getPath() ? e.text(*op.getPath()) : e.orNull({});
}

static void addOutput(Lowerings &lowerings) {
  lowerings.add<ta::WriteOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.callWithContext(
        "halley_write", {},
        {in.getTensor(), pathOf(e, op), e.number(op.getInput())})};
  });
  lowerings.add<ta::PrintOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.callWithContext("halley_print_tensor", {}, in.getTensor())};
  });
  lowerings.add<ta::ShowOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.callWithContext("halley_show", {},
                              {in.getTensor(), e.text(op.getLabel())})};
  });
  lowerings.add<ta::PrintLineOp>([](Emitter &e, auto op, auto in) -> Results {
    return {callFormatter(e, "halley_print_line", op.getFormat(),
                          op.getArguments().getTypes(), in.getArguments())};
  });
  lowerings.add<ta::PrintElapsedOp>([](Emitter &e, auto, auto in) -> Results {
    return {e.callWithContext("halley_print_elapsed", {}, in.getSeconds())};
  });
}

static void addSaving(Lowerings &lowerings) {
  lowerings.add<ta::SaveOp>([](Emitter &e, auto op, auto in) -> Results {
    if (isa<ta::TensorType>(op.getValue().getType()))
      return {e.callWithContext("halley_save", {}, in.getValue())};
    return {
        e.callWithContext("halley_save_number", {}, e.slots(in.getValue()))};
  });
  lowerings.add<ta::RestoreOp>([](Emitter &e, auto op, auto) -> Results {
    if (isa<ta::TensorType>(op.getType()))
      return e.callForTensor("halley_restore", {});
    return {
        e.load(e.callWithContext("halley_restore_number", e.pointerType(), {}),
               0, op.getType())};
  });
}

void addEffectLowerings(Lowerings &lowerings) {
  lowerings.patterns.add<CheckLowering>(lowerings.converter, lowerings.state);
  addOutput(lowerings);
  addSaving(lowerings);
  lowerings.add<ta::ReadOp>([](Emitter &e, auto op, auto in) -> Results {
    if (op.getTable())
      return e.callForTensor(
          "halley_read_table",
          {e.typeCode(op.getType()), pathOf(e, op), in.getInput()});
    return e.callForTensor(
        "halley_read", {e.typeCode(op.getType()), pathOf(e, op), in.getInput(),
                        e.number(op.getTriangle()), e.slots(in.getSizes())});
  });
  lowerings.add<ta::WriteCountOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.callWithContext("halley_write_count", e.getI64Type(),
                              {pathOf(e, op), in.getInput()})};
  });
  lowerings.add<ta::TimeOp>([](Emitter &e, auto, auto) -> Results {
    return {e.callWithContext("halley_time", e.getF64Type(), {})};
  });
  lowerings.add<ta::KeepOp>([](Emitter &e, auto, auto in) -> Results {
    LLVM::StoreOp::create(e, in.getValue(),
                          e.stackSlots(slotCount(in.getValue().getType())),
                          /*alignment=*/0,
                          /*isVolatile=*/true);
    return {};
  });
  lowerings.add<ta::RandomKeyOp>([](Emitter &e, auto, auto) -> Results {
    return {e.callWithContext("halley_random_key", e.getI64Type(), {})};
  });
  lowerings.add<ta::BeginStatementOp>([](Emitter &e, auto, auto) -> Results {
    return {e.callWithContext("halley_enter_statement", {}, {})};
  });
  lowerings.add<ta::NoteOp>([](Emitter &e, auto op, auto) -> Results {
    return {e.callWithContext("halley_note", {}, e.text(op.getText()))};
  });
  lowerings.add<ta::WeighOp>([](Emitter &e, auto op, auto in) -> Results {
    return {e.callWithContext(
        "halley_weigh", {},
        {in.getPoints(), in.getEntries(), e.text(op.getCause())})};
  });
  lowerings.add<ta::PollOp>([](Emitter &e, auto, auto) -> Results {
    return {e.callWithContext("halley_poll", {}, {})};
  });
}

} // namespace halley
