#include "runtime/io/read/Collisions.h"

#include "runtime/io/Text.h"
#include "runtime/io/Values.h"

#include <algorithm>
#include <cmath>

namespace halley::runtime {
namespace {

/// The positions, in order, of entries that have the same coordinates or, in a
/// symmetric file, mirrored ones.
using Coinciding = std::span<const int64_t>;

/// Sorting all entries into groups would cost more than the read, so a table of
/// hashes first rules out those that cannot matter.
class CollisionFinder {
public:
  /// A group can be faulty only if its weights add up to more than this.
  static constexpr int harmlessWeight = 128;
  using Weigh = FunctionRef<int(int64_t position)>;
  using Judge = FunctionRef<std::optional<Collision>(Coinciding)>;

  CollisionFinder(const Request &request, const EntryChunk &entries)
      : isMirrored(request.isMirrored()), entries(entries) {}

  /// Shows `judge` each suspect group, and returns its earliest finding.
  std::optional<Collision> findFirst(Context &context, Weigh weigh,
                                     Judge judge) const {
    std::vector<int64_t> suspects = findSuspects(context, weigh);
    std::ranges::sort(suspects, {},
                      [&](int64_t at) { return std::pair(key(at), at); });
    std::optional<Collision> first;
    for (auto begin = suspects.begin(); begin != suspects.end();) {
      auto end = std::find_if(begin + 1, suspects.end(), [&](int64_t at) {
        return key(at) != key(*begin);
      });
      std::optional<Collision> found = judge({begin, end});
      if (found && (!first || found->position < first->position))
        first = std::move(found);
      begin = end;
    }
    return first;
  }

private:
  Coordinates key(int64_t position) const {
    Coordinates key{};
    for (int level = 0; level < entries.rank; ++level)
      key[level] = entries.crd[level][position];
    if (isMirrored && key[0] < key[1])
      std::swap(key[0], key[1]);
    return key;
  }

  int64_t hash(int64_t position, int64_t buckets) const {
    Coordinates coordinates = key(position);
    std::uint64_t mixed = 0;
    for (int level = 0; level < entries.rank; ++level)
      mixed = (std::rotr(mixed, 29) + coordinates[level]) * goldenRatio;
    return static_cast<unsigned __int128>(mixed) * buckets >> 64;
  }

  std::vector<int64_t> findSuspects(Context &context, Weigh weigh) const {
    int64_t buckets = 4 * entries.count;
    Buffer table = context.allocateZeros(buckets, 1);
    auto *weights = table.as<std::uint8_t>();
    for (int64_t at = 0; at < entries.count; ++at) {
      std::uint8_t &weight = weights[hash(at, buckets)];
      weight = std::min(weight + weigh(at), UINT8_MAX);
    }
    std::vector<int64_t> suspects;
    for (int64_t at = 0; at < entries.count; ++at)
      if (weights[hash(at, buckets)] > harmlessWeight)
        suspects.push_back(at);
    return suspects;
  }

  bool isMirrored;
  const EntryChunk &entries;
};

} // namespace

std::optional<Collision> findBothTriangles(Context &context,
                                           const Request &request,
                                           const EntryChunk &entries) {
  if (!request.isMirrored())
    return std::nullopt;
  auto side = [&](int64_t at) {
    return entries.crd[0][at] <=> entries.crd[1][at];
  };
  bool hasLess = false, hasGreater = false;
  for (int64_t at = 0; at < entries.count; ++at) {
    hasLess |= side(at) < 0;
    hasGreater |= side(at) > 0;
  }
  if (!hasLess || !hasGreater)
    return std::nullopt;
  auto weigh = [](int64_t) { return CollisionFinder::harmlessWeight; };
  auto judge = [&](Coinciding group) -> std::optional<Collision> {
    for (int64_t at : group)
      if (side(at) != side(group[0]))
        return Collision{at, "a symmetric file lists only one of (i, j) and "
                             "(j, i), but this entry's mirror image is "
                             "listed too; if the file has both triangles, "
                             "its banner should say 'general'"};
    return std::nullopt;
  };
  return CollisionFinder(request, entries).findFirst(context, weigh, judge);
}

/// std::to_string stops at 64 bits.
static std::string spellSum(__int128 sum) {
  std::string digits;
  for (__int128 rest = sum; rest != 0; rest /= 10)
    digits.insert(digits.begin(), '0' + std::abs(static_cast<int>(rest % 10)));
  return sum < 0 ? "-" + digits : digits;
}

std::optional<Collision> findOverflowingSum(Context &context,
                                            const Request &request,
                                            const EntryChunk &entries) {
  Element element = request.type.element;
  if (!isInteger(element))
    return std::nullopt;
  int64_t highest = INT64_MAX >> (64 - 8 * element.bytes);
  auto share = [&](int64_t at) {
    return std::abs(valueAs<double>(element, entries.values.load(at)) /
                    highest);
  };
  double shares = 0;
  for (int64_t at = 0; at < entries.count; ++at)
    shares += share(at);
  // Short of 1, to leave room for rounding.
  if (shares < 0.99)
    return std::nullopt;
  auto weigh = [&](int64_t at) {
    return static_cast<int>(share(at) * CollisionFinder::harmlessWeight) + 1;
  };
  auto judge = [&](Coinciding group) -> std::optional<Collision> {
    __int128 sum = 0;
    for (int64_t at : group)
      sum += valueAs<int64_t>(element, entries.values.load(at));
    bool isNegated = request.header.symmetry == Symmetry::Skew;
    if (sum <= highest && sum >= -highest - !isNegated)
      return std::nullopt;
    std::string number = spellSum(sum) + ", the sum of this entry's duplicates";
    if (sum == -highest - 1)
      number = "the negative of " + number;
    return Collision{group.back(),
                     explainUnheld(element, number, highest < INT64_MAX)};
  };
  return CollisionFinder(request, entries).findFirst(context, weigh, judge);
}

} // namespace halley::runtime
