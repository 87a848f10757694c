// An argument or a result, as the runtime holds it.
#pragma once

#include "runtime/Host.h"
#include "runtime/tensor/Tensor.h"

namespace halley::python {

/// The one engine of the process.
extern const std::shared_ptr<runtime::Engine> &engine;

/// A tensor or, with rank 0, a number. One that borrows from Python must be
/// destroyed with the GIL held.
class Value {
public:
  explicit Value(runtime::TensorRef tensor)
      : type(tensor->type), tensor(std::move(tensor)) {}
  /// Reads a result. It takes over a tensor's reference, whose own index width
  /// then counts.
  Value(const runtime::TensorType &type, const void *slots);

  void appendTo(std::vector<HalleySlot> &slots) const;
  /// The type as one number, without the index width if there are no indices.
  HalleyType code() const;

  /// The same tensor, with other indices if their width differs, and with a
  /// copy of each array that it shares with one of `lenders`.
  Value rebuilt(bool wideIndices, std::span<const Value *const> lenders,
                int threads) const;

  runtime::TensorType type;
  runtime::TensorRef tensor;
  runtime::Bits number = 0;
};

} // namespace halley::python
