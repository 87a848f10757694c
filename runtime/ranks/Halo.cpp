#include "runtime/ranks/Halo.h"

#include "runtime/assembly/InPlace.h"
#include "runtime/context/Copy.h"
#include "runtime/memory/Pool.h"
#include "runtime/ranks/Mail.h"
#include "runtime/support/Fold.h"

#include <algorithm>

namespace halley::runtime {

using Runs = std::vector<Range>;

static int64_t rowsIn(const Runs &runs) {
  int64_t count = 0;
  for (Range run : runs)
    count += run.size();
  return count;
}

//===-- Plans -------------------------------------------------------------===//

std::shared_ptr<const HaloPlan> planEverything(Group &group, int64_t size) {
  const Bounds &bounds = group.boundsFor(size);
  auto plan = std::make_shared<HaloPlan>();
  for (int peer = 0; peer < group.count; ++peer) {
    plan->wanted.push_back({blockOf(bounds, peer)});
    plan->served.push_back({blockOf(bounds, group.rank)});
  }
  return plan;
}

/// In order, and once each. A bit for each row is quicker than a sort, where it
/// takes no more memory.
static std::vector<int64_t> listedRows(int64_t size, const HalleyRows &rows) {
  int64_t total = 0;
  for (int64_t at = 0; at < rows.listCount; ++at)
    total += rows.lists[at]->crd[rows.levels[at]].length;
  std::vector<bool> isListed(size / 64 <= total ? size : 0);
  std::vector<int64_t> listed;
  for (int64_t at = 0; at < rows.listCount; ++at) {
    const Tensor &list = Tensor::of(rows.lists[at]);
    HalleyArray array = list.crd[rows.levels[at]];
    Indices crd = list.indexWords(array.data);
    for (int64_t position = 0; position < array.length; ++position)
      if (isListed.empty())
        listed.push_back(crd[position]);
      else
        isListed[crd[position]] = true;
  }
  std::ranges::sort(listed);
  listed.erase(std::ranges::unique(listed).begin(), listed.end());
  for (int64_t row = 0; row < std::ssize(isListed); ++row)
    if (isListed[row])
      listed.push_back(row);
  return listed;
}

/// Runs in `block` that cover `listed`, which lie in it, and what it has of
/// `range`. Where they fill half their span, that is quicker to send as it is.
static Runs runsIn(Range block, std::span<const int64_t> listed, Range range) {
  range = {std::clamp(range.begin, block.begin, block.end),
           std::clamp(range.end, block.begin, block.end)};
  Runs runs;
  auto add = [&](Range run) {
    if (!runs.empty() && runs.back().end >= run.begin)
      runs.back().end = std::max(runs.back().end, run.end);
    else
      runs.push_back(run);
  };
  for (int64_t row : listed) {
    if (!range.empty() && range.begin <= row)
      add(std::exchange(range, {}));
    add({row, row + 1});
  }
  if (!range.empty())
    add(range);
  if (!runs.empty() && rowsIn(runs) > (runs.back().end - runs[0].begin) / 2)
    return {{runs[0].begin, runs.back().end}};
  return runs;
}

static std::shared_ptr<const HaloPlan> makePlan(Group &group, int64_t size,
                                                const HalleyRows &rows) {
  std::vector<int64_t> listed = listedRows(size, rows);
  auto plan = std::make_shared<HaloPlan>();
  for (int peer = 0; peer < group.count; ++peer) {
    Range block = blockOf(group.boundsFor(size), peer);
    plan->wanted.push_back(
        runsIn(block,
               {std::ranges::lower_bound(listed, block.begin),
                std::ranges::lower_bound(listed, block.end)},
               {rows.begin, rows.begin + rows.count}));
  }
  plan->served = group.swapLists(plan->wanted);
  plan->number = ++group.plansMade;
  for (int peer = 0; peer < group.count; ++peer)
    plan->bytes +=
        (plan->wanted[peer].size() + plan->served[peer].size()) * sizeof(Range);
  return plan;
}

std::shared_ptr<const HaloPlan> planHalo(Context &context, int64_t size,
                                         const HalleyRows &rows) {
  Cache::Key key;
  key.add(std::bit_cast<std::uintptr_t>(&planHalo));
  key.add(context.lifetime());
  for (int64_t number : {size, rows.begin, rows.count})
    key.add(number);
  for (int64_t at = 0; at < rows.listCount; ++at) {
    const Tensor &list = Tensor::of(rows.lists[at]);
    int level = static_cast<int>(rows.levels[at]);
    key.add(list.crd[level].length);
    // An empty list is the same, whatever its buffer.
    if (list.crd[level].length > 0)
      key.add(list.crdBuffer(level));
  }
  Pool &pool = context.pool();
  bool isKept = key.isUsable() && context.reuses();
  auto plan = std::static_pointer_cast<const HaloPlan>(
      isKept ? pool.cache.find(key).item : nullptr);
  Group &group = Group::of(context);
  std::vector<int64_t> numbers = group.gather(plan ? plan->number : 0);
  if (plan && std::ranges::count(numbers, plan->number) == group.count)
    return plan;
  context.note("planned a halo");
  plan = makePlan(group, size, rows);
  if (isKept)
    pool.cache.keep(key, plan, pool.cacheBudget());
  return plan;
}

//===-- Dense rows --------------------------------------------------------===//

namespace {

/// A dense tensor's rows, by their coordinates in the whole.
struct DenseRows {
  DenseRows(const Tensor &tensor, int64_t first)
      : values(tensor.valueWords()), first(first),
        length(tensor.entriesBefore(0, 1)) {}

