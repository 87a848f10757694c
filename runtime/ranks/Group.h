// The ranks, as one run sees them. Every exchange starts with a *meeting*, at
// which each rank says where in the program it is. A rank with a fault comes to
// the next meeting to say so, and so nobody waits for it for ever.
#pragma once

#include "runtime/context/Context.h"
#include "runtime/ranks/Ranks.h"

#include <cstring>

namespace halley::runtime {

/// Where each rank's block of a dimension starts, and then the size.
using Bounds = std::vector<int64_t>;

inline Range blockOf(const Bounds &bounds, int rank) {
  return {bounds[rank], bounds[rank + 1]};
}

/// Every rank must make each call that exchanges something, in the same order.
class Group {
public:
  Group(Context &context, const Ranks &ranks)
      : rank(ranks.rank), count(ranks.count), context(context), ranks(ranks),
        greetings(count) {}

  /// Faults unless the program runs on ranks.
  static Group &of(Context &context);

  /// Each rank's `own`, in order.
  template <class T> std::vector<T> gather(const T &own) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(count);
    gatherBytes(&own, sizeof own, all.data());
    return all;
  }
  int64_t sum(int64_t own);
  /// A meeting with nothing to exchange.
  void barrier() { meet({.site = context.site}); }
  /// Gives one number to each rank, and takes one from each.
  std::vector<int64_t> swapCounts(const std::vector<int64_t> &sent);
  /// Likewise a list.
  template <class T>
  std::vector<std::vector<T>> swapLists(std::vector<std::vector<T>> sent) {
    std::vector<int64_t> lengths(count);
    for (int peer = 0; peer < count; ++peer)
      lengths[peer] = std::ssize(sent[peer]);
    std::vector<int64_t> arriving = swapCounts(lengths);
    std::vector<std::vector<T>> received(count);
    std::vector<Parcel> sends, receives;
    for (int peer = 0; peer < count; ++peer) {
      constexpr int64_t bytes = sizeof(T);
      received[peer].resize(arriving[peer]);
      sends.push_back({peer, sent[peer].data(), lengths[peer] * bytes});
      receives.push_back({peer, received[peer].data(), arriving[peer] * bytes});
    }
    transfer(sends, receives);
    return received;
  }
  void transfer(std::span<const Parcel> sends,
                std::span<const Parcel> receives);

  /// The last meeting. Gives the first rank that has had a fault, if any.
  std::optional<int> finish(bool hasFault);

  /// All dimensions of one size are cut alike, so that their tensors align.
  /// The cut is even, unless `bounds` has been given another first.
  const Bounds &boundsFor(int64_t size);
  std::map<int64_t, Bounds> bounds;
  /// Numbers the halos' plans, alike on all ranks.
  int64_t plansMade = 0;

  const int rank, count;

private:
  struct Greeting {
    HalleySite site;
    std::array<char, 24> news;
  };
  static constexpr HalleySite faulted = -1, finished = -2;

  void meet(Greeting own);
  void gatherBytes(const void *own, int bytes, void *all);

  Context &context;
  const Ranks &ranks;
  std::vector<Greeting> greetings;
  std::optional<int> firstFaulted;
};

} // namespace halley::runtime
