#include "runtime/ranks/Mail.h"

#include "runtime/assembly/InPlace.h"

#include <algorithm>

namespace halley::runtime {

/// Turns counts into where each starts, and gives their sum.
static int64_t toOffsets(std::vector<int64_t> &counts) {
  int64_t total = 0;
  for (int64_t &count : counts)
    count = std::exchange(total, total + count);
  return total;
}

Inbox::Inbox(Context &context, const TensorType &type,
             const std::vector<int64_t> &counts)
    : group(Group::of(context)), next(group.swapCounts(counts)),
      total(toOffsets(next)), listing(context, type, total) {
  listing.makeRoom(total);
  listing.entries.count = total;
}

static void addArrays(std::vector<Parcel> &parcels, int peer,
                      const EntryChunk &chunk) {
  for (Words crd : std::span(chunk.crd).first(chunk.rank))
    parcels.push_back({peer, crd.data, chunk.count * crd.bytes});
  parcels.push_back(
      {peer, chunk.values.data, chunk.count * chunk.values.bytes});
}

void Inbox::exchange(const std::vector<EntryChunk> &outgoing) {
  std::vector<int64_t> counts(group.count);
  std::ranges::transform(outgoing, counts.begin(), &EntryChunk::count);
  counts = group.swapCounts(counts);
  std::vector<Parcel> sends, receives;
  for (int peer = 0; peer < group.count; ++peer) {
    addArrays(sends, peer, outgoing[peer]);
    addArrays(receives, peer,
              listing.slice({next[peer], next[peer] + counts[peer]}));
    next[peer] += counts[peer];
  }
  group.transfer(sends, receives);
}

static int64_t addressOf(const Mail &mail, const EntryChunk &chunk,
                         int64_t at) {
  return std::max(chunk.crd[mail.levels[0]][at], chunk.crd[mail.levels[1]][at]);
}

Bounds balance(Context &context, const Mail &mail, int64_t size) {
  constexpr int64_t samplesPerRank = 2048;
  Group &group = Group::of(context);
  int64_t stride = 1 + group.sum(mail.count) / (samplesPerRank * group.count);
  std::vector<int64_t> own;
  // Evenly spaced ones might all lie in the same few columns.
  for (int64_t at = 0; at + stride <= mail.count; at += stride) {
    int64_t chosen = at + (own.size() * goldenRatio >> 32) % stride;
    own.push_back(addressOf(mail, mail.list({chosen, chosen + 1}), 0));
  }
  std::vector<int64_t> samples;
  for (const auto &some : group.swapLists(std::vector(group.count, own)))
    samples.insert(samples.end(), some.begin(), some.end());
  std::ranges::sort(samples);
  auto weightBefore = [&](int64_t address) {
    return stride *
               (std::ranges::lower_bound(samples, address) - samples.begin()) +
           (isDense(mail.type.kinds[mail.levels[0]]) || samples.empty()
                ? address
                : 0);
  };
  Bounds bounds(group.count + 1, size);
  for (int peer = 0; peer < group.count; ++peer) {
    int64_t target = splitPoint(weightBefore(size), peer, group.count);
    bounds[peer] = partitionPoint(
        {0, size}, [&](int64_t at) { return weightBefore(at) < target; });
  }
  return bounds;
}

/// Each entry's rank. It is counted in `counts`.
static std::vector<int> findOwners(const Mail &mail, const EntryChunk &chunk,
                                   const Bounds &bounds,
                                   std::vector<int64_t> &counts) {
  std::vector<int> owners(chunk.count);
  for (int64_t at = 0; at < chunk.count; ++at) {
    owners[at] = static_cast<int>(
        std::ranges::upper_bound(bounds, addressOf(mail, chunk, at)) -
        bounds.begin() - 1);
    ++counts[owners[at]];
  }
  return owners;
}

static std::vector<EntryChunk> sortByOwner(Context &context, const Mail &mail,
                                           Range range, const Bounds &bounds) {
  EntryChunk chunk = mail.list(range);
  std::vector<int64_t> counts(bounds.size() - 1);
  std::vector<int> owners = findOwners(mail, chunk, bounds, counts);
  std::vector<EntryChunk> outgoing;
  outgoing.reserve(counts.size());
  for (int64_t count : counts)
    outgoing.emplace_back(context, mail.type, count);
  for (int64_t at = 0; at < chunk.count; ++at) {
    EntryChunk &to = outgoing[owners[at]];
    for (int level = 0; level < chunk.rank; ++level)
      to.crd[level].set(to.count, chunk.crd[level][at]);
    to.values.store(to.count++, chunk.values.load(at));
  }
  return outgoing;
}

/// It goes in rounds, so that no rank holds its entries twice.
Listing deliver(Context &context, const Mail &mail, const Bounds &bounds) {
  Group &group = Group::of(context);
  int64_t entriesPerRound =
      std::clamp<int64_t>(context.grain, 1 << 8, 1 << 15) * (4 + group.count);
  int64_t rounds =
      divideUp(std::ranges::max(group.gather(mail.count)), entriesPerRound);
  std::vector<int64_t> counts(group.count);
  for (int64_t round = 0; round < rounds; ++round)
    findOwners(mail, mail.list(evenShare(mail.count, round, rounds)), bounds,
               counts);
  Inbox inbox(context, mail.type, counts);
  for (int64_t round = 0; round < rounds; ++round) {
    Range range = evenShare(mail.count, round, rounds);
    inbox.exchange(sortByOwner(context, mail, range, bounds));
    mail.release(range.end);
  }
  return std::move(inbox).take();
}

Listing deliverToOwners(Context &context, const Mail &mail, int64_t size) {
  Group &group = Group::of(context);
  // A few entries say nothing of the tensors that will come after them.
  if (!group.bounds.contains(size) && !isDense(mail.type) &&
      group.sum(mail.count) >= context.grain)
    group.bounds.emplace(size, balance(context, mail, size));
  const Bounds &bounds = group.boundsFor(size);
  Listing listing = deliver(context, mail, bounds);
  Indices crd = listing.entries.crd[mail.levels[0]];
  for (int64_t at = 0; at < listing.entries.count; ++at)
    crd.set(at, crd[at] - bounds[group.rank]);
  return listing;
}

TensorRef buildBlock(Context &context, Blueprint whole, const Mail &mail,
                     std::optional<Fold> fold) {
  Group &group = Group::of(context);
  Coordinates sizes{};
  std::copy_n(whole.sizes, whole.type.rank, sizes.begin());
  int64_t &size = sizes[whole.type.dimensions[mail.levels[0]]];
  Listing listing = deliverToOwners(context, mail, size);
  size = blockOf(group.boundsFor(size), group.rank).size();
  Blueprint block{whole.type, sizes.data(), whole.fill};
  if (!fold && !isDense(block.type))
    return buildFromListing(context, block, std::move(listing));
  if (fold)
    return buildFromEntries(context, block, {listing.entries}, *fold);
  TensorRef tensor = buildFromFibres(context, block, {});
  const EntryChunk &entries = listing.entries;
  for (int64_t at = 0; at < entries.count; ++at)
    tensor->valueWords().store(entries.positionIn(*tensor, at),
                               entries.values.load(at));
  return tensor;
}

} // namespace halley::runtime
