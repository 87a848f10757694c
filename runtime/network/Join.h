// Which entries of two sparse factors meet, and at which entry of their
// product.
#pragma once

#include "runtime/network/Groups.h"

#include <optional>

namespace halley::runtime {

/// As in Gustavson's product of matrices, the product's entries come row by
/// row. A *row* is a point of the indices that `a` keeps, and a *key* numbers
/// the points of those that only `b` has.
class Join {
public:
  Join(Context &context, const Factor &a, const Factor &b, Set kept);

  /// Calls visit(entry of a, entry of b) for each pair that adds to a row.
  void forEachPair(int64_t row, auto visit) const {
    for (Range rest = rows[row]; !rest.empty(); ++rest.begin) {
      int64_t entry = rows.entryAt(rest.begin);

      for (Range met = partners.as<Range>()[entry]; !met.empty(); ++met.begin)
        visit(entry, joined.entryAt(met.begin));
    }
  }

  int64_t keyOf(int64_t entry) const { return keys.data ? keys[entry] : 0; }
  int64_t coordinateOf(const Column &ofKeys, int64_t key) const {
    return numbered ? ofKeys.crd[numbered->firstOf(key)] : key;
  }

  const std::vector<const Column *> rowColumns, keyColumns, joinColumns;
  const Groups rows;
  int64_t keyCount = 1;
  double pairCount = 0;

private:
  void findPartners(Context &context, const Factor &a, const Factor &b);
  void numberKeys(Context &context, const Factor &b);

  /// The entries of `b`, by the indices that are sparse in both.
  const Groups joined;
  /// For each entry of `a`, the places of those that it meets.
  Buffer partners;
  Indices keys;
  Buffer keyBuffer;
  /// Empty where a key is a coordinate itself.
  std::optional<Groups> numbered;
};

} // namespace halley::runtime
