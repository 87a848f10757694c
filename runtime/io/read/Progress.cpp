#include "runtime/io/read/Progress.h"

#include "runtime/support/Message.h"
#include "runtime/system/Clock.h"

#include <cmath>
#include <cstdio>

namespace halley::runtime {

static constexpr const char *eraseLine = "\r\x1b[K";

Progress::Progress(const ByteSource &source)
    : source(source),
      nextUpdate(::isatty(STDERR_FILENO) ? monotonicSeconds() + 1 : HUGE_VAL) {}

Progress::~Progress() {
  if (isShown)
    std::fputs(eraseLine, stderr);
}

void Progress::update() {
  if (monotonicSeconds() < nextUpdate)
    return;
  nextUpdate = monotonicSeconds() + 0.2;
  isShown = true;
  // Kept short, as a line that wraps could not be erased.
  const std::string &path = source.getPath();
  std::string name = path.substr(path.rfind('/') + 1, 40);
  std::string amount = formatBytes(source.getBytesTaken());
  if (source.getFileSize() > 0)
    amount += " of " + formatBytes(source.getFileSize());
  std::fprintf(stderr, "%sreading %s: %s", eraseLine, name.c_str(),
               amount.c_str());
}

} // namespace halley::runtime
