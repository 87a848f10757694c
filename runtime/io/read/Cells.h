// Lines as spreadsheets, pandas and R save them: with commas or semicolons,
// quotes, and names for the columns and the rows.
#pragma once

#include "runtime/support/Range.h"

#include <span>

namespace halley::runtime {

class TextSource;

struct Cells {
  /// Looks at the first lines, and takes the names from `text`, if any. From
  /// then on, its blocks have only numbers and blanks.
  static Cells detect(TextSource &text, bool isTable);

  /// In place. Throws a FileError with no line.
  void rewrite(std::span<char> line);

  /// Many lines at once, if they have nothing but numbers with commas between.
  bool rewriteIfPlain(std::span<char> lines) const;

  /// In the first row, without its name; 0 if there is no row.
  int64_t count = 0;
  /// Whether there are no names, and blanks alone stand between the numbers.
  bool isPlain = true;

  /// A space stands for any run of blanks.
  char separator = ' ';
  bool hasRowNames = false;
  /// A table has no place for a row of empty cells, except after its end.
  bool isTable = false, hasEmptyRow = false;
  /// The first that a file with semicolons uses.
  char decimalMark = 0;

private:
  void rewriteNumber(std::span<char> cell);
};

} // namespace halley::runtime
