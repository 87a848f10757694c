// FROSTT defines no header, so each tool that writes .tns files has its own.

#include "runtime/FileName.h"
#include "runtime/io/FileError.h"
#include "runtime/io/Paths.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Cells.h"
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
    throw FileError{line.number, explainRanks(stated, rank)};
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

Header readSizesComment(TextSource &text, int rank) {
  Header header;
  std::optional<Line> line = text.peekLine();
  if (!line || !line->text.starts_with(sizesComment))
    return header;
  Fields fields =
      splitFields(std::string_view(line->text).substr(sizesComment.size()));
  takeRank({line->number, std::to_string(fields.size())}, rank, header);
  for (int column = 0; column < rank; ++column)
    header.sizes[column] = parseCount(fields[column], "size", line->number);
  header.sizesLine = line->number;
  return header;
}

/// A header has up to three lines that look like coordinates alone, so only a
/// fourth, or the end of the file, can tell.
static bool startsWithBareCoordinates(TextSource &text, int rank) {
  std::vector<Line> lines = text.peekDataLines(4);
  if (lines.empty() || std::ranges::any_of(lines, [&](const Line &line) {
        Fields fields = splitFields(line.text);
        return std::ssize(fields) != rank ||
               parseWhole(fields.back()).status == Whole::Fraction;
      }))
    return false;
  Fields first = splitFields(lines[0].text);
  if (rank > 2 || parseWhole(first[0]).value != rank)
    return true;
  // A header with no entries after it.
  bool promisesNone =
      parseWhole(rank == 1 ? splitFields(lines.back().text)[0] : first[1])
          .value == 0;
  bool mayBeCutShort =
      FileName::of(text.getBytes().getPath()).kind == FileName::Frostt;
  bool isHeaderAlone =
      lines.size() == 2
          ? rank == 1 || promisesNone || mayBeCutShort
          : lines.size() == 3 && rank == 1 && (promisesNone || mayBeCutShort);
  return !isHeaderAlone;
}

static void takeLabelSizes(const int64_t *labelSizes, Header &header) {
  for (int column = 0; column < header.coordinateColumns && !header.sizesLine;
       ++column) {
    header.sizes[column] = std::max(labelSizes[column], unknownSize);
    if (labelSizes[column] < unknownSize)
      header.labels[column] = int(-2 - labelSizes[column]);
  }
}

Header readFrosttHeader(TextSource &text, const TensorType &type, Header stated,
                        const int64_t *labelSizes) {
  int rank = type.rank;
  Header header = std::move(stated);
  header.coordinateColumns = rank;
  header.mayStartAtZero = true;
  std::optional<Line> first = text.peekDataLine();
  bool isTagged = countFields(first) == 1 &&
                  toLower(splitFields(first->text)[0]) == "sptensor";
  if (isTagged)
    text.takeLine();
  Cells cells = Cells::detect(text, /*isTable=*/false);
  header.hasValues = isTagged || isDense(type) ||
                     (cells.isPlain ? !startsWithBareCoordinates(text, rank)
                                    : cells.count != rank);
  first = cells.isPlain && header.hasValues && !header.sizesLine
              ? text.takeDataLine()
              : std::nullopt;
  if (!first || !statesRank(*first, text.peekDataLine(), rank)) {
    takeLabelSizes(labelSizes, header);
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
