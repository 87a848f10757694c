#include "runtime/support/Message.h"

#include <array>
#include <charconv>
#include <cmath>

namespace halley::runtime {

/// As `%.*g`, in any locale, and with no sign on a NaN.
static void appendReal(std::string &text, double value, int digits) {
  if (std::isnan(value)) {
    text += "nan";
    return;
  }
  // The longest exact expansion of a double has 767 digits.
  std::array<char, 800> buffer;
  char *end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                            std::chars_format::general, digits)
                  .ptr;
  text.append(buffer.data(), end);
}

void appendNumber(std::string &text, Element element, Bits value, int digits) {
  visitElement(element, [&]<class T>() {
    T number = fromBits<T>(value);
    if constexpr (std::is_integral_v<T>)
      text += std::to_string(number);
    else
      appendReal(text, __real__ number, digits);
    if constexpr (ComplexNumber<T>) {
      double imaginary = __imag__ number;
      text += std::signbit(imaginary) && !std::isnan(imaginary) ? '-' : '+';
      appendReal(text, std::abs(imaginary), digits);
      text += 'j';
    }
  });
}

std::string formatMessage(std::string_view format, const char *types,
                          const HalleySlot *arguments, int precision) {
  std::string text;
  const char *end = format.data() + format.size();
  for (const char *at = format.data(); at < end; ++at) {
    bool isBrace = *at == '{';
    at += isBrace;
    if (!isBrace || *at == '{') {
      text += *at;
      continue;
    }
    int which = 0;
    at = std::from_chars(at, end, which).ptr;
    const HalleySlot *value = arguments;
    for (char earlier : std::string_view(types, which))
      value += slotCount(Element::decode(earlier).bytes);
    Element element = Element::decode(types[which]);
    appendNumber(text, element, loadBits(value, element.bytes),
                 precision ? precision : traitsOf(element).digits);
  }
  return text;
}

std::string formatBytes(double bytes) {
  static constexpr std::array units{"bytes", "KiB", "MiB", "GiB",
                                    "TiB",   "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit)
    bytes /= 1024;
  std::string text;
  appendReal(text, bytes, bytes < 999 ? 3 : 4);
  return text + ' ' + units[unit];
}

} // namespace halley::runtime
