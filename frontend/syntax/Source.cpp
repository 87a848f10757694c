#include "frontend/syntax/Source.h"

namespace halley::frontend {

Source::Source(std::string name, std::string_view contents)
    : name(std::move(name)) {
  constexpr std::string_view byteOrderMark = "\ufeff";
  if (contents.starts_with(byteOrderMark))
    contents.remove_prefix(byteOrderMark.size());
  text.reserve(contents.size());
  char previous = 0;
  for (char next : contents) {
    if (next != '\n' || previous != '\r')
      text += next == '\r' ? '\n' : next;
    previous = next;
  }
}

} // namespace halley::frontend
