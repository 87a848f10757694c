#pragma once

#include "runtime/assembly/Records.h"
#include "runtime/kernel/Assembly.h"
#include "runtime/kernel/Marks.h"

namespace halley::runtime {

/// A value for every coordinate. Draining leaves it as it was made, so a thread
/// keeps it for its next launch.
struct DenseWorkspace {
  DenseWorkspace(Context &context, int64_t size, int valueBytes, Bits identity);
  DenseWorkspace(const DenseWorkspace &) = delete;
  ~DenseWorkspace();

  int64_t size;
  Bits identity;
  Buffer buffer;
  Words values;
  Marks marks;
  std::atomic<int64_t> &allBytes;
};

/// Gathers one fibre whose entries arrive in any order. It begins as a list,
/// which costs nothing to set up, and becomes dense once the adds it has seen
/// would have paid for that. Both forms fold from the identity in arrival
/// order, so the moment of the change never shows in a result. Its values have
/// the type of a running total (see totalElementOf), and draining rounds them.
class Workspace {
public:
  Workspace(Context &context, std::shared_ptr<DenseWorkspace> &kept,
            const Assembly &assembly);
  ~Workspace();

  /// Points `part` at the dense form when that comes into being.
  void add(HalleyPart &part, int64_t coordinate, const HalleySlot *value);

  bool isDense() const { return dense != nullptr; }
  /// For the dense form only. The values have the result's type.
  void addAll(Indices crd, Words values, int64_t count);

  /// Whether so many adds would give each of so many threads the dense form.
  bool suitsDense(int64_t adds, int threads) const;
  void becomeDense(HalleyPart &part);
  /// Moves out of the dense form the values of a fibre of `result`, which were
  /// added with no marks.
  void refill(const Tensor &result, Range fibre);

  /// Takes so many entries from the writer's room.
  using Closer = FunctionRef<void(int64_t)>;
  /// Moves the entries, in order, to the writer's room, and counts those that
  /// are still there. A long fibre's first ones have gone to `close`.
  int64_t drain(FibreWriter &writer, Closer close);

private:
  template <class Value> struct List {
    std::vector<Record<std::uint64_t, Value>> records, scratch;
  };

  /// Calls `visitor` on the one of the two lists that is in use.
  auto visitList(auto visitor);
  /// Calls a lambda `[&]<class Total, class Value>() {...}` with types that
  /// hold a total and a result's value, and convert to each other.
  auto visitTypes(auto visitor) const;

  bool mayReuse() const;
  int64_t denseBudget() const;
  bool mayBecomeDense();
  void addDense(int64_t coordinate, Bits value);
  void compact(auto &list);
  int64_t drainList(auto &list, FibreWriter &writer);
  int64_t drainDense(FibreWriter &writer, Closer close);

  Context &context;
  const Element element, total;
  const Folder fold;
  const int64_t size, operandBytes;

  List<HalleySlot> narrowList;
  List<Bits> wideList;
  static constexpr std::size_t minCompactionLength = 1 << 16;
  std::size_t compactionLength = minCompactionLength;

  std::shared_ptr<DenseWorkspace> &kept;
  DenseWorkspace *dense = nullptr;
  int64_t addsUntilDense;
};

} // namespace halley::runtime
