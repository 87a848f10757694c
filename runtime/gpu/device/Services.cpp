// The runtime holds this as PTX. No result depends on the order in which
// threads run.
#include "runtime/gpu/device/Services.h"

using namespace halley::runtime::gpu;

#define HALLEY_KERNEL extern "C" [[clang::device_kernel]] void
#define HALLEY_SHARED __attribute__((loader_uninitialized, address_space(3)))

namespace {

constexpr unsigned wholeWarp = ~0U;
constexpr Number warpsInBlock = usualBlock / warpSize;

HALLEY_SHARED Number perThread[largestBlock], highPerThread[largestBlock];
HALLEY_SHARED unsigned digitCounts[warpsInBlock][usualBlock];

double realOf(Number bits) { return __builtin_bit_cast(double, bits); }
Number bitsOf(double real) { return __builtin_bit_cast(Number, real); }

/// A running total is a long, a double or two, whatever the values' size.
class Folder {
public:
  Folder(Folding folding, Number bytes)
      : folding(folding),
        isNarrow(bytes == (folding.numbers == Folding::Complex ? 8 : 4)) {}

  Value widen(Value value) const {
    if (!isNarrow)
      return value;
    if (folding.numbers == Folding::Integers)
      return {int(value.low)};
    auto part = [](Number bits) {
      return bitsOf(__builtin_bit_cast(float, int(bits)));
    };
    return {part(value.low), part(value.low >> 32)};
  }

  Value narrow(Value total) const {
    if (!isNarrow || folding.numbers == Folding::Integers)
      return total;
    auto part = [](Number bits) -> Word {
      return __builtin_bit_cast(unsigned, float(realOf(bits)));
    };
    return {Number(part(total.low) | part(total.high) << 32)};
  }

  Value combine(Value a, Value b) const {
    if (folding.kind == Folding::Any)
      return b;
    if (folding.numbers == Folding::Integers)
      return {apply<Word>(a.low, b.low)};
    Value total =
        folding.numbers == Folding::Reals
            ? Value{bitsOf(apply<double>(realOf(a.low), realOf(b.low)))}
            : applyToComplex(a, b);
    return folding.kind == Folding::Mul ? widen(narrow(total)) : total;
  }

  /// `and` and `or` change even a value that meets no other.
  Value alone(Value value) const {
    Value total = widen(value);
    return folding.kind == Folding::And || folding.kind == Folding::Or
               ? combine(total, total)
               : total;
  }

private:
  template <class Wrapping, class T> T apply(T a, T b) const {
    switch (folding.kind) {
    case Folding::Add:
      return Wrapping(a) + Wrapping(b);
    case Folding::Mul:
      return Wrapping(a) * Wrapping(b);
    case Folding::Min:
      return __builtin_isnan(double(a)) || a <= b ? a : b;
    case Folding::Max:
      return __builtin_isnan(double(a)) || a >= b ? a : b;
    case Folding::And:
      return a != 0 && b != 0;
    case Folding::Or:
      return a != 0 || b != 0;
    case Folding::Any:
      return b;
    }
  }

  Value applyToComplex(Value a, Value b) const {
    double x = realOf(a.low), y = realOf(a.high), u = realOf(b.low),
           v = realOf(b.high);
    if (folding.kind == Folding::Add)
      return {bitsOf(x + u), bitsOf(y + v)};
    if (folding.kind == Folding::Mul)
      return {bitsOf(x * u - y * v), bitsOf(x * v + y * u)};
    return {bitsOf(apply<double, double>(x != 0 || y != 0, u != 0 || v != 0))};
  }

  Folding folding;
  bool isNarrow;
};

Number itemOf(Array array, Number at) { return array ? array[at] : at; }

bool isFlagged(Array numbers, Number at) {
  return numbers[at + 1] != numbers[at];
}

} // namespace

HALLEY_KERNEL map(Map s, Number count) {
  if (Number at = threadInGrid(); at < count)
    s.to.set(at, itemOf(s.from, itemOf(s.places, at)) * s.factor +
                     (s.more ? s.more[at] : 0) + s.constant);
}

HALLEY_KERNEL fill(Fill s, Number count) {
  if (Number at = threadInGrid(); at < count)
    s.to.setValue(at, s.value);
}

HALLEY_KERNEL copy(Copy s, Number count) {
  if (Number at = threadInGrid(); at < count)
    s.to.setValue(at, s.from.value(itemOf(s.places, at)));
}

HALLEY_KERNEL scatter(Scatter s, Number count) {
  Number at = threadInGrid();
  if (at >= count)
    return;
  Folder folder(s.folding, s.to.bytes);
  Number place = s.places[at];
  Value value = s.from.value(at);
  if (s.folding.kind != Folding::Any)
    value = folder.narrow(
        folder.combine(folder.widen(s.to.value(place)), folder.widen(value)));
  s.to.setValue(place, value);
}

HALLEY_KERNEL scan(Scan s, Number count) {
  Number at = threadInGrid(), own = at < count ? s.numbers[at] : 0, sum = own;
  unsigned thread = threadInBlock(), threads = __nvvm_read_ptx_sreg_ntid_x();
  for (int distance = 1; distance < warpSize; distance *= 2) {
    auto below = [&](Word half) -> Word {
      return unsigned(
          __nvvm_shfl_sync_up_i32(wholeWarp, int(half), distance, 0));
    };
    Word low = below(sum), high = below(Word(sum) >> 32);
    if (thread % warpSize >= distance)
      sum += Number(high << 32 | low);
  }
  if (thread % warpSize == warpSize - 1)
    perThread[thread / warpSize] = sum;
  __syncthreads();
  for (unsigned warp = 0; warp < thread / warpSize; ++warp)
    sum += perThread[warp];
  if (at < count)
    s.numbers.set(at, sum - own);
  if (thread == threads - 1 && s.totals)
    s.totals.set(blockInGrid(), sum);
}

