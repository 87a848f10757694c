// In which order to multiply a network's operands, two at a time.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// A bit for each index, or for each operand.
using Set = std::uint64_t;

/// Two numbers for each step: what it multiplies. The operands are numbered
/// first, and then the steps' results.
using Order = std::vector<int64_t>;

/// The written order, unless the sizes and entry counts show another to be
/// clearly cheaper.
Order chooseOrder(Context &context, const HalleyNetwork &network);

} // namespace halley::runtime
