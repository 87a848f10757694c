#pragma once

#include <chrono>

namespace halley::runtime {

inline double monotonicSeconds() {
  auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double>(now).count();
}

} // namespace halley::runtime