  Words at(int64_t row) const { return values.from((row - first) * length); }
  int64_t bytesOf(const Runs &runs) const {
    return rowsIn(runs) * length * values.bytes;
  }

  /// Calls visit(rows, their place in `packed`, how many values) for each run.
  void forEachRun(const Runs &runs, void *packed, auto visit) const {
    Words next{packed, values.bytes};
    for (Range run : runs) {
      visit(at(run.begin), next, run.size() * length);
      next = next.from(run.size() * length);
    }
  }

  Words values;
  int64_t first, length;
};

/// Parcels, and the memory of those that are not sent from where they lie.
struct Parcels {
  void addRoom(Context &context, int peer, int64_t bytes) {
    list.push_back(
        {peer, rooms.emplace_back(context.allocate(bytes, 1)).data(), bytes});
  }
  /// Returns whether it took room.
  bool add(Context &context, int peer, const DenseRows &rows,
           const Runs &runs) {
    if (runs.size() > 1)
      addRoom(context, peer, rows.bytesOf(runs));
    else
      list.push_back({peer,
                      runs.empty() ? nullptr : rows.at(runs[0].begin).data,
                      rows.bytesOf(runs)});
    return runs.size() > 1;
  }

  void pack(Context &context, int peer, const DenseRows &rows,
            const Runs &runs) {
    if (add(context, peer, rows, runs))
      rows.forEachRun(runs, list.back().data,
                      [](Words from, Words to, int64_t count) {
                        copyWords(to, from, count);
                      });
  }

