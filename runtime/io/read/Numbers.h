// Numbers as tensor files spell them: `+1`, `12.`, `1.5D+03`, `nan`, `inf`.
#pragma once

#include "runtime/Elements.h"
#include "runtime/support/Range.h"

#include <optional>
#include <string>
#include <string_view>

namespace halley::runtime {

/// The nearest float or double, if all of `field` is a number.
template <class Real> std::optional<Real> parseReal(std::string_view field);

/// Likewise for a real, or a complex number such as `1.5-2j`.
template <ComplexNumber T>
std::optional<T> parseComplex(std::string_view field);

struct Whole {
  enum Status { Exact, Fraction, TooLarge, Malformed };
  Status status;
  int64_t value = 0;
};

/// Works on the digits, because a double would round a long.
Whole parseWhole(std::string_view field);

/// Why `field` is no number, with the way out for the usual mistakes.
std::string explainMalformed(std::string_view field);

/// A size or a count in a header, which a message calls `what`. Throws a
/// FileError if it is not a whole number from 0 up.
int64_t parseCount(std::string_view field, const char *what, int64_t line);

} // namespace halley::runtime
