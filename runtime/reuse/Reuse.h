// Output-domain inference over time. A result's pattern is remembered when an
// operation meets the same index arrays for the second time. From then on each
// result shares it, and only the values are computed.
#pragma once

#include "runtime/context/Context.h"
#include "runtime/memory/Cache.h"

namespace halley::runtime {

/// Where the value of each write of an operation comes from, in the order of
/// the result's entries.
struct Tape {
  /// 0 if there is no tape.
  int64_t writes = 0;
  /// Some int32_t for each write. Null if they are all the write's own number.
  Buffer rows;
  /// The position that each write goes to. Null if it is the write's own
  /// number.
  Buffer places;
};

/// One run of one operation.
class Reuse {
public:
  /// `operation` tells it from any other at the context's site.
  Reuse(Context &context, const void *operation, const TensorType &type,
        const int64_t *sizes);

  /// These name all that the pattern and the tape follow from.
  void dependOnPattern(const Tensor &tensor);
  void dependOnValues(const Tensor &tensor);
  void dependOn(std::uint64_t number) { key.add(number); }
  /// The number of entries in those tensors.
  int64_t operandEntries() const { return entries; }

  struct Ways {
    /// The whole result, from nothing.
    FunctionRef<TensorRef()> make;
    /// For a result that has no values yet. It need not succeed.
    FunctionRef<Tape(const Tensor &)> record;
    /// Sets a result's values, if it can.
    FunctionRef<bool(Tensor &, const Tape &)> refill;
  };
  TensorRef result(const Ways &ways);

  /// For a result that is made in strips. Whether an earlier run found it small
  /// enough to be held whole. If not, `tally` may be set to a counter, which
  /// the strips' entries must be added to.
  bool provedSmall(std::shared_ptr<std::atomic<int64_t>> &tally);

private:
  struct Memory;
  Cache::Found find();
  void keep(const Tensor &result, Tape tape);
  TensorRef patternIn(const Memory &memory) const;

  Context &context;
  const TensorType &type;
  const int64_t *sizes;
  Cache::Key key;
  int64_t entries = 0;
};

} // namespace halley::runtime
