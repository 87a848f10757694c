// Linux has two versions of control groups, which name their files differently.
#include "runtime/system/ControlGroup.h"

#include "runtime/system/SystemFile.h"

#include <algorithm>
#include <filesystem>

namespace halley::runtime {
namespace {

struct ControlGroup {
  SystemFile read(const char *name) const { return SystemFile(folder / name); }

  int64_t coreLimit() const {
    SystemFile file = read(isVersion2 ? "cpu.max" : "cpu.cfs_quota_us");
    int64_t quota = file.number().value_or(0);
    // cpu.max has the period after the quota.
    int64_t period = (isVersion2 ? file.number(std::to_string(quota))
                                 : read("cpu.cfs_period_us").number())
                         .value_or(0);
    return quota > 0 && period > 0 ? divideUp(quota, period) : tooMany;
  }

  int64_t memoryLimit() const {
    return read(isVersion2 ? "memory.max" : "memory.limit_in_bytes")
        .number()
        .value_or(tooMany);
  }

  int64_t freeMemory() const {
    int64_t limit = memoryLimit();
    if (limit >= tooMany)
      return tooMany;
    int64_t used = read(isVersion2 ? "memory.current" : "memory.usage_in_bytes")
                       .number()
                       .value_or(0);
    SystemFile details = read("memory.stat");
    std::string prefix = isVersion2 ? "" : "total_";
    for (const char *cache :
         {"active_file ", "inactive_file ", "slab_reclaimable "})
      used -= details.number(prefix + cache).value_or(0);
    return std::max<int64_t>(limit - used, 0);
  }

  std::filesystem::path folder;
  bool isVersion2;
};

/// A process is bound by its own group and by every group above it.
int64_t leastOverGroups(const std::string &controller,
                        int64_t (ControlGroup::*measure)() const) {
  int64_t least = tooMany;
  // Each line is `NUMBER:CONTROLLERS:GROUP`; version 2 names no controllers.
  std::string lines = SystemFile("/proc/self/cgroup").text;
  auto take = [&](char end) {
    std::string field = lines.substr(0, lines.find(end));
    lines.erase(0, field.size() + 1);
    return field;
  };
  while (!take(':').empty()) {
    std::string controllers = ',' + take(':') + ',';
    std::filesystem::path name = take('\n'), root = "/sys/fs/cgroup";
    bool isVersion2 = controllers == ",,";
    if (controllers.find(',' + controller + ',') != std::string::npos)
      root /= controller;
    else if (!isVersion2)
      continue;
    for (name = name.relative_path();; name = name.parent_path()) {
      least =
          std::min(least, (ControlGroup{root / name, isVersion2}.*measure)());
      if (name.empty())
        break;
    }
  }
  return least;
}

} // namespace

int64_t groupCoreLimit() {
  return leastOverGroups("cpu", &ControlGroup::coreLimit);
}

int64_t groupMemoryLimit() {
  return leastOverGroups("memory", &ControlGroup::memoryLimit);
}

int64_t groupFreeMemory() {
  return leastOverGroups("memory", &ControlGroup::freeMemory);
}

} // namespace halley::runtime
