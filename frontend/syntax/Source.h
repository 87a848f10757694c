// A program's text, as the lexer and every message see it.
#pragma once

#include <string>
#include <string_view>

namespace halley::frontend {

struct Source {
  /// Drops a byte order mark, and makes every line end in a line feed.
  Source(std::string name, std::string_view contents);

  std::string name;
  std::string text;
};

} // namespace halley::frontend
