// What goes wrong with a file, before it is tied to a path and a statement.
#pragma once

#include "runtime/support/Range.h"

#include <cerrno>
#include <string>
#include <system_error>

namespace halley::runtime {

struct FileError {
  /// From 1; 0 if the cause lies in no particular line.
  int64_t line = 0;
  std::string cause;

  static FileError fromErrno() {
    return {0, std::generic_category().message(errno)};
  }
};

} // namespace halley::runtime
