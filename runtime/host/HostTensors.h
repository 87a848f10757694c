// Tensors in a host's hands: arguments for `run`, and the results it returns.
// Any thread may call these.
#pragma once

#include "runtime/Host.h"

namespace halley::runtime {

void retainTensor(const HalleyTensor *tensor);
void releaseTensor(const HalleyTensor *tensor);
const TensorType &typeOf(const HalleyTensor *tensor);

struct BorrowedTensor {
  /// A new reference, or null if there is an error.
  HalleyTensor *tensor = nullptr;
  std::string error;
};

/// A tensor over the host's own arrays, which are never written. `arrays` has
/// the sizes, and each array that `type` calls for, at least as long as it is
/// used. `owner` is kept for as long as any tensor refers to one of them.
///
/// Only lengths are checked here. Unless the contents are known to be right,
/// the tensor must pass checkTensor before it is used.
BorrowedTensor borrowTensor(const TensorType &type, const HalleyTensor &arrays,
                            const std::shared_ptr<const void> &owner);

/// Says what is wrong, unless the tensor is as a stored one must be: in range,
/// in order, and free of duplicates, gaps and compressed coordinates with
/// nothing beneath them. `threads` is as in RunOptions.
std::optional<std::string> checkTensor(const std::shared_ptr<Engine> &engine,
                                       const HalleyTensor *tensor,
                                       int threads = 0);

} // namespace halley::runtime
