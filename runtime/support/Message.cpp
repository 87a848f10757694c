#include "runtime/support/Message.h"

#include "runtime/support/Dispatch.h"

#include <array>
#include <charconv>
#include <cmath>

namespace halley::runtime {

void appendReal(std::string &text, double value, int digits) {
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

static void appendScalar(std::string &text, char type, HalleySlot slot,
                         int precision) {
  if (type == 'i')
    text += std::to_string(fromSlot<std::int32_t>(slot));
  else if (type == 'l')
    text += std::to_string(fromSlot<int64_t>(slot));
  else if (type == 'f')
    appendReal(text, fromSlot<float>(slot), precision ? precision : 6);
  else
    appendReal(text, fromSlot<double>(slot), precision ? precision : 12);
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
    appendScalar(text, types[which], arguments[which], precision);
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
