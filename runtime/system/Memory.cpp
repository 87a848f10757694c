#include "runtime/system/Memory.h"

#include "runtime/system/ControlGroup.h"
#include "runtime/system/SystemFile.h"

#include <algorithm>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace halley::runtime {

static constexpr int64_t hugePageBytes = 2 << 20;

static constexpr int usable = PROT_READ | PROT_WRITE;

static char *mapPages(int64_t bytes, int protection = usable) {
  void *data = mmap(nullptr, bytes, protection,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return data == MAP_FAILED ? nullptr : static_cast<char *>(data);
}

/// Only an aligned range can be a huge page, so this maps one too many and
/// trims both ends.
static char *mapHugePages(int64_t bytes, int protection = usable) {
  char *padded = mapPages(bytes + hugePageBytes, protection);
  if (!padded)
    return nullptr;
  char *data = __builtin_align_up(padded, hugePageBytes);
  if (data != padded)
    munmap(padded, data - padded);
  munmap(data + bytes, padded + hugePageBytes - data);
  madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

/// Space that cannot be used counts against no limit on committed memory.
static Mapping mapWithMargins(int64_t bytes, int64_t margin) {
  margin = divideUp(margin, hugePageBytes) * hugePageBytes;
  char *first = mapHugePages(bytes + 2 * margin, PROT_NONE);
  if (!first)
    return {};
  Mapping mapping{.data = first + margin, .bytes = bytes, .margin = margin};
  if (mprotect(mapping.data, bytes, usable) == 0)
    return mapping;
  mapping.unmap();
  return {};
}

Mapping Mapping::make(int64_t bytes, int64_t margin) {
  bool isHuge = bytes >= hugePageBytes;
  // The rest of a huge page would be resident too, so only a little is wasted
  // on one.
  int64_t rounded = divideUp(bytes, hugePageBytes) * hugePageBytes;
  bytes = isHuge && rounded - bytes <= bytes / 8
              ? rounded
              : divideUp(bytes, getpagesize()) * getpagesize();
  if (margin > 0 && isHuge)
    if (Mapping wide = mapWithMargins(bytes, margin); wide.data)
      return wide;
  return {isHuge ? mapHugePages(bytes) : mapPages(bytes), bytes};
}

void Mapping::unmap() const {
  munmap(static_cast<char *>(data) - margin, bytes + 2 * margin);
}

bool Mapping::openMargins() {
  hasOpenMargins =
      hasOpenMargins || mprotect(static_cast<char *>(data) - margin,
                                 bytes + 2 * margin, usable) == 0;
  return hasOpenMargins;
}

int64_t addressSpaceLimit() {
  int64_t least = tooMany;
  for (auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit; getrlimit(resource, &limit) == 0)
      least = std::min<rlim_t>(least, limit.rlim_cur);
  return least;
}

int64_t systemMemoryLimit() {
  return std::min<int64_t>({sysconf(_SC_PHYS_PAGES) * getpagesize(),
                            groupMemoryLimit(), addressSpaceLimit()});
}

int64_t availableMemory() {
  SystemFile machine("/proc/meminfo");
  int64_t kibibytes = machine.number("MemAvailable:").value_or(0) +
                      machine.number("SwapFree:").value_or(0);
  return std::min(kibibytes > 0 ? kibibytes << 10 : tooMany, groupFreeMemory());
}

} // namespace halley::runtime
