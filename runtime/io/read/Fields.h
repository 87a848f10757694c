// The fields of a line of a tensor file.
#pragma once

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

} // namespace halley::runtime
