// Tensors that turn out to have the same pattern.
#pragma once

#include "runtime/context/Context.h"

#include <span>

namespace halley::runtime {

/// Whether a tensor of this type and these sizes could have `other`'s index
/// arrays.
bool isLaidOutLike(const TensorType &type, const int64_t *sizes,
                   const Tensor &other);

/// Reads the index arrays that they do not share, up to the first difference.
bool haveSamePattern(Context &context, const Tensor &a, const Tensor &b);

/// Shares the index arrays of `source`, or copies them if they are borrowed:
/// their owner would not expect to be shared with.
void takePattern(Context &context, Tensor &result, const Tensor &source);

/// Gives `result` the index arrays of the first operand that has its pattern,
/// unless they are borrowed.
void shareIfAlike(Context &context, Tensor &result,
                  std::span<const Tensor *const> operands);

} // namespace halley::runtime
