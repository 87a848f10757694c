#include "runtime/memory/Pool.h"

#include "runtime/memory/Fence.h"
#include "runtime/support/Fault.h"
#include "runtime/support/Message.h"

#include <algorithm>
#include <cstring>
#include <thread>

namespace halley::runtime {

static constexpr int64_t alignment = 64;
static constexpr int64_t clearedBytes = 2 * maxElementBytes;
static constexpr int64_t mappedBytes = wantsExactBounds ? 1 << 28 : 1 << 16;
static constexpr std::size_t maxIdleMappings = 64;
/// So little that any machine has it, and the limit need not be looked up.
static constexpr int64_t modestBytes = 32 << 20;

[[noreturn]] static void refuse(int64_t count, int64_t itemBytes,
                                const std::string &reason = "") {
  std::string size = formatBytes(double(count) * double(itemBytes));
  throw Fault{"out of memory: cannot allocate " +
              (count >= tooMany ? "more than " + size : size) + reason};
}

static int64_t bytesFor(int64_t count, int64_t itemBytes) {
  return std::max(saturatingProduct(count, itemBytes),
                  2 * std::clamp<int64_t>(itemBytes, 8, maxElementBytes));
}

//===-- Blocks ------------------------------------------------------------===//

/// Keeps its pool alive, because a result may outlive its engine.
struct Pool::Block : Buffer::Storage {
  explicit Block(Pool &pool) : pool(pool.shared_from_this()) {}
  ~Block() override {
    pool->live -= chargedBytes;
    if (isKey)
      pool->cache.forget(stamp);
  }

  void dropStamp() override {
    if (isKey.exchange(false))
      pool->cache.forget(stamp);
    stamp = 0;
  }

  void charge(int64_t bytes) override {
    if (bytes <= chargedBytes)
      return;
    pool->addLive(bytes - chargedBytes);
    chargedBytes = bytes;
  }

  void fenceAt(int64_t bytes) override { fence.place(data, bytes, capacity); }

  std::shared_ptr<Pool> pool;
  [[no_unique_address]] Fence fence;
  int64_t chargedBytes = 0;
  /// Straight from the system, so zero already, and better left untouched.
  bool isFresh = false;
};

/// Its data follows it, so that one call to the heap serves both.
struct Pool::HeapBlock final : Block {
  struct Trailing {
    int64_t bytes;
  };

  static void *operator new(std::size_t size, Trailing trailing) {
    return ::operator new(size +
                          (wantsExactBounds ? 0 : trailing.bytes + alignment));
  }
  // NOLINTNEXTLINE(misc-new-delete-overloads): pairs with the one above.
  static void operator delete(void *block) { ::operator delete(block); }

  HeapBlock(Pool &pool, int64_t bytes) : Block(pool) {
    void *end = reinterpret_cast<char *>(this) + sizeof(HeapBlock);
    data = wantsExactBounds ? ::operator new(bytes, std::align_val_t(alignment),
                                             std::nothrow)
                            : __builtin_align_up(end, alignment);
    capacity = bytes;
  }

  ~HeapBlock() override {
    if (wantsExactBounds)
      ::operator delete(data, std::align_val_t(alignment));
  }
};

struct Pool::MappedBlock : Block {
  MappedBlock(Pool &pool, int64_t bytes)
      : Block(pool), mapping(pool.takeIdle(bytes)) {
    if (!mapping.data)
      mapAnew(bytes + Fence::width);
    data = mapping.data;
    capacity = wantsExactBounds ? bytes : mapping.bytes;
    if (data)
      fence.place(data, bytes, mapping.bytes);
  }

  ~MappedBlock() override {
    fence.lift();
    mapping.residentBytes = std::max(mapping.residentBytes, chargedBytes);
    if (mapping.data)
      pool->keepIdle(mapping);
  }

  bool openMargins(int64_t before, int64_t after) override {
    return std::max(before, after) <= mapping.margin && mapping.openMargins();
  }

  /// Unmaps idle memory first, so that the process stays near its peak need.
  void mapAnew(int64_t bytes) {
    int64_t peak = pool->peak, live = pool->live + bytes;
    pool->trimIdle(std::max(peak, live) * 3 / 2 - live + modestBytes);
    isFresh = true;
    constexpr int64_t widestMargin = int64_t(1) << 36;
    mapping = Mapping::make(
        bytes,
        std::min(saturatingProduct(bytes, pool->marginFactor), widestMargin));
    if (!mapping.data) {
      pool->cache.clear();
      pool->trimIdle(-1);
      mapping = Mapping::make(bytes);
    }
  }