HALLEY_KERNEL spread(Spread s, Number count) {
  if (Number at = threadInGrid(); at < count)
    s.numbers.set(at, s.numbers[at] + s.totals[blockInGrid()]);
}

/// Each thread takes a key in each round, and also keeps the books of one
/// digit.
HALLEY_KERNEL deal(Deal s, Number count) {
  static_assert(usualBlock == 1 << Deal::digitBits);
  unsigned thread = threadInBlock(), warp = thread / warpSize;
  Number slot = thread * (count / usualBlock) + blockInGrid();
  Number next = s.toKeys ? s.starts[slot] : 0;
  Number first = blockInGrid() * Deal::rounds * usualBlock;
  for (Number round = 0; round < Deal::rounds && first < s.keyCount;
       ++round, first += usualBlock) {
    Number at = first + thread, key = at < s.keyCount ? s.keys[at] : 0;
    unsigned digit =
        at < s.keyCount ? key >> s.shift & (usualBlock - 1) : usualBlock;
    for (auto &counts : digitCounts)
      counts[thread] = 0;
    perThread[thread] = next;
    __syncthreads();
    unsigned same = __nvvm_match_any_sync_i32(wholeWarp, digit);
    Number place = __builtin_popcount(same & ((1U << thread % warpSize) - 1));
    if (at < s.keyCount && place == 0)
      digitCounts[warp][digit] = __builtin_popcount(same);
    __syncthreads();
    if (at < s.keyCount && s.toKeys) {
      place += perThread[digit];
      for (unsigned earlier = 0; earlier < warp; ++earlier)
        place += digitCounts[earlier][digit];
      s.toKeys.set(place, key);
      s.toOrigins.set(place, itemOf(s.origins, at));
    }
    for (auto &counts : digitCounts)
      next += counts[thread];
    __syncthreads();
  }
  if (!s.toKeys)
    s.starts.set(slot, next);
}

HALLEY_KERNEL markHeads(MarkHeads s, Number count) {
  constexpr Number longRun = 64;
  Number at = threadInGrid();
  if (at >= count)
    return;
  auto repeats = [&](Number distance) {
    bool isSame = at >= distance;
    for (Number level = 0; isSame && level < s.levels; ++level)
      isSame = s.columns[level * s.columnLength + at] ==
               s.columns[level * s.columnLength + at - distance];
    return isSame;
  };
  bool isCut = s.wasCut && at % longRun == 0 && repeats(longRun);
  s.flags.set(at, isCut || !repeats(1));
  if (isCut)
    __scoped_atomic_exchange_n(s.wasCut.as<Number>(), 1, __ATOMIC_RELAXED,
                               __MEMORY_SCOPE_DEVICE);
}

HALLEY_KERNEL markLong(MarkLong s, Number count) {
  if (Number at = threadInGrid(); at < count) {
    Number length = s.pos[at + 1] - s.pos[at];
    s.flags.set(at, length > s.least && length <= s.most);
  }
}

HALLEY_KERNEL keep(Keep s, Number count) {
  if (Number at = threadInGrid(); at < count && isFlagged(s.numbers, at))
    s.to.set(s.numbers[at], itemOf(s.from, at));
}

HALLEY_KERNEL foldRuns(FoldRuns s, Number count) {
  Number at = threadInGrid();
  if (at >= count || !isFlagged(s.numbers, at))
    return;
  Folder folder(s.folding, s.to.bytes);
  Value total = folder.alone(s.from.value(at));
  for (Number next = at + 1; next < count && !isFlagged(s.numbers, next);
       ++next)
    total = folder.combine(total, folder.widen(s.from.value(next)));
  s.to.setValue(s.numbers[at], folder.narrow(total));
}

/// There are no more threads than values, and they are a power of two.
HALLEY_KERNEL foldAll(FoldAll s, Number count) {
  Folder folder(s.folding, s.to.bytes);
  Number thread = threadInBlock();
  Value total = folder.alone(s.from.value(thread));
  for (Number next = thread + count; next < s.length; next += count)
    total = folder.combine(total, folder.widen(s.from.value(next)));
  for (Number half = count / 2; half > 0; half /= 2) {
    if (thread >= half && thread < 2 * half) {
      perThread[thread] = total.low;
      highPerThread[thread] = total.high;
    }
    __syncthreads();
    if (thread < half)
      total = folder.combine(
          total, {perThread[thread + half], highPerThread[thread + half]});
  }
  if (thread == 0)
    s.to.setValue(0, folder.narrow(total));
}

HALLEY_KERNEL delimit(Delimit s, Number count) {
  Number at = threadInGrid(), parent = s.isLoose ? (at + 1) / 2 : at;
  if (at < count)
    s.pos.set(at, s.numbers[bisect(0, s.entries, [&](Number entry) {
      return s.parents[entry] < parent;
    })]);
}

HALLEY_KERNEL climb(Climb s, Number count) {
  Number at = threadInGrid();
  if (at >= count)
    return;
  Number position = s.positions[at];
  s.column.set(at, s.crd ? s.crd[position] : position % s.size);
  if (s.pos)
    s.positions.set(at, bisect(0, s.parents, [&](Number parent) {
                      return s.pos[s.isLoose ? 2 * parent + 1 : parent + 1] <=
                             position;
                    }));
  else if (!s.crd)
    s.positions.set(at, position / s.size);
}
