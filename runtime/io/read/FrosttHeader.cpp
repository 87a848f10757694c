// FROSTT defines no header, so each tool that writes .tns files has its own.

#include "runtime/io/FileError.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Fields.h"
#include "runtime/io/read/Header.h"
#include "runtime/io/read/Numbers.h"

#include <algorithm>

namespace halley::runtime {

static std::size_t countFields(const std::optional<Line> &line) {
  return line ? splitFields(line->text).size() : 0;
}

/// Whether `first` is `rank` or `rank count`. The latter looks like an entry of
/// a vector, but is then followed by as many fields as it says, never by two.
static bool statesRank(const Line &first, const std::optional<Line> &second,
                       int rank) {
  Fields fields = splitFields(first.text);
  if (fields.size() != 2)
    return fields.size() == 1;
  int64_t next = countFields(second);
  if (next == 0 || parseWhole(fields[0]).value != next)
    return false;
  return rank > 1 || next != 2;
}

static void takeCount(std::string_view field, int64_t line, Header &header) {
  header.count = parseCount(field, "entry count", line);
  header.countLine = line;
}

static void takeRank(const Line &line, int rank, Header &header) {
  Fields fields = splitFields(line.text);
  int64_t stated = parseCount(fields[0], "rank", line.number);
  if (stated != rank)
    throw FileError{line.number, "the file has rank " + std::to_string(stated) +
                                     ", but the tensor has rank " +
                                     std::to_string(rank)};
  if (fields.size() == 2)
    takeCount(fields[1], line.number, header);
}

static void takeSizes(TextSource &text, int rank, Header &header) {
  std::optional<Line> line = text.takeDataLine();
  header.sizesLine = text.getLinesTaken();
  if (countFields(line) != static_cast<std::size_t>(rank))
    throw FileError{header.sizesLine,
                    "expected " + countOf(rank, "size", "sizes") +
                        " after the rank, but found " +
                        (line ? quote(line->text) : "the end of the file")};
  Fields fields = splitFields(line->text);
  for (int column = 0; column < rank; ++column)
    header.sizes[column] = parseCount(fields[column], "size", line->number);
}

static std::optional<Line> takeFirstLine(TextSource &text) {
  std::optional<Line> line = text.takeDataLine();
  if (line && toLower(splitFields(line->text)[0]) == "sptensor" &&
      countFields(line) == 1)
    return text.takeDataLine();
  return line;
}

Header readFrosttHeader(TextSource &text, int rank, const int64_t *labelSizes) {
  Header header{.coordinateColumns = rank, .mayStartAtZero = true};
  std::optional<Line> first = takeFirstLine(text);
  if (!first || !statesRank(*first, text.peekDataLine(), rank)) {
    std::copy_n(labelSizes, rank, header.sizes.begin());
    header.undecidedLine = std::move(first);
    return header;
  }
  takeRank(*first, rank, header);
  takeSizes(text, rank, header);
  if (!header.count && countFields(text.peekDataLine()) == 1) {
    Line line = *text.takeLine();
    takeCount(splitFields(line.text)[0], line.number, header);
  }
  return header;
}

} // namespace halley::runtime
