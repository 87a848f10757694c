// Functions that take a real and a complex number alike.
#pragma once

#include "runtime/Elements.h"

#include <cmath>

namespace halley::runtime {

template <class T> T conjugate(T number) {
  if constexpr (ComplexNumber<T>)
    __imag__ number = -__imag__ number;
  return number;
}

template <class T> PartOf<T> magnitude(T number) {
  if constexpr (ComplexNumber<T>)
    return std::hypot(__real__ number, __imag__ number);
  else
    return std::abs(number);
}

bool isFinite(auto number) {
  return std::isfinite(__real__ number) && std::isfinite(__imag__ number);
}

/// As a cast, which may also drop an imaginary part.
template <class To, class From> To castTo(From number) {
  if constexpr (ComplexNumber<From> && !ComplexNumber<To>)
    return static_cast<To>(__real__ number);
  else
    return static_cast<To>(number);
}

} // namespace halley::runtime
