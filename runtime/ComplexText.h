// A complex number as one word, in a file or after --set.
#pragma once

#include <string_view>
#include <utility>

namespace halley::runtime {

/// The real and the imaginary part of `1.5-2j`, `2j` or `1.5`, each still to be
/// parsed. NumPy and pandas add parentheses, and R and MATLAB write `i`.
constexpr std::pair<std::string_view, std::string_view>
splitComplex(std::string_view text) {
  if (text.starts_with('(') && text.ends_with("j)"))
    text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j') && !text.ends_with('i'))
    return {text, "0"};
  text.remove_suffix(1);
  for (std::size_t at = text.size(); at-- > 1;)
    if ((text[at] == '+' || text[at] == '-') && text[at - 1] != 'e' &&
        text[at - 1] != 'E')
      return {text.substr(0, at), text.substr(at)};
  return {"0", text};
}

} // namespace halley::runtime
