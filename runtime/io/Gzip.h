#pragma once

#include <string_view>
#include <vector>
#include <zlib.h>

namespace halley::runtime {

/// Asks zlib for gzip's framing rather than its own.
inline constexpr int gzipWindowBits = 16 + MAX_WBITS;

/// Compresses `text` into `storage` as one gzip member. Members may simply be
/// joined, so that threads can each make their own.
std::string_view compressMember(std::string_view text,
                                std::vector<char> &storage);

} // namespace halley::runtime
