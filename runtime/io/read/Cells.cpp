#include "runtime/io/read/Cells.h"

#include "runtime/io/FileError.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Fields.h"
#include "runtime/io/read/Numbers.h"
#include "runtime/io/read/TextSource.h"

#include <algorithm>

namespace halley::runtime {

/// Visits each cell without the blanks and quotes around it.
static void forEachCell(std::string_view line, char separator, auto visit) {
  auto isPadding = [](char c) { return isBlank(c) || c == '"'; };
  for (const char *at = line.begin(); at <= line.end(); ++at) {
    if (separator == ' ')
      at = std::find_if_not(at, line.end(), isBlank);
    if (separator == ' ' && at == line.end())
      return;
    const char *begin = at;
    for (bool isQuoted = false; at < line.end(); isQuoted ^= *at++ == '"')
      if (!isQuoted && (*at == separator || (separator == ' ' && *at == '\t')))
        break;
    const char *end = at;
    begin = std::find_if_not(begin, end, isPadding);
    while (end > begin && isPadding(end[-1]))
      --end;
    visit(std::string_view(begin, end));
  }
}

/// Without the empty ones that pad a spreadsheet's short row.
static Fields cellsOf(std::string_view line, char separator) {
  Fields cells;
  forEachCell(line, separator, [&](auto cell) { cells.push_back(cell); });
  while (!cells.empty() && cells.back().empty())
    cells.pop_back();
  return cells;
}

static bool isName(std::string_view cell) {
  return !cell.empty() && !isDigit(cell[0]) && cell != "NA" &&
         cell.find_first_of("+-.") != 0 && !parseComplex<ComplexDouble>(cell);
}

/// In `1 2 0,5`, the comma is no separator, but a mistake.
static char separatorOf(std::string_view row) {
  auto hasTwoNumbers = [](std::string_view cell) {
    return !isName(cell) && splitFields(cell).size() > 1;
  };
  for (char separator : {';', ','}) {
    int64_t count = 0;
    bool fits = true;
    forEachCell(row, separator, [&](std::string_view cell) {
      fits &= !hasTwoNumbers(cell) || (count == 0 && row.starts_with('"'));
      ++count;
    });
    if (count > 1 && fits)
      return separator;
  }
  return ' ';
}

/// pandas numbers the columns that have no names.
static bool countsUp(const Fields &cells) {
  int64_t next = 0;
  return std::ranges::all_of(
      cells, [&](auto cell) { return cell == std::to_string(next++); });
}

/// Whole weights would pass for coordinates.
static void refuseEarlyValues(const Fields &names, int64_t line) {
  for (std::string_view name : std::span(names).first(names.size() - 1))
    if (toLower(name).starts_with("weight") ||
        toLower(name).starts_with("value"))
      throw FileError{line, "the column " + quote(name) +
                                " must come last, after the coordinates"};
}

Cells Cells::detect(TextSource &text, bool isTable) {
  // For Excel's sake, a file may start by naming its separator.
  if (auto first = text.peekDataLine();
      first && first->text.starts_with("sep="))
    text.takeLine();
  std::vector<Line> lines = text.peekDataLines(2);
  if (lines.empty())
    return {};
  std::string_view top = lines.front().text, next = lines.back().text;
  Cells cells{.separator = separatorOf(next), .isTable = isTable};
  bool hasTabs = cells.separator == ' ' && std::ranges::count(top, '\t') > 0;
  Fields names = cellsOf(top, hasTabs ? '\t' : cells.separator);
  bool hasCorner = !names.empty() && names[0].empty();
  names.erase(names.begin(), names.begin() + hasCorner);
  cells.count = std::ssize(cellsOf(next, cells.separator));
  // The column of the rows' names has none itself.
  bool lacksOne = std::ssize(names) == cells.count - 1 &&
                  (hasCorner || next.starts_with('"'));
  bool hasNames =
      !names.empty() && (std::ranges::all_of(names, isName) ||
                         (hasCorner && lacksOne && countsUp(names)));
  if (!hasNames) {
    cells.separator = separatorOf(top);
    cells.count = std::ssize(cellsOf(top, cells.separator));
  } else if (lines.size() > 1 && !lacksOne &&
             std::ssize(names) != cells.count) {
    throw FileError{lines[0].number,
                    quote(top) + " has " +
                        countOf(std::ssize(names), "name", "names") +
                        ", but the next line has " +
                        countOf(cells.count, "field", "fields") +
                        "; to keep a title, start its line with '%'"};
  } else {
    if (!isTable)
      refuseEarlyValues(names, lines[0].number);
    text.takeDataLine();
    cells.hasRowNames = lacksOne;
    cells.count = std::ssize(names);
  }
  bool needsRewrite = cells.separator != ' ' || cells.hasRowNames ||
                      std::ranges::count(next, '"') > 0;
  cells.isPlain = !hasNames && !needsRewrite;
  if (needsRewrite)
    text.rewriteAs(cells);
  return cells;
}

void Cells::rewriteNumber(std::span<char> cell) {
  for (char &c : cell) {
    if (isBlank(c))
      throw FileError{0, quote({cell.data(), cell.size()}) +
                             " is not a number; use one kind of separator, and "
                             "do not group digits"};
    if (separator != ';' || (c != ',' && c != '.'))
      continue;
    if (char former = std::exchange(decimalMark, c); former && former != c)
      throw FileError{
          0, "numbers have both commas and points; do not group digits"};
    c = '.';
  }
}

bool Cells::rewriteIfPlain(std::span<char> lines) const {
  if (separator != ',' || hasRowNames || hasEmptyRow || lines.empty() ||
      lines[0] <= ',')
    return false;
  // In ASCII, blanks, quotes and the marks of comments come before the comma.
  // The loops have no branches, so they run on vectors.
  std::uint8_t oddities = 0;
  for (std::size_t at = 1; at < lines.size(); ++at) {
    char c = lines[at];
    auto mark = [](bool holds) { return std::uint8_t(holds); };
    oddities |=
        mark(c < ',') & mark(c != '+') & mark(c != '\n') & mark(c != '\r');
    oddities |= mark(c == ',') & mark(lines[at - 1] <= ',');
  }
  if (oddities != 0)
    return false;
  std::ranges::transform(lines, lines.begin(),
                         [](char c) { return c == ',' ? ' ' : c; });
  return true;
}

void Cells::rewrite(std::span<char> line) {
  auto first = std::ranges::find_if_not(line, isBlank);
  if (first == line.end() || (startsComment(*first) && !hasRowNames))
    return;
  int64_t column = 0, firstEmpty = 0;
  char *done = line.data();
  forEachCell(
      {line.data(), line.size()}, separator, [&](std::string_view cell) {
        if (++column == 1 && hasRowNames)
          return;
        if (cell.empty()) {
          firstEmpty = firstEmpty ? firstEmpty : column;
          return;
        }
        if (firstEmpty || hasEmptyRow)
          throw FileError{0, (firstEmpty ? "field " + std::to_string(firstEmpty)
                                         : "a row before this one") +
                                 " is empty; write 0 or nan there"};
        char *begin = line.data() + (cell.data() - line.data());
        std::fill(done, begin, ' ');
        rewriteNumber({begin, cell.size()});
        done = begin + cell.size();
      });
  hasEmptyRow |= isTable && firstEmpty && done == line.data();
  std::fill(done, line.data() + line.size(), ' ');
}

} // namespace halley::runtime
