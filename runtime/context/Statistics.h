#pragma once

#include "runtime/memory/Pool.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace halley::runtime {

/// What each line's statements cost. Bytes are the pool's, so they include
/// those of any other run on the same engine.
class Statistics {
public:
  explicit Statistics(const Pool &pool) : pool(pool) {}

  /// Charges what follows to this line.
  void enter(int line);
  /// Says how the current line ran.
  void note(std::string_view text);
  void countCopy(int64_t toDevice, int64_t toHost);
  /// By all ranks together.
  void countSent(int64_t bytes);
  /// A table, on standard error.
  void print(std::string_view sourceText);

private:
  struct Cost {
    int64_t runs = 0;
    double seconds = 0;
    int64_t bytes = 0, toDevice = 0, toHost = 0, sent = 0;
    std::vector<std::string> notes;
  };

  void settle();

  const Pool &pool;
  std::map<int, Cost> costs;
  Cost *current = nullptr;
  double settledSeconds = 0;
  int64_t settledBytes = 0;
};

} // namespace halley::runtime
