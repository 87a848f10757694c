// Looking at a tensor's values when their type is known only at run time.
#pragma once

#include "runtime/context/Context.h"
#include "runtime/support/Complex.h"

namespace halley::runtime {

constexpr bool isInteger(Element element) {
  return element.kind == ElementKind::Integer;
}

template <class To> To valueAs(Element element, Bits value) {
  return visitElement(
      element, [&]<class T>() { return castTo<To>(fromBits<T>(value)); });
}

inline bool isZero(Element element, Bits value) {
  return valueAs<ComplexDouble>(element, value) == 0;
}

/// As a tensor prints it. A `precision` of 0 gives reals 6 digits.
void appendValue(std::string &text, const Tensor &tensor, int64_t position,
                 int precision);

/// As an assignment converts: a real is truncated and saturated to an integer.
void convertValues(Element from, Words source, int64_t count, Element to,
                   Words target);

/// The first `count` values of `buffer` in another type; itself in the same
/// one.
Buffer shareOrConvert(Context &context, const Buffer &buffer, Element from,
                      int64_t count, Element to);

/// From coordinates by level.
inline Coordinates toDimensions(const TensorType &type,
                                const int64_t *byLevel) {
  Coordinates byDimension{};
  for (int level = 0; level < type.rank; ++level)
    byDimension[type.dimensions[level]] = byLevel[level];
  return byDimension;
}

} // namespace halley::runtime
