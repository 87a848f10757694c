#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// A dimension of a dense array, and how far apart its values lie.
struct Axis {
  int64_t size, stride;
};

/// Dense values of `bytes` each, stored in the order of `axes`, outermost
/// first. If that is their order already, they are shared.
Buffer permuteValues(Context &context, const Buffer &values, int bytes,
                     const std::vector<Axis> &axes);

} // namespace halley::runtime
