#pragma once

#include "runtime/memory/Cache.h"
#include "runtime/system/Memory.h"

#include <memory>
#include <mutex>
#include <vector>

namespace halley::runtime {

/// The source of all buffers. Small ones come from the heap. Large ones are
/// mappings, kept for reuse because faulting in fresh pages costs more than
/// most kernels do. Every buffer is aligned to 64 bytes, and starts with two
/// zeroed elements that can be read however short it is.
class Pool : public std::enable_shared_from_this<Pool> {
public:
  Pool();
  ~Pool();

  /// Faults if the memory is not there.
  Buffer allocate(int64_t count, int64_t itemBytes, bool isZeroed);

  /// Address space, for an array whose length is only guessed at. It counts as
  /// memory in use only as far as Buffer::charge says.
  Buffer reserve(int64_t count, int64_t itemBytes);
  /// Null where `reserve` would fault.
  Buffer tryReserve(int64_t count, int64_t itemBytes);

  /// Sets aside address space around each new large buffer, for `ranks` times
  /// its size. A block of a tensor can then be widened where it lies.
  void leaveMargins(int ranks);

  /// Ranks allocate at the same moments, so each may take only its part of what
  /// their machine has free.
  void shareMachine(int ranks) { machineSharers = ranks; }

  int64_t liveBytes() const { return live; }
  int64_t peakBytes() const { return peak; }
  /// The sum of all that was ever charged.
  int64_t allocatedBytes() const { return allocated; }

  /// How much the cache may hold.
  int64_t cacheBudget() { return limit() / 8; }
  /// It is cleared before any request is refused.
  Cache cache;

private:
  struct Block;
  struct HeapBlock;
  struct MappedBlock;

  Buffer provide(int64_t bytes, bool isZeroed);
  int64_t limit();
  void checkRoomFor(int64_t bytes);
  void checkMachineHas(int64_t bytes);
  void addLive(int64_t bytes);

  std::unique_lock<std::mutex> tryLockIdle();
  Mapping takeIdle(int64_t bytes);
  void giveBack(Mapping mapping);
  void keepIdle(Mapping mapping);
  void trimIdle(int64_t residentBytes);

  std::atomic<int64_t> live = 0, peak = 0, allocated = 0, knownLimit = 0;
  /// The machine was seen to have room for this many live bytes.
  std::atomic<int64_t> vetted = 0;
  int64_t marginFactor = 0, machineSharers = 1;
  std::mutex idleMutex;
  /// Oldest first.
  std::vector<Mapping> idle;
};

} // namespace halley::runtime
