// The files that a run's command line names, and the comment that Halley starts
// one with.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// `path`, or if that is null, path number `input` of the command line: -1 is
/// for `read()`. `call` is the start of the call that asks, as in "read(".
std::string findPath(const Context &context, const char *call, const char *path,
                     int64_t input);

/// Starts the first line of a file whose data alone would give other sizes.
inline constexpr std::string_view sizesComment = "# halley sizes:";

} // namespace halley::runtime
