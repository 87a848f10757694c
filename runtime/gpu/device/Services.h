// The runtime's own kernels, which assemble and convert tensors. Each takes one
// of these and a count, and runs a thread for each `at` below that count.
#pragma once

#include "runtime/gpu/device/Array.h"

namespace halley::runtime::gpu {

/// A Fold on values of some type.
struct Folding {
  enum Kind : Number { Add, Mul, Min, Max, And, Or, Any } kind = Any;
  /// As ElementKind.
  enum Numbers : Number { Integers, Reals, Complex } numbers = Integers;
};

/// to[at] = from[places[at]] * factor + more[at] + constant. A null `from`
/// gives the place, null `places` give `at`, and a null `more` gives 0.
struct Map {
  static constexpr char name[] = "map";
  Array to, from, places;
  Number factor = 1;
  Array more;
  Number constant = 0;
};

/// Sets each of `to` to the value.
struct Fill {
  static constexpr char name[] = "fill";
  Array to;
  Value value;
};

/// to[at] = from[places[at]], for values. Null `places` give `at`.
struct Copy {
  static constexpr char name[] = "copy";
  Array to, from, places;
};

/// Folds from[at] into to[places[at]]. The places differ.
struct Scatter {
  static constexpr char name[] = "scatter";
  Array to, from, places;
  Folding folding;
};

/// In each block, replaces the numbers by the sums of those before them.
/// `totals` gets the blocks' own.
struct Scan {
  static constexpr char name[] = "scan";
  Array numbers, totals;
};

/// Adds its block's total to each number.
struct Spread {
  static constexpr char name[] = "spread";
  Array numbers, totals;
};

/// One pass of a stable radix sort. A block takes `rounds` * usualBlock keys.
/// If `toKeys` is null it counts their digits, into starts[digit * blocks +
/// block]. Once that is scanned, it moves the keys and their `origins`.
struct Deal {
  static constexpr char name[] = "deal";
  static constexpr Number digitBits = 8, rounds = 16;
  Array keys, origins, toKeys, toOrigins, starts;
  Number keyCount = 0, shift = 0;
};

/// flags[at] says whether an entry differs from the one before it in the first
/// `levels` columns. If `wasCut` is given, long runs are cut too, and it is set
/// to 1 if any is.
struct MarkHeads {
  static constexpr char name[] = "markHeads";
  Array flags, columns;
  Number columnLength = 0, levels = 0;
  Array wasCut;
};

/// flags[at] says whether a fibre has more than `least` positions, and at most
/// `most`.
struct MarkLong {
  static constexpr char name[] = "markLong";
  Array flags, pos;
  Number least = 0, most = 0;
};

/// `numbers` are scanned flags. Each flagged item goes to to[numbers[at]], as
/// `Map` would read it.
struct Keep {
  static constexpr char name[] = "keep";
  Array to, from, numbers;
};

/// Likewise, with the fold of the values up to the next flagged one.
struct FoldRuns {
  static constexpr char name[] = "foldRuns";
  Array to, from, numbers;
  Folding folding;
};

/// One block folds `length` values into to[0], in a fixed tree.
struct FoldAll {
  static constexpr char name[] = "foldAll";
  Array to, from;
  Number length = 0;
  Folding folding;
};

/// Writes a slot of a pos array, from each entry's parent, which ascend, and
/// its scanned flag.
struct Delimit {
  static constexpr char name[] = "delimit";
  Array pos, parents, numbers;
  Number entries = 0, isLoose = 0;
};

/// Sets column[at] to the coordinate at positions[at] of a level, and that
/// position to its parent.
struct Climb {
  static constexpr char name[] = "climb";
  Array column, positions, pos, crd;
  Number size = 0, parents = 0, isLoose = 0;
};

} // namespace halley::runtime::gpu
