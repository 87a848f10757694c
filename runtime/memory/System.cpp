#include "runtime/memory/System.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace halley::runtime {

static constexpr int64_t hugePageBytes = 2 << 20;

static char *mapPages(int64_t bytes) {
  void *data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return data == MAP_FAILED ? nullptr : static_cast<char *>(data);
}

/// Only an aligned range can be a huge page, so this maps one too many and
/// trims both ends.
static char *mapHugePages(int64_t bytes) {
  char *padded = mapPages(bytes + hugePageBytes);
  if (!padded)
    return nullptr;
  char *data = __builtin_align_up(padded, hugePageBytes);
  if (data != padded)
    munmap(padded, data - padded);
  munmap(data + bytes, padded + hugePageBytes - data);
  madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

Mapping Mapping::make(int64_t bytes) {
  bool isHuge = bytes >= hugePageBytes;
  int64_t page = isHuge ? hugePageBytes : getpagesize();
  bytes = divideUp(bytes, page) * page;
  return {isHuge ? mapHugePages(bytes) : mapPages(bytes), bytes};
}

void Mapping::unmap() const { munmap(data, bytes); }

/// A group is also bound by every group above it.
static int64_t groupLimit(const std::filesystem::path &root,
                          std::filesystem::path group, const char *fileName) {
  int64_t least = tooMany;
  for (group = group.relative_path();; group = group.parent_path()) {
    if (int64_t limit = 0; std::ifstream(root / group / fileName) >> limit)
      least = std::min(least, limit);
    if (group.empty())
      return least;
  }
}

/// Each line is `NUMBER:CONTROLLERS:GROUP`; version 2 names no controllers.
static int64_t controlGroupLimit() {
  int64_t least = tooMany;
  std::ifstream lines("/proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    std::string group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::"))
      least =
          std::min(least, groupLimit("/sys/fs/cgroup", group, "memory.max"));
    else if (line.find(":memory:") != std::string::npos)
      least = std::min(least, groupLimit("/sys/fs/cgroup/memory", group,
                                         "memory.limit_in_bytes"));
  }
  return least;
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
                            controlGroupLimit(), addressSpaceLimit()});
}

int64_t availableMemory() {
  int64_t kibibytes = 0;
  std::ifstream lines("/proc/meminfo");
  for (std::string name; lines >> name;)
    if (int64_t amount = 0;
        (name == "MemAvailable:" || name == "SwapFree:") && lines >> amount)
      kibibytes += amount;
  return kibibytes > 0 ? kibibytes << 10 : tooMany;
}

} // namespace halley::runtime
