// What generated kernels call on the GPU. The compiler links it into them as
// bitcode, so each call is inlined. The rt dialect describes the ops that these
// stand for.
#include "runtime/gpu/device/Grid.h"

using namespace halley::runtime::gpu;

namespace {

__attribute__((loader_uninitialized,
               address_space(3))) Word exchanged[largestBlock];

Number threadOf(const Grid &grid) {
  return (grid.firstGroup << grid.groupBits()) + threadInGrid();
}
Number groupOf(const Grid &grid) {
  return grid.firstGroup + (threadInGrid() >> grid.groupBits());
}

Number bitsOf(Number number, unsigned first, unsigned count) {
  return number >> first & ((1L << count) - 1);
}

/// Those of the warp's threads whose numbers differ from this one's only in so
/// many low bits.
unsigned neighbours(unsigned bits) {
  unsigned count = 1U << bits;
  return count >= warpSize
             ? ~0U
             : ((1U << count) - 1) << (threadInBlock() % warpSize & -count);
}

/// `total` * `part` / `parts`, where the product might overflow.
Number share(Number total, Number part, Number parts) {
  return total / parts * part + total % parts * part / parts;
}

Number seek(auto *crd, Number begin, Number end, Number target) {
  Number step = 1;
  for (; step <= end - begin && crd[begin + step - 1] < target; step *= 2)
    begin += step;
  return bisect(begin, step <= end - begin ? begin + step - 1 : end,
                [&](Number at) { return crd[at] < target; });
}

void storeValue(Array values, Number at, const void *value, Number bytes) {
  Value bits;
  __builtin_memcpy(&bits, value, bytes);
  Array{values.address, bytes}.setValue(at, bits);
}

} // namespace

extern "C" {

void halley_enter(Grid &grid) {
  if (groupOf(grid) >= grid.endGroup)
    __nvvm_exit();
}

/// Where this group's part begins or, with an `offset` of 1, ends.
Number halley_part_bound(Grid &grid, Number offset) {
  Number part = groupOf(grid) + offset;
  return grid.cuts && part > 0 && part < grid.groups
             ? grid.cuts[share(grid.cutCount, part, grid.groups)]
             : share(grid.extent, part, grid.groups);
}

/// Gives the first task, and sets the end and the step.
Number halley_tasks(Grid &grid, Number count, Number *rest) {
  rest[0] = grid.tasks ? grid.groups : count;
  rest[1] = grid.groups;
  return groupOf(grid);
}

Number halley_ordered_tasks(Grid &grid, Number count, Number *rest) {
  if (grid.groups >= count)
    return halley_tasks(grid, count, rest);
  rest[0] = share(count, groupOf(grid) + 1, grid.groups);
  rest[1] = 1;
  return share(count, groupOf(grid), grid.groups);
}

Number halley_task(Grid &grid, Number task) {
  if (grid.tasks)
    return grid.tasks[task];
  return grid.pos && grid.pos[task + 1] - grid.pos[task] > grid.longest ? -1
                                                                        : task;
}

/// Gives the lane, and sets the numbers of lanes and of rounds.
Number halley_lanes(Grid &grid, Number isAcross, Number *rest) {
  Number thread = threadInGrid();
  rest[1] = isAcross ? grid.acrossBits : grid.alongBits;
  rest[0] = 1L << (isAcross ? grid.acrossBits + grid.tileBits : grid.alongBits);
  if (!isAcross)
    return bitsOf(thread, grid.acrossBits, grid.alongBits);
  return bitsOf(thread, grid.acrossBits + grid.alongBits, grid.tileBits)
             << grid.acrossBits |
         bitsOf(thread, 0, grid.acrossBits);
}

Word halley_exchange(Grid &grid, Number isAcross, Number round, Word word,
                     Number bytes) {
  unsigned distance = 1U << (isAcross ? round : round + grid.acrossBits);
  if (!isAcross && distance >= warpSize) {
    exchanged[threadInBlock()] = word;
    __syncthreads();
    word = exchanged[threadInBlock() ^ distance];
    __syncthreads();
    return word;
  }
  unsigned mask = neighbours(grid.acrossBits + (isAcross ? 0 : grid.alongBits));
  auto shuffle = [&](unsigned half) -> Word {
    return unsigned(__nvvm_shfl_sync_bfly_i32(mask, int(half), int(distance),
                                              warpSize - 1));
  };
  Word low = shuffle(word);
  return bytes > 4 ? shuffle(word >> 32) << 32 | low : low;
}

void halley_barrier(Grid &grid) {
  if (unsigned bits = grid.acrossBits + grid.alongBits; 1 << bits > warpSize)
    __syncthreads();
  else
    __nvvm_bar_warp_sync(neighbours(bits));
}

void halley_emit(Grid &grid, Number rank, const Number *coordinates,
                 const void *value, Number bytes) {
  Number at = grid.next++;
  if (!grid.values)
    return;
  at += grid.counts.as<Number>()[threadOf(grid)];
#pragma clang loop unroll(full)
  for (Number level = 0; level < rank; ++level)
    grid.columns.as<Number>()[level * grid.columnLength + at] =
        coordinates[level];
  storeValue(grid.values, at, value, bytes);
}

/// Ends a kernel that gives a scalar.
void halley_give(Grid &grid, const void *value, Number bytes) {
  if (bitsOf(threadInGrid(), 0, grid.groupBits()) == 0)
    storeValue(grid.values, groupOf(grid), value, bytes);
}

/// Ends any other kernel.
void halley_count(Grid &grid) {
  if (grid.counts && !grid.values)
    grid.counts.as<Number>()[threadOf(grid)] = grid.next;
}

Number halley_seek32(const int *crd, Number begin, Number end, Number target) {
  return seek(crd, begin, end, target);
}
Number halley_seek64(const Number *crd, Number begin, Number end,
                     Number target) {
  return seek(crd, begin, end, target);
}
}