  Mapping mapping;
};

//===-- Requests ----------------------------------------------------------===//

Pool::Pool() { idle.reserve(maxIdleMappings); }

Pool::~Pool() { trimIdle(-1); }

/// Blocks are uneven, so a margin is twice what equal ones would need.
void Pool::leaveMargins(int ranks) {
  if (!wantsExactBounds && addressSpaceLimit() == tooMany)
    marginFactor = 2 * int64_t(ranks - 1);
}

Buffer Pool::provide(int64_t bytes, bool isZeroed) {
  Block *block = nullptr;
  if (bytes < mappedBytes)
    block = new (HeapBlock::Trailing{bytes}) HeapBlock(*this, bytes);
  else
    block = new MappedBlock(*this, bytes);
  Buffer buffer(block);
  if (!block->data)
    return {};
  if (!block->isFresh)
    std::memset(block->data, 0,
                isZeroed ? bytes : std::min(bytes, clearedBytes));
  return buffer;
}

Buffer Pool::allocate(int64_t count, int64_t itemBytes, bool isZeroed) {
  int64_t bytes = bytesFor(count, itemBytes);
  if (bytes == tooMany)
    refuse(count, itemBytes);
  if (bytes > modestBytes)
    checkRoomFor(bytes);
  Buffer buffer = provide(bytes, isZeroed);
  if (!buffer)
    refuse(count, itemBytes);
  buffer.charge(bytes);
  return buffer;
}

Buffer Pool::tryReserve(int64_t count, int64_t itemBytes) {
  return provide(bytesFor(count, itemBytes), false);
}

Buffer Pool::reserve(int64_t count, int64_t itemBytes) {
  Buffer buffer = tryReserve(count, itemBytes);
  if (!buffer)
    refuse(count, itemBytes);
  return buffer;
}

//===-- Accounts ----------------------------------------------------------===//

int64_t Pool::limit() {
  if (knownLimit == 0)
    knownLimit = systemMemoryLimit();
  return knownLimit;
}

/// The system grants more than it has and kills whoever then uses it, so the
/// refusal has to come from here.
void Pool::checkRoomFor(int64_t bytes) {
  if (live + bytes > limit())
    cache.clear();
  int64_t inUse = live;
  int64_t spare = limit() - inUse - bytes;
  if (spare < 0)
    refuse(bytes, 1,
           ", with " + formatBytes(inUse) + " in use and a limit of " +
               formatBytes(limit()));
  if (spare < limit() / 4)
    trimIdle(spare / 2);
  if (inUse + bytes > vetted)
    checkMachineHas(bytes);
}

/// Other programs hold memory too. Asking is slow, so one answer covers a
/// stretch of growth.
void Pool::checkMachineHas(int64_t bytes) {
  int64_t stretch = limit() / 64 / machineSharers;
  if (availableMemory() / machineSharers < bytes + stretch) {
    cache.clear();
    trimIdle(-1);
    if (int64_t available = availableMemory() / machineSharers;
        available < bytes + stretch)
      refuse(bytes, 1,
             ", with " + formatBytes(live) + " in use and only " +
                 formatBytes(available) + " free" +
                 (machineSharers > 1 ? " for each rank on this machine" : ""));
  }
  vetted = live + bytes + stretch / 2;
}

void Pool::addLive(int64_t bytes) {
  if (live + bytes > modestBytes)
    checkRoomFor(bytes);
  allocated += bytes;
  int64_t now = live += bytes, highest = peak;
  while (now > highest && !peak.compare_exchange_weak(highest, now)) {
  }
}

//===-- Idle mappings -----------------------------------------------------===//

/// Gives up rather than waits: after a fork, the holder may no longer exist.
/// Doing without the idle mappings is only slower.
std::unique_lock<std::mutex> Pool::tryLockIdle() {
  std::unique_lock lock(idleMutex, std::try_to_lock);
  for (int attempt = 0; !lock && attempt < 64; ++attempt) {
    std::this_thread::yield();
    (void)lock.try_lock();
  }
  return lock;
}

Mapping Pool::takeIdle(int64_t bytes) {
  auto lock = tryLockIdle();
  if (!lock)
    return {};
  auto best = idle.end();
  for (auto at = idle.begin(); at != idle.end(); ++at) {
    bool fits = at->bytes >= bytes && at->bytes / 4 <= bytes &&
                at->residentBytes / 2 <= bytes;
    // On a tie the newest wins, as it is the likeliest to be in the cache.
    if (fits && (best == idle.end() || at->bytes <= best->bytes))
      best = at;
  }
  if (best == idle.end())
    return {};
  Mapping mapping = *best;
  idle.erase(best);
  return mapping;
}

/// Others may take that memory, so the system must be asked for it again.
void Pool::giveBack(Mapping mapping) {
  mapping.unmap();
  vetted -= mapping.residentBytes;
}

void Pool::keepIdle(Mapping mapping) {
  if (auto lock = tryLockIdle(); lock && !wantsExactBounds) {
    if (idle.size() == maxIdleMappings) {
      giveBack(idle.front());
      idle.erase(idle.begin());
    }
    idle.push_back(mapping);
  } else {
    giveBack(mapping);
  }
  if (knownLimit != 0)
    trimIdle(knownLimit / 8);
}

/// Keeps the newest mappings, up to `residentBytes` in all.
void Pool::trimIdle(int64_t residentBytes) {
  auto lock = tryLockIdle();
  if (!lock)
    return;
  auto kept = idle.end();
  while (kept != idle.begin() && (residentBytes -= kept[-1].residentBytes) >= 0)
    --kept;
  std::for_each(idle.begin(), kept, [&](Mapping old) { giveBack(old); });
  idle.erase(idle.begin(), kept);
}

} // namespace halley::runtime
