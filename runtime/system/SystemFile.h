#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace halley::runtime {

/// The text of a file under /proc or /sys; empty if it cannot be read. A C++
/// stream would use the host's locale, and take a lock that a fork can strand.
struct SystemFile {
  explicit SystemFile(const std::string &path);

  /// The number that follows `label` at the start of a line.
  std::optional<std::int64_t> number(const std::string &label = "") const;

  std::string text;
};

} // namespace halley::runtime
