#include "runtime/io/Text.h"

namespace halley::runtime {

std::string toLower(std::string_view text) {
  std::string lower(text);
  for (char &c : lower)
    if (c >= 'A' && c <= 'Z')
      c += 'a' - 'A';
  return lower;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 48;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string quoted = "'";
  for (unsigned char c : text.substr(0, longest)) {
    if (c >= ' ' && c <= '~')
      quoted += c;
    else
      quoted += {'\\', 'x', hex[c >> 4], hex[c & 15]};
  }
  return quoted + (text.size() > longest ? "...'" : "'");
}

std::string countOf(int64_t count, const char *one, const char *many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

std::string join(std::span<const int64_t> numbers, const char *separator) {
  std::string text;
  for (int64_t number : numbers)
    text += (text.empty() ? "" : separator) + std::to_string(number);
  return text;
}

std::string explainUnheld(Element element, const std::string &number,
                          bool fitsLong) {
  return std::string("a Tensor<") + traitsOf(element).keyword +
         "> cannot hold " + number + "; use Tensor<" +
         (fitsLong ? "long" : "double") + ">";
}

std::string explainRanks(int64_t ofFile, int ofTensor) {
  return "the file has rank " + std::to_string(ofFile) +
         ", but the tensor has rank " + std::to_string(ofTensor);
}

std::string explainComplex(Element element) {
  return std::string("a Tensor<") + traitsOf(element).keyword +
         "> cannot hold complex values; use Tensor<complex>";
}

} // namespace halley::runtime
