// A file's text: line by line for a header, then in blocks of whole lines.
#pragma once

#include "runtime/io/FileError.h"
#include "runtime/io/numpy/Npy.h"
#include "runtime/io/read/ByteSource.h"
#include "runtime/io/read/Cells.h"

#include <string_view>

namespace halley::runtime {

struct Line {
  int64_t number = 0;
  std::string text;
};

/// A line ends with LF, CRLF or CR. Failures are thrown as FileErrors.
class TextSource {
public:
  /// Drops a UTF-8 byte order mark, and refuses a file that is neither text nor
  /// NumPy's.
  explicit TextSource(const std::string &path);

  /// These two are for a file from which nothing has been taken.
  bool startsWith(std::string_view magic) const {
    return ahead.starts_with(magic);
  }
  bool isNumPy() const { return startsWith(npyMagic) || startsWith(zipMagic); }
  /// Fills `room` with the next bytes, unless they end first.
  std::size_t read(std::span<char> room);

  std::optional<Line> takeLine();

  /// Skips blank lines and comments, and shows the next line without taking it.
  std::optional<Line> peekDataLine();
  std::optional<Line> takeDataLine();

  /// The next `count` of those, if there are so many.
  std::vector<Line> peekDataLines(int count);

  std::optional<Line> peekLine();

  /// Has `takeBlock` leave only numbers and blanks in these cells' lines.
  void rewriteAs(const Cells &given) { cells = given; }

  /// How many lines have been taken one by one.
  int64_t getLinesTaken() const { return linesTaken; }

  /// About `bytes` of whole lines, the last with its end, held in `storage`;
  /// empty at the end of the file. A failure has no line number, as only the
  /// caller can count the lines of the blocks before it.
  std::string_view takeBlock(std::vector<char> &storage, std::size_t bytes);

  /// Leaves only this rank's share of the remaining lines.
  void keepShare(int rank, int ranks);

  const ByteSource &getBytes() const { return source; }

private:
  std::span<char> takeRawBlock(std::vector<char> &storage, std::size_t bytes);
  void putBack(std::string_view text);

  ByteSource source;
  /// Text that has been read but not taken.
  std::string ahead;
  int64_t linesTaken = 0;
  std::optional<Cells> cells;
  /// What they threw, once the lines before it have been taken.
  std::optional<FileError> pending;
};

/// The start of the line after the one that ends at `lineEnd`.
inline const char *skipLineEnd(const char *lineEnd, const char *blockEnd) {
  bool isPair =
      *lineEnd == '\r' && lineEnd + 1 < blockEnd && lineEnd[1] == '\n';
  return lineEnd + 1 + isPair;
}

} // namespace halley::runtime
