// A file's text: line by line for a header, then in blocks of whole lines.
#pragma once

#include "runtime/io/read/ByteSource.h"

#include <string_view>

namespace halley::runtime {

struct Line {
  int64_t number = 0;
  std::string text;
};

/// A line ends with LF, CRLF or CR. Failures are thrown as FileErrors.
class TextSource {
public:
  /// Drops a UTF-8 byte order mark, and refuses a file that is not text.
  explicit TextSource(const std::string &path);

  std::optional<Line> takeLine();

  /// Skips blank lines and comments, and shows the next line without taking it.
  std::optional<Line> peekDataLine();
  std::optional<Line> takeDataLine();

  std::optional<Line> peekLine();

  /// How many lines have been taken one by one.
  int64_t getLinesTaken() const { return linesTaken; }

  /// About `bytes` of whole lines, the last with its end, held in `storage`;
  /// empty at the end of the file. A failure has no line number, as only the
  /// caller can count the lines of the blocks before it.
  std::string_view takeBlock(std::vector<char> &storage, std::size_t bytes);

  const ByteSource &getBytes() const { return source; }

private:
  std::size_t read(std::span<char> room);
  void putBack(std::string_view text);

  ByteSource source;
  /// Text that has been read but not taken.
  std::string ahead;
  int64_t linesTaken = 0;
};

/// The start of the line after the one that ends at `lineEnd`.
inline const char *skipLineEnd(const char *lineEnd, const char *blockEnd) {
  bool isPair =
      *lineEnd == '\r' && lineEnd + 1 < blockEnd && lineEnd[1] == '\n';
  return lineEnd + 1 + isPair;
}

} // namespace halley::runtime
