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
  Value(runtime::TensorRef tensor, bool isOnGpu)
      : type(tensor->type), tensor(std::move(tensor)), isOnGpu(isOnGpu) {}
  /// Reads a result. It takes over a tensor's reference, whose own index width
  /// then counts.
  Value(const runtime::TensorType &type, const void *slots,
        bool isOnGpu = false);

  void appendTo(std::vector<HalleySlot> &slots) const;
  /// The type as one number, without the index width if there are no indices.
  HalleyType code() const;

  /// The same tensor, with other indices if their width differs, and with a
  /// copy of each array that it shares with one of `lenders`.
  Value rebuilt(bool wideIndices, std::span<const Value *const> lenders,
                int threads) const;

  /// Each level's pos and crd where it has them, and then the values, as dense
  /// vectors over the same memory.
  std::vector<Value> vectors() const;
  /// The reverse. It checks nothing: the vectors must make a valid tensor.
  static Value assemble(const std::vector<std::string> &levels,
                        const std::vector<int> &dimensions, bool wideIndices,
                        const std::vector<int64_t> &sizes,
                        const std::vector<const Value *> &vectors);

  /// Brings the host's side up to date.
  void fetch() const;
  /// The same tensor, with its arrays on the GPU too. With `copiesValues` those
  /// are its own.
  Value onGpu(bool copiesValues) const;
  Value onHost() const {
    fetch();
    return {tensor->share(), false};
  }
  /// Whether it has the format, the sizes and the very index arrays of `other`.
  bool sharesPattern(const Value &other) const;
  /// Whether any other tensor, or the caller, has its values.
  bool sharesValues() const {
    return tensor->isShared() || !tensor->valuesBuffer().isOnlyReference();
  }

  runtime::TensorType type;
  runtime::TensorRef tensor;
  runtime::Bits number = 0;
  /// Whether calls on it are to run there.
  bool isOnGpu = false;
};

} // namespace halley::python
