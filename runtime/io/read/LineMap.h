#pragma once

#include "runtime/support/Range.h"

#include <vector>

namespace halley::runtime {

/// Which line gave which entry, at one bit a line, for faults that show only
/// once the whole file is read. A pipe could not be read again.
class LineMap {
public:
  /// Records that a line gave no entry.
  void skip(int64_t line) {
    if (line >= std::ssize(isSkipped))
      isSkipped.resize(line + 1);
    isSkipped[line] = true;
  }

  int64_t findLine(int64_t entry) const {
    int64_t line = 1;
    while ((line < std::ssize(isSkipped) && isSkipped[line]) || entry-- > 0)
      ++line;
    return line;
  }

private:
  std::vector<bool> isSkipped;
};

} // namespace halley::runtime
