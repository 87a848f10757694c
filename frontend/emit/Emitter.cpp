#include "frontend/emit/Emitter.h"

using namespace mlir;

namespace halley::frontend {

Emitter::Emitter(MLIRContext &context, const SourceFile &file,
                 const Options &options)
    : builder(&context), options(options), file(file),
      fileName(builder.getStringAttr(file.name())) {}

Location Emitter::locate(Span place) const {
  auto [line, column] = file.positionOf(place);
  return FileLineColLoc::get(fileName, line, column);
}

Value Emitter::index(Span place, int64_t number) {
  return arith::ConstantIndexOp::create(builder, locate(place), number);
}

Value Emitter::cast(Span place, Value value, Type type) {
  return ta::emitCast(builder, locate(place), value, type);
}

Value Emitter::compare(Span place, arith::CmpIPredicate predicate, Value left,
                       Value right) {
  return builder.createOrFold<arith::CmpIOp>(locate(place), predicate, left,
                                             right);
}

std::string Emitter::format(Span place, const Text &text,
                            SmallVectorImpl<Value> &arguments) {
  std::string result;
  for (const auto &[words, number] : text) {
    for (char next : words)
      result.append(next == '{' ? 2 : 1, next);
    if (!number)
      continue;
    result += "{" + std::to_string(arguments.size()) + "}";
    arguments.push_back(number.getType().isIndex()
                            ? cast(place, number, builder.getI64Type())
                            : number);
  }
  return result;
}

void Emitter::check(Span place, Value condition, const Text &message,
                    ArrayRef<Note> notes) {
  if (matchPattern(condition, m_One()))
    return;
  SmallVector<Value> arguments;
  std::string cause = format(place, message, arguments);
  SmallVector<Attribute> texts, places;
  for (const Note &note : notes) {
    texts.push_back(builder.getStringAttr(format(place, note.text, arguments)));
    places.push_back(LocationAttr(locate(note.place)));
  }
  ta::CheckOp::create(builder, locate(place), condition, cause, arguments,
                      notes.empty() ? nullptr : builder.getArrayAttr(texts),
                      notes.empty() ? nullptr : builder.getArrayAttr(places));
}

} // namespace halley::frontend
