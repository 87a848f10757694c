// Words for messages, the same in any locale.
#pragma once

#include "runtime/support/Range.h"

#include <string>
#include <string_view>

namespace halley::runtime {

std::string toLower(std::string_view text);

/// `text` in quotes, shortened and made safe to show on a terminal.
std::string quote(std::string_view text);

/// "1 entry", "2 entries".
std::string countOf(int64_t count, const char *one, const char *many);

} // namespace halley::runtime
