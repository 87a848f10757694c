#include "runtime/io/Collisions.h"

#include "runtime/io/Names.h"
#include "runtime/io/Values.h"

#include <algorithm>
#include <cmath>

namespace halley::runtime {
namespace {

/// An entry of a listing. Places compare in the file's order.
struct Place {
  std::uint32_t chunk, position;
  auto operator<=>(const Place &) const = default;
};

struct Collision {
  Place place;
  std::string cause;
};

/// Finds the entries that have the same coordinates or, in a symmetric file,
/// mirrored ones. Sorting them all would cost more than the read, so a table of
/// hashes first rules out those that cannot matter.
class CollisionFinder {
public:
  /// A group can be faulty only if its weights add up to more than this.
  static constexpr int harmlessWeight = 128;
  using Weigh = FunctionRef<int(Place)>;
  using Judge = FunctionRef<std::optional<Collision>(std::span<const Place>)>;

  CollisionFinder(const Request &request, const Listing &listing)
      : request(request), listing(listing) {}

  void forEachPlace(auto visit) const {
    for (std::uint32_t chunk = 0; chunk < listing.chunks.size(); ++chunk)
      for (std::uint32_t at = 0; at < listing.chunks[chunk].count; ++at)
        visit(Place{chunk, at});
  }

  int64_t coordinate(Place place, int level) const {
    return listing.chunks[place.chunk].crd[level][place.position];
  }

  int64_t integer(Place place) const {
    return valueAs<int64_t>(request.type.element,
                            listing.chunks[place.chunk].values[place.position]);
  }

  int64_t findLine(Place place) const {
    int64_t ordinal = place.position;
    for (std::uint32_t chunk = 0; chunk < place.chunk; ++chunk)
      ordinal += listing.chunks[chunk].count;
    return listing.findLine(ordinal);
  }

  /// Shows `judge` each suspect group, in the file's order, and throws the
  /// earliest collision that it finds.
  void refuseFirst(Context &context, Weigh weigh, Judge judge) const {
    std::vector<Place> places = findSuspects(context, weigh);
    std::ranges::sort(
        places, {}, [&](Place place) { return std::pair(key(place), place); });
    std::optional<Collision> first;
    for (auto begin = places.begin(); begin != places.end();) {
      auto end = std::find_if(begin + 1, places.end(), [&](Place place) {
        return key(place) != key(*begin);
      });
      std::optional<Collision> found = judge({begin, end});
      if (found && (!first || found->place < first->place))
        first = std::move(found);
      begin = end;
    }
    if (first)
      throw FileError{findLine(first->place), first->cause};
  }

private:
  Coordinates key(Place place) const {
    Coordinates key{};
    for (int level = 0; level < request.type.rank; ++level)
      key[level] = coordinate(place, level);
    if (request.isMirrored() && key[0] < key[1])
      std::swap(key[0], key[1]);
    return key;
  }

  int64_t hash(Place place, int64_t buckets) const {
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    Coordinates coordinates = key(place);
    std::uint64_t mixed = 0;
    for (int level = 0; level < request.type.rank; ++level)
      mixed = (std::rotr(mixed, 29) + coordinates[level]) * goldenRatio;
    return static_cast<unsigned __int128>(mixed) * buckets >> 64;
  }

  std::vector<Place> findSuspects(Context &context, Weigh weigh) const {
    int64_t buckets = 4 * listing.countEntries();
    Buffer table = context.allocateZeros(buckets, 1);
    auto *weights = table.as<std::uint8_t>();
    forEachPlace([&](Place place) {
      std::uint8_t &weight = weights[hash(place, buckets)];
      weight = std::min(weight + weigh(place), UINT8_MAX);
    });
    std::vector<Place> suspects;
    forEachPlace([&](Place place) {
      if (weights[hash(place, buckets)] > harmlessWeight)
        suspects.push_back(place);
    });
    return suspects;
  }

  const Request &request;
  const Listing &listing;
};

} // namespace

void refuseBothTriangles(Context &context, const Request &request,
                         const Listing &listing) {
  CollisionFinder finder(request, listing);
  auto side = [&](Place place) {
    return finder.coordinate(place, 0) <=> finder.coordinate(place, 1);
  };
  bool hasLess = false, hasGreater = false;
  finder.forEachPlace([&](Place place) {
    hasLess |= side(place) < 0;
    hasGreater |= side(place) > 0;
  });
  if (!hasLess || !hasGreater)
    return;
  auto weigh = [](Place) { return CollisionFinder::harmlessWeight; };
  auto judge = [&](std::span<const Place> group) -> std::optional<Collision> {
    for (Place place : group)
      if (side(place) != side(group[0]))
        return Collision{place, "a symmetric file lists only one of (i, j) and "
                                "(j, i), but this entry's mirror image is "
                                "listed too; if the file has both triangles, "
                                "its banner should say 'general'"};
    return std::nullopt;
  };
  finder.refuseFirst(context, weigh, judge);
}

/// std::to_string stops at 64 bits.
static std::string spellSum(__int128 sum) {
  std::string digits;
  for (__int128 rest = sum; rest != 0; rest /= 10)
    digits.insert(digits.begin(), '0' + std::abs(static_cast<int>(rest % 10)));
  return sum < 0 ? "-" + digits : digits;
}

void refuseOverflowingSums(Context &context, const Request &request,
                           const Listing &listing) {
  Element element = request.type.element;
  if (!isInteger(element))
    return;
  int64_t highest = element == Element::Int ? INT32_MAX : INT64_MAX;
  int64_t lowest = -highest - (request.header.symmetry != Symmetry::Skew);

  CollisionFinder finder(request, listing);
  auto share = [&](Place place) {
    return std::abs(static_cast<double>(finder.integer(place)) / highest);
  };
  double shares = 0;
  finder.forEachPlace([&](Place place) { shares += share(place); });
  if (shares < 0.99)
    return;
  auto weigh = [&](Place place) {
    return static_cast<int>(share(place) * CollisionFinder::harmlessWeight) + 1;
  };
  auto judge = [&](std::span<const Place> group) -> std::optional<Collision> {
    __int128 sum = 0;
    for (Place place : group)
      sum += finder.integer(place);
    if (sum >= lowest && sum <= highest)
      return std::nullopt;
    std::string number = spellSum(sum) + ", the sum of this entry's duplicates";
    if (sum == -static_cast<__int128>(highest) - 1)
      number = "the negative of " + number;
    return Collision{group.back(),
                     explainUnheld(element, number, element == Element::Int)};
  };
  finder.refuseFirst(context, weigh, judge);
}

} // namespace halley::runtime
