// The stand-in's memory. Its addresses are none that a processor can have, so
// the host crashes if it touches one, and a kernel is caught using the host's.
#pragma once

#include "runtime/gpu/Cuda.h"

#include <cstdint>
#include <string>
#include <vector>

namespace halley::stand_in {

using Word = std::uint64_t;

struct Error {
  std::string message;
  cuda::Result code = cuda::IllegalAddress;
};

/// The number in the environment variable STAND_IN_`name`.
std::int64_t setting(const std::string &name, std::int64_t otherwise);

/// Who last wrote or read four bytes, and after how many barriers of its block
/// and its warp.
struct Touch {
  std::uint32_t launch = 0, thread = 0, blockEpoch = 0, warpEpoch = 0;
};

struct Region {
  /// All ones at first, which is a NaN or -1.
  explicit Region(std::size_t size = 0) : bytes(size, 0xFF) {}
  std::vector<std::uint8_t> bytes;
  std::vector<Touch> writes, reads;
  bool isFreed = false;
};

/// An address is a tag, a region's number, and 32 bits of offset. These numbers
/// are the running kernel's.
enum Space : std::uint8_t { Shared = 1, Local, Parameters };
constexpr Word baseOf(Word region) { return Word{0xD} << 60 | region << 32; }
constexpr std::uint32_t offsetOf(Word address) { return address; }

Word allocate(std::size_t bytes);
void release(Word address);
/// Throws unless so many bytes from `address` lie in a live region.
Region &regionAt(Word address, std::size_t bytes);
inline std::uint8_t *bytesAt(Word address, std::size_t bytes) {
  return regionAt(address, bytes).bytes.data() + offsetOf(address);
}

} // namespace halley::stand_in
