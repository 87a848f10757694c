// Words for messages, the same in any locale.
#pragma once

#include "runtime/Elements.h"
#include "runtime/support/Range.h"

#include <span>
#include <string>
#include <string_view>

namespace halley::runtime {

std::string toLower(std::string_view text);

/// `text` in quotes, shortened and made safe to show on a terminal.
std::string quote(std::string_view text);

/// "1 entry", "2 entries".
std::string countOf(int64_t count, const char *one, const char *many);

std::string join(std::span<const int64_t> numbers, const char *separator);

/// That an integer tensor cannot hold `number`, and which type could.
std::string explainUnheld(Element element, const std::string &number,
                          bool fitsLong);

/// That a file's values are complex, and the tensor's are not.
std::string explainComplex(Element element);
std::string explainRanks(int64_t ofFile, int ofTensor);

} // namespace halley::runtime
