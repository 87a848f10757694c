#include "integration_test/stand_in/Memory.h"

#include <cstdlib>

namespace halley::stand_in {

/// Never destroyed, as a process may free a tensor while it exits.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
static std::vector<Region> &regions = *new std::vector<Region>(Parameters + 1);
static std::size_t liveBytes = 0;

std::int64_t setting(const std::string &name, std::int64_t otherwise) {
  const char *text = std::getenv(("STAND_IN_" + name).c_str());
  return text ? std::stoll(text) : otherwise;
}

Word allocate(std::size_t bytes) {
  if (bytes + liveBytes > std::size_t(setting("MEMORY", 1 << 30)))
    throw Error{"", cuda::OutOfMemory};
  liveBytes += bytes;
  regions.emplace_back(bytes);
  return baseOf(regions.size() - 1);
}

void release(Word address) {
  Region &region = regionAt(address, 0);
  if (offsetOf(address) != 0)
    throw Error{"not the start of an allocation", cuda::InvalidValue};
  liveBytes -= region.bytes.size();
  region = Region();
  region.isFreed = true;
}

Region &regionAt(Word address, std::size_t bytes) {
  Word number = (address - baseOf(0)) >> 32;
  if (number == 0 || number >= regions.size())
    throw Error{"not an address on the device; is a copy missing?"};
  Region &region = regions[number];
  if (region.isFreed)
    throw Error{"used after it was freed"};
  if (offsetOf(address) + bytes > region.bytes.size())
    throw Error{"out of bounds, at byte " + std::to_string(offsetOf(address)) +
                " of " + std::to_string(region.bytes.size())};
  return region;
}

} // namespace halley::stand_in
