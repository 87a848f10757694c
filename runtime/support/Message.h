// Numbers as text.
#pragma once

#include "runtime/support/Words.h"

#include <string>
#include <string_view>

namespace halley::runtime {

/// An integer in full, or a real to `digits` significant digits, or two such
/// reals as in `1.5-2j`.
void appendNumber(std::string &text, Element element, Bits value, int digits);

/// Expands a format (see halley_fail). A `precision` of 0 gives each type its
/// usual digits.
std::string formatMessage(std::string_view format, const char *types,
                          const HalleySlot *arguments, int precision);

/// Such as `512 bytes` or `1.5 GiB`.
std::string formatBytes(double bytes);

} // namespace halley::runtime
