#include "frontend/syntax/SourceFile.h"

using namespace llvm;

namespace halley::frontend {

SourceFile::SourceFile(const Source &source) {
  manager.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(source.text, source.name), SMLoc());
}

Position SourceFile::positionOf(Span place) const {
  // SourceMgr would find the column by scanning, which is quadratic over the
  // elements of a literal on one long line.
  const auto &lines = manager.getBufferInfo(manager.getMainFileID());
  unsigned line = lines.getLineNumber(place.begin());
  const char *start = lines.getPointerForLineNumber(line);
  return {line, static_cast<unsigned>(place.data() - start) + 1};
}

Span SourceFile::lineAround(Span place) const {
  size_t start = place.data() - text().data() - (positionOf(place).column - 1);
  return text().slice(start, text().find('\n', start));
}

} // namespace halley::frontend
