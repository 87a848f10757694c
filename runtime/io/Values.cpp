#include "runtime/io/Values.h"

#include "runtime/support/Message.h"

#include <cmath>
#include <limits>

namespace halley::runtime {

void appendValue(std::string &text, const Tensor &tensor, int64_t position,
                 int precision) {
  appendNumber(text, tensor.type.element, tensor.valueWords().load(position),
               precision ? precision : 6);
}

template <class To, class From> static To convert(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value))
      return 0;
    if (std::abs(value) >= -static_cast<From>(Limits::min()))
      return value < 0 ? Limits::min() : Limits::max();
  }
  return castTo<To>(value);
}

void convertValues(Element from, Words source, int64_t count, Element to,
                   Words target) {
  visitElement(from, [&]<class From>() {
    visitElement(to, [&]<class To>() {
      for (int64_t at = 0; at < count; ++at)
        target.as<To>()[at] = convert<To>(source.as<From>()[at]);
    });
  });
}

Buffer shareOrConvert(Context &context, const Buffer &buffer, Element from,
                      int64_t count, Element to) {
  if (from == to)
    return buffer;
  Buffer converted = context.allocate(count, to.bytes);
  convertValues(from, {buffer.data(), from.bytes}, count, to,
                {converted.data(), to.bytes});
  return converted;
}

} // namespace halley::runtime
