// `read`, which runs early if a statement before it needs the file's sizes. Its
// tensor is then kept for its own statement, as a pipe cannot be read again.

#include "frontend/emit/Emitter.h"

using namespace mlir;

namespace halley::frontend {

static Provenance provenanceOf(Emitter &emitter, const Read &read) {
  if (read.path)
    return {"read", {*read.path}};
  size_t input = std::max<int64_t>(read.input, 0);
  if (input < emitter.options.inputs.size())
    return {"read", {emitter.options.inputs[input]}};
  return {"read", {"input ", std::to_string(input)}};
}

static ta::ReadOp emitRead(Emitter &emitter, const Read &read) {
  SmallVector<Value> known;
  ArrayRef<Label *> labels = read.target->labels;
  for (const Label *label : labels) {
    int64_t first = llvm::find(labels, label) - labels.begin();
    int64_t unknown = first == std::ssize(known) ? -1 : -2 - first;
    known.push_back(
        emitter.sizes.contains(label)
            ? emitter.sizes.at(label).value
            : emitter.index(read.statement, label->number.value_or(unknown)));
  }
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(read.statement);
  return ta::ReadOp::create(
      builder, loc, read.target->type,
      read.path ? builder.getStringAttr(*read.path) : nullptr,
      arith::ConstantIntOp::create(builder, loc, read.input, 64), read.triangle,
      known, read.isTable);
}

void emit(Emitter &emitter, const ReadAhead &ahead) {
  if (emitter.sizes.contains(ahead.label))
    return;
  const Read &read = ahead.label->readAhead.value();
  ta::ReadOp op = emitRead(emitter, read);
  SmallVector<Value> shape = measure(emitter, read.statement, op);
  emitter.earlyReads[read.statement.begin()] = {op, shape,
                                                emitter.possibleWrites};
  bindShape(emitter, read.statement, *read.target, shape,
            provenanceOf(emitter, read));
}

/// `early`'s tensor, unless the program has written its file since. Only the
/// run can tell: a write may be skipped, or name the file in another way.
static Value emitReadIfWritten(Emitter &emitter, const Read &read,
                               ta::ReadOp early) {
  auto countWrites = [&](OpBuilder builder) -> Value {
    return ta::WriteCountOp::create(builder, early.getLoc(),
                                    builder.getI64Type(), early.getPathAttr(),
                                    early.getInput());
  };
  Value before = countWrites(OpBuilder(early));
  Value isWritten = emitter.compare(read.statement, arith::CmpIPredicate::ne,
                                    before, countWrites(emitter.builder));
  auto readAgain = [&](OpBuilder &builder, Location loc) {
    scf::YieldOp::create(builder, loc, emitRead(emitter, read).getResult());
  };
  auto keep = [&](OpBuilder &builder, Location loc) {
    scf::YieldOp::create(builder, loc, early.getResult());
  };
  return scf::IfOp::create(emitter.builder, early.getLoc(), isWritten,
                           readAgain, keep)
      .getResult(0);
}

void emit(Emitter &emitter, const Read &read) {
  EarlyRead early = emitter.earlyReads.lookup(read.statement.begin());
  Provenance provenance = provenanceOf(emitter, read);
  if (!early.op)
    return receive(emitter, read.statement, *read.target,
                   emitRead(emitter, read), provenance);
  if (early.possibleWrites != emitter.possibleWrites)
    return receive(emitter, read.statement, *read.target,
                   emitReadIfWritten(emitter, read, early.op), provenance);
  emitter.values[read.target] = early.op;
  bindShape(emitter, read.statement, *read.target, early.shape, provenance);
}

} // namespace halley::frontend
