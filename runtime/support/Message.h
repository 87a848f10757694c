// Numbers as text.
#pragma once

#include "runtime/Abi.h"

#include <string>
#include <string_view>

namespace halley::runtime {

/// As `%.*g`, in any locale, and with no sign on a NaN.
void appendReal(std::string &text, double value, int digits);

/// Expands a format (see halley_fail). A `precision` of 0 gives a double 12
/// digits and a float 6.
std::string formatMessage(std::string_view format, const char *types,
                          const HalleySlot *arguments, int precision);

/// Such as `512 bytes` or `1.5 GiB`.
std::string formatBytes(double bytes);

} // namespace halley::runtime
