// The fields of a line of a tensor file.
#pragma once

#include "runtime/support/Range.h"

#include <string>
#include <string_view>
#include <vector>

namespace halley::runtime {

using Fields = std::vector<std::string_view>;

inline bool isBlank(char c) { return c == ' ' || c == '\t'; }
inline bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
inline bool startsComment(char c) { return c == '%' || c == '#'; }
inline bool isDigit(char c) { return c >= '0' && c <= '9'; }

Fields splitFields(std::string_view line);

/// Whether a line is neither blank nor a comment.
bool holdsData(const Fields &fields);

std::string toLower(std::string_view text);

/// `text` in quotes, shortened and made safe to show on a terminal.
std::string quote(std::string_view text);

/// "1 entry", "2 entries".
std::string countOf(int64_t count, const char *one, const char *many);

} // namespace halley::runtime
