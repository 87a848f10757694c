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

std::string Format::add(const Text &text) {
  std::string result;
  for (const auto &[words, number] : text) {
    for (char next : words)
      result.append(next == '{' ? 2 : 1, next);
    if (number) {
      unsigned position =
          numbers.try_emplace(number, numbers.size()).first->second;
      result += "{" + std::to_string(position) + "}";
    }
  }
  return result;
}

SmallVector<Value> Format::arguments(Emitter &emitter, Span place) const {
  return llvm::map_to_vector(numbers.keys(), [&](Value number) {
    return number.getType().isIndex()
               ? emitter.cast(place, number, emitter.builder.getI64Type())
               : number;
  });
}

void Emitter::check(Span place, Value condition, const Text &message,
                    ArrayRef<Note> notes) {
  if (matchPattern(condition, m_One()))
    return;
  Format format;
  std::string cause = format.add(message);
  SmallVector<Attribute> texts, places;
  for (const Note &note : notes) {
    texts.push_back(builder.getStringAttr(format.add(note.text)));
    places.push_back(LocationAttr(locate(note.place)));
  }
  ta::CheckOp::create(builder, locate(place), condition, cause,
                      format.arguments(*this, place),
                      notes.empty() ? nullptr : builder.getArrayAttr(texts),
                      notes.empty() ? nullptr : builder.getArrayAttr(places));
}

} // namespace halley::frontend
