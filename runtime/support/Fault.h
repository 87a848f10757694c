#pragma once

#include "runtime/Abi.h"

#include <string>

namespace halley::runtime {

/// Ends a run. Any thread may throw one.
struct Fault {
  /// Each line after the first is a note, `LINE:COLUMN:text`.
  std::string message;
  /// 0 stands for the site of the runtime call in progress.
  HalleySite site = 0;
};

} // namespace halley::runtime
