// Printing and writing.

#include "frontend/emit/Emitter.h"

using namespace mlir;

namespace halley::frontend {

void emit(Emitter &emitter, const PrintTensor &print) {
  ta::PrintOp::create(emitter.builder, emitter.locate(emitter.statement),
                      emitter.values.at(print.tensor));
}

void emit(Emitter &emitter, const Show &show) {
  ta::ShowOp::create(emitter.builder, emitter.locate(emitter.statement),
                     show.tensor->name, emitter.values.at(show.tensor));
}

void emit(Emitter &emitter, const Write &write) {
  ++emitter.possibleWrites;
  ta::WriteOp::create(emitter.builder, emitter.locate(emitter.statement),
                      emitter.values.at(write.tensor),
                      write.path ? emitter.builder.getStringAttr(*write.path)
                                 : nullptr,
                      write.input);
}

void emit(Emitter &emitter, const PrintLine &line) {
  Text text;
  for (const auto &item : line.items) {
    if (!text.empty())
      text.emplace_back(" ");
    if (const auto *words = std::get_if<StringRef>(&item))
      text.emplace_back(*words);
    else
      text.emplace_back(emitScalar(emitter, *std::get<const Formula *>(item)));
  }
  Format format;
  std::string words = format.add(text);
  ta::PrintLineOp::create(emitter.builder, emitter.locate(emitter.statement),
                          words, format.arguments(emitter, emitter.statement));
}

void emit(Emitter &emitter, const PrintElapsed &elapsed) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(emitter.statement);
  Value start = emitScalar(emitter, *elapsed.start, builder.getF64Type());
  Value end = emitScalar(emitter, *elapsed.end, builder.getF64Type());
  ta::PrintElapsedOp::create(builder, loc,
                             arith::SubFOp::create(builder, loc, end, start));
}

} // namespace halley::frontend