  std::vector<Parcel> list;
  std::vector<Buffer> rooms;
};

} // namespace

/// Into `values`, which are for all rows.
static TensorRef fetchDenseRows(Context &context, const Tensor &blocked,
                                const HaloPlan &plan, Buffer values,
                                bool hasOwnRows) {
  Group &group = Group::of(context);
  TensorRef whole = Tensor::make(blocked.type, wholeSizesOf(blocked).data());
  whole->setValues(std::move(values));
  DenseRows source(blocked, rowsOf(context, blocked).begin), target(*whole, 0);
  Parcels sends, receives;
  int64_t bytes = 0;
  for (int peer = 0; peer < group.count; ++peer) {
    if (peer == group.rank && hasOwnRows)
      continue;
    sends.pack(context, peer, source, plan.served[peer]);
    receives.add(context, peer, target, plan.wanted[peer]);
    bytes += receives.list.back().bytes;
  }
  whole->valuesBuffer().charge(bytes);
  group.transfer(sends.list, receives.list);
  for (const Parcel &parcel : receives.list)
    if (plan.wanted[parcel.peer].size() > 1)
      target.forEachRun(plan.wanted[parcel.peer], parcel.data,
                        [](Words to, Words from, int64_t count) {
                          copyWords(to, from, count);
                        });
  return whole;
}

TensorRef surroundWithRows(Context &context, const Tensor &blocked,
                           const HaloPlan &plan) {
  if (!isDense(blocked.type))
    return fetchRows(context, blocked, plan);
  Range own = rowsOf(context, blocked);
  int64_t rowBytes = blocked.entriesBefore(0, 1) * blocked.type.element.bytes;
  int64_t before = saturatingProduct(own.begin, rowBytes);
  int64_t size = wholeSizesOf(blocked)[blocked.type.dimensions[0]];
  const Buffer &values = blocked.valuesBuffer();
  if (!values.openMargins(before, saturatingProduct(size - own.end, rowBytes)))
    return fetchRows(context, blocked, plan);
  // While it holds the block, no kernel writes to that.
  struct Surround : Buffer::Storage {
    Buffer block;
  };
  auto *surround = new Surround;
  surround->block = values;
  surround->data = values.as<char>() - before;
  surround->capacity = size * rowBytes;
  surround->isBorrowed = true;
  return fetchDenseRows(context, blocked, plan, Buffer(surround),
                        /*hasOwnRows=*/true);
}

TensorRef foldRows(Context &context, const Tensor &partial,
                   const HaloPlan &plan, Fold fold) {
  Group &group = Group::of(context);
  Range own = blockOf(group.boundsFor(partial.levelSize(0)), group.rank);
  Coordinates sizes = std::to_array(partial.sizes);
  sizes[partial.type.dimensions[0]] = own.size();
  Folder folder = Folder::of(partial.type.element, fold);
  TensorRef block = buildFromFibres(
      context, {partial.type, sizes.data(), folder.identity}, {});
  DenseRows target(*block, own.begin);
  Parcels sends, receives;
  for (int peer = 0; peer < group.count; ++peer) {
    sends.pack(context, peer, {partial, 0}, plan.wanted[peer]);
    receives.addRoom(context, peer, target.bytesOf(plan.served[peer]));
  }
  group.transfer(sends.list, receives.list);
  for (const Parcel &parcel : receives.list)
    target.forEachRun(plan.served[parcel.peer], parcel.data,
                      [&](Words totals, Words next, int64_t count) {
                        folder.merge(totals.data, next.data, count);
                      });
  return block;
}

//===-- Sparse rows -------------------------------------------------------===//

TensorRef fetchRows(Context &context, const Tensor &blocked,
                    const HaloPlan &plan) {
  Coordinates sizes = wholeSizesOf(blocked);
  if (isDense(blocked.type))
    return fetchDenseRows(
        context, blocked, plan,
        context.pool().reserve(
            Tensor::make(blocked.type, sizes.data())->entryCount(),
            blocked.type.element.bytes),
        /*hasOwnRows=*/false);
  int64_t first = rowsOf(context, blocked).begin;
  std::vector<EntryChunk> outgoing;
  std::vector<int64_t> counts;
  for (Runs runs : plan.served) {
    for (Range &run : runs)
      run = entriesBeneath(blocked, {run.begin - first, run.end - first});
    outgoing.emplace_back(context, blocked.type,
                          counts.emplace_back(rowsIn(runs)));
    for (Range entries : runs)
      listEntries(blocked, entries, {first}, outgoing.back());
  }
  Inbox inbox(context, blocked.type, counts);
  inbox.exchange(std::exchange(outgoing, {}));
  return buildFromListing(context, {blocked.type, sizes.data()},
                          std::move(inbox).take());
}

} // namespace halley::runtime
