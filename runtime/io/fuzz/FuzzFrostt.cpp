// A libFuzzer target for the readers of all but Matrix Market.

#include "runtime/io/fuzz/Trials.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data,
                                      std::size_t size) {
  std::string_view input(reinterpret_cast<const char *>(data), size);
  if (halley::runtime::mentionsMarket(input))
    return -1;
  halley::runtime::tryReading(input);
  return 0;
}
