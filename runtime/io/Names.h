// Types and shapes as a program spells them.
#pragma once

#include "runtime/TypeCode.h"
#include "runtime/support/Range.h"

#include <span>
#include <string>

namespace halley::runtime {

/// Such as `CSR` or, for a format with no name, `{D, LU}, {1, 0}`.
std::string nameFormat(const TensorType &type);

std::string join(std::span<const int64_t> numbers, const char *separator);

/// That an integer tensor cannot hold `number`, and which type could.
std::string explainUnheld(Element element, const std::string &number,
                          bool fitsLong);

} // namespace halley::runtime
