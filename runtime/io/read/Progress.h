// A line on the terminal that says how a long read is getting on.
#pragma once

#include "runtime/io/read/ByteSource.h"

namespace halley::runtime {

/// Silent unless standard error is a terminal and the read takes long. The line
/// is erased at the end.
class Progress {
public:
  explicit Progress(const ByteSource &source);
  ~Progress();

  void update();

private:
  const ByteSource &source;
  double nextUpdate;
  bool isShown = false;
};

} // namespace halley::runtime
