#include "runtime/io/read/TextSource.h"

#include "runtime/io/read/Fields.h"

#include <algorithm>

namespace halley::runtime {

/// Bounds the memory that a file without line ends can take.
static constexpr std::size_t longestLine = 16 << 20;

TextSource::TextSource(const std::string &path) : source(path) {
  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  ahead.resize(512);
  ahead.resize(source.read(ahead));
  if (ahead.starts_with(byteOrderMark))
    ahead.erase(0, byteOrderMark.size());
  if (!isNumPy() && ahead.find('\0') != std::string::npos)
    throw FileError{1, "the file has NUL bytes, so it is not UTF-8 text; save "
                       "UTF-16 as UTF-8, or unpack an archive (tar, zip, xz)"};
}

std::size_t TextSource::read(std::span<char> room) {
  std::size_t copied = ahead.copy(room.data(), room.size());
  ahead.erase(0, copied);
  return copied + source.read(room.subspan(copied));
}

void TextSource::keepShare(int rank, int ranks) {
  source.keepShare(rank, ranks);
  // The rank before this one reads on to the first LF.
  for (bool isInLine = rank > 0; isInLine;) {
    ahead.resize(512);
    ahead.resize(source.read(ahead));
    std::size_t last = ahead.find('\n');
    isInLine = last == std::string::npos && !ahead.empty();
    ahead.erase(0, isInLine ? last : last + 1);
  }
}

void TextSource::putBack(std::string_view text) { ahead.insert(0, text); }

/// The length of the whole lines that `text` starts with. A CR at its very end
/// does not count, as it may be half of a CRLF.
static std::size_t measureWholeLines(std::string_view text) {
  if (text.ends_with('\r'))
    text.remove_suffix(1);
  std::size_t last = text.find_last_of("\r\n");
  return last == std::string_view::npos ? 0 : last + 1;
}

std::span<char> TextSource::takeRawBlock(std::vector<char> &storage,
                                         std::size_t bytes) {
  std::size_t filled = 0;
  for (;; bytes = std::min(2 * bytes, longestLine)) {
    storage.resize(std::max(storage.size(), bytes + 1));
    filled += read({&storage[filled], bytes - filled});
    bool isLast = filled < bytes;
    if (isLast && !source.getFailure()) {
      if (filled > 0 && !isLineEnd(storage[filled - 1]))
        storage[filled++] = '\n';
      return {storage.data(), filled};
    }
    std::string_view text(storage.data(), filled);
    if (std::size_t length = measureWholeLines(text)) {
      putBack(text.substr(length));
      return {storage.data(), length};
    }
    if (isLast)
      throw FileError{0, *source.getFailure()};
    if (bytes == longestLine)
      throw FileError{0, "the line is longer than 16 MiB"};
  }
}

std::string_view TextSource::takeBlock(std::vector<char> &storage,
                                       std::size_t bytes) {
  std::span<char> block =
      pending ? std::span<char>() : takeRawBlock(storage, bytes);
  char *at = block.data(), *end = at + block.size();
  try {
    bool goesByLines = cells && !cells->rewriteIfPlain(block);
    for (char *lineEnd; goesByLines && at < end; at = lineEnd + 1) {
      lineEnd = std::find_if(at, end, isLineEnd);
      cells->rewrite({at, lineEnd});
    }
  } catch (const FileError &error) {
    pending = error;
    end = at;
  }
  if (pending && end == block.data())
    throw FileError{0, pending->cause};
  return {block.data(), end};
}

std::optional<Line> TextSource::peekLine() {
  std::vector<char> storage;
  std::string_view block;
  try {
    std::span<char> raw = takeRawBlock(storage, 128);
    block = {raw.data(), raw.size()};
  } catch (FileError &error) {
    error.line = linesTaken + 1;
    throw;
  }
  if (block.empty())
    return std::nullopt;
  putBack(block);
  return Line{linesTaken + 1,
              std::string(block.substr(0, block.find_first_of("\r\n")))};
}

std::optional<Line> TextSource::takeLine() {
  std::optional<Line> line = peekLine();
  if (!line)
    return std::nullopt;
  const char *begin = ahead.data(), *end = begin + ahead.size();
  ahead.erase(0, skipLineEnd(begin + line->text.size(), end) - begin);
  ++linesTaken;
  return line;
}

std::optional<Line> TextSource::peekDataLine() {
  std::optional<Line> line;
  while ((line = peekLine()) && !holdsData(splitFields(line->text)))
    takeLine();
  return line;
}

std::vector<Line> TextSource::peekDataLines(int count) {
  peekDataLine();
  int64_t taken = linesTaken;
  std::vector<Line> lines;
  std::string text;
  for (std::optional<Line> line; std::ssize(lines) < count && peekLine();) {
    line = takeLine();
    bool isData = holdsData(splitFields(line->text));
    text.append(isData ? line->text : "").append("\n");
    if (isData)
      lines.push_back(*line);
  }
  putBack(text);
  linesTaken = taken;
  return lines;
}

std::optional<Line> TextSource::takeDataLine() {
  return peekDataLine() ? takeLine() : std::nullopt;
}

} // namespace halley::runtime
