#include "runtime/ranks/Group.h"

#include "runtime/context/Statistics.h"

#include <algorithm>
#include <numeric>

namespace halley::runtime {

Group &Group::of(Context &context) {
  if (!context.group)
    throw Fault{"this code was compiled for ranks, and only halley can run it"};
  return *context.group;
}

void Group::meet(Greeting own) {
  ranks.allGather(&own, sizeof own, greetings.data());
  auto first = std::ranges::find(greetings, faulted, &Greeting::site);
  if (first == greetings.end() &&
      std::ranges::count(greetings, own.site, &Greeting::site) == count)
    return;
  firstFaulted = first == greetings.end() ? 0 : first - greetings.begin();
  // After a fault, only that rank's message is shown.
  throw Fault{"the ranks have taken different paths through the program, as "
              "they may if their processors or libraries round differently"};
}

std::optional<int> Group::finish(bool hasFault) {
  try {
    if (!firstFaulted)
      meet({.site = hasFault ? faulted : finished});
  } catch (const Fault &) {
    return firstFaulted;
  }
  return firstFaulted;
}

void Group::gatherBytes(const void *own, int bytes, void *all) {
  Greeting greeting{.site = context.site};
  if (bytes > std::ssize(greeting.news)) {
    meet(greeting);
    return ranks.allGather(own, bytes, all);
  }
  std::memcpy(greeting.news.data(), own, bytes);
  meet(greeting);
  for (int64_t peer = 0; peer < count; ++peer)
    std::memcpy(static_cast<char *>(all) + peer * bytes,
                greetings[peer].news.data(), bytes);
}

int64_t Group::sum(int64_t own) {
  std::vector<int64_t> all = gather(own);
  return std::accumulate(all.begin(), all.end(), int64_t(0));
}

std::vector<int64_t> Group::swapCounts(const std::vector<int64_t> &sent) {
  std::vector<int64_t> received(count);
  barrier();
  ranks.allToAll(sent.data(), received.data());
  return received;
}

void Group::transfer(std::span<const Parcel> sends,
                     std::span<const Parcel> receives) {
  int64_t bytes = 0;
  for (const Parcel &parcel : sends)
    bytes += parcel.peer == rank ? 0 : parcel.bytes;
  bytes = sum(bytes);
  // A small grain cuts a small parcel as the usual one cuts a huge parcel.
  constexpr int grainBits = 15;
  ranks.transfer(
      sends, receives,
      static_cast<int>(std::min<int64_t>(context.grain, 1 << grainBits)
                       << grainBits));
  if (context.statistics)
    context.statistics->countSent(bytes);
}

const Bounds &Group::boundsFor(int64_t size) {
  Bounds &known = bounds[size];
  for (int64_t peer = std::ssize(known); peer <= count; ++peer)
    known.push_back(splitPoint(size, peer, count));
  return known;
}

} // namespace halley::runtime
