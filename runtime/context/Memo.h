// Answers that runs on any thread have worked out, so that none does so twice.
#pragma once

#include "runtime/support/FunctionRef.h"

#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace halley::runtime {

/// It never waits for its lock, which a forked child may find held for ever.
class Memo {
public:
  using Numbers = std::vector<std::int64_t>;

  /// What `solve` gives must follow from `question` alone.
  Numbers recall(const Numbers &question, FunctionRef<Numbers()> solve) {
    if (std::unique_lock lock{mutex, std::try_to_lock})
      if (auto known = answers.find(question); known != answers.end())
        return known->second;
    Numbers answer = solve();
    if (std::unique_lock lock{mutex, std::try_to_lock}) {
      if (answers.size() == capacity)
        answers.clear();
      answers.emplace(question, answer);
    }
    return answer;
  }

private:
  static constexpr std::size_t capacity = 1024;
  std::mutex mutex;
  std::map<Numbers, Numbers> answers;
};

} // namespace halley::runtime
