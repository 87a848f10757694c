// Sorting a factor's entries by some of their coordinates.
#pragma once

#include "runtime/network/Factor.h"

#include <span>

namespace halley::runtime {

/// Entries that agree on some columns, in ascending order of those.
class Groups {
public:
  Groups(Context &context, const Factor &factor,
         std::span<const Column *const> columns);

  /// The places of a group's members.
  Range operator[](int64_t group) const {
    return {starts.as<int64_t>()[group], starts.as<int64_t>()[group + 1]};
  }
  int64_t entryAt(int64_t place) const { return order ? order[place] : place; }
  int64_t firstOf(int64_t group) const { return entryAt((*this)[group].begin); }
  bool keepsOrder() const { return !order; }

  int64_t count = 0;

private:
  void sortBy(Context &context, const Column &column, int64_t entries);

  Buffer starts, sorted;
  const int64_t *order = nullptr;
};

} // namespace halley::runtime
