#include "frontend/syntax/SourceFile.h"

using namespace llvm;

namespace halley::frontend {

static std::string withLineFeeds(StringRef contents) {
  std::string text;
  text.reserve(contents.size());
  char previous = 0;
  for (char next : contents) {
    if (next != '\n' || previous != '\r')
      text += next == '\r' ? '\n' : next;
    previous = next;
  }
  return text;
}

SourceFile::SourceFile(StringRef name, StringRef contents) {
  contents.consume_front("\xEF\xBB\xBF");
  manager.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(withLineFeeds(contents), name), SMLoc());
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
