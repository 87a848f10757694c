// Runs blocks one at a time, and each thread until it must wait for others.
// Both go in a shuffled order. It is stricter than a GPU: all the threads that
// a barrier or a shuffle names must reach that very instruction.
#include "integration_test/stand_in/Ptx.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <random>
#include <set>
#include <utility>

namespace halley::stand_in {
namespace {

using enum Opcode;

constexpr std::uint32_t warpSize = 32, sectorBytes = 32, touchBytes = 4;

struct Thread {
  enum State : std::uint8_t { Ready, AtWarp, AtBarrier, Done };

  std::vector<Word> slots;
  std::vector<std::uint8_t> local;
  /// How often it has run each instruction that touches memory.
  std::map<std::size_t, std::uint32_t> visits;
  std::size_t next = 0;
  State state = Ready;
  std::uint32_t number = 0;
  Word steps = 0;
};

std::vector<std::uint32_t> shuffled(std::uint32_t count) {
  static std::mt19937 random(setting("SEED", 1));
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  return numbers;
}

class Launch {
public:
  Launch(const Kernel &kernel, std::uint32_t blockSize)
      : kernel(kernel), threads(blockSize),
        warpEpochs((blockSize + warpSize - 1) / warpSize) {}

  void run(std::uint32_t blocks) {
    for (std::uint32_t number : shuffled(blocks)) {
      start(number);
      try {
        runBlock();
      } catch (Error &error) {
        const Instruction &last = lastOf(*current);
        error.message = kernel.name + ", PTX line " +
                        std::to_string(last.line) + " (" + last.text +
                        "), block " + std::to_string(block) + ", thread " +
                        std::to_string(current->number) + ": " + error.message;
        throw;
      }
      for (const Thread &thread : threads) {
        steps += thread.steps;
        mostSteps = std::max(mostSteps, thread.steps);
      }
      sectorCount += std::exchange(sectors, {}).size();
    }
    if (counts)
      std::fprintf(stderr,
                   "stand-in: %s: %zu threads, %lu instructions, at most %lu "
                   "each, %lu sectors\n",
                   kernel.name.c_str(), blocks * threads.size(), steps,
                   mostSteps, sectorCount);
  }

private:
  const Instruction &lastOf(const Thread &thread) const {
    return kernel.code[thread.next - 1];
  }

  void start(std::uint32_t number) {
    block = number;
    regionAt(baseOf(Shared), 0) = Region(kernel.sharedBytes);
    for (std::uint32_t at = 0; Thread &thread : threads) {
      thread = {.slots = std::move(thread.slots),
                .local = std::vector<std::uint8_t>(kernel.localBytes, 0xFF),
                .number = at++};
      thread.slots = kernel.slots;
      thread.slots[ThreadInBlock] = thread.number;
      thread.slots[BlockSize] = threads.size();
      thread.slots[BlockInGrid] = block;
    }
  }

  void runBlock() {
    std::vector<std::uint32_t> order = shuffled(threads.size());
    for (;;) {
      for (std::uint32_t number : order)
        if (current = &threads[number]; current->state == Thread::Ready)
          runThread(*current);
      bool hasMoved = false;
      for (Thread &thread : threads)
        if (current = &thread; current->state == Thread::AtWarp)
          hasMoved |= exchange(thread);
      if (!hasMoved && !passBarrier())
        return;
    }
  }

  /// False if all are done.
  bool passBarrier() {
    auto waiting = std::ranges::find_if(threads, [](const Thread &thread) {
      return thread.state != Thread::Done;
    });
    if (waiting == threads.end())
      return false;
    current = &*waiting;
    for (Thread &thread : threads)
      if (std::exchange(thread.state, Thread::Ready) != Thread::AtBarrier ||
          thread.next != current->next)
        throw Error{"some threads never reach this barrier or shuffle",
                    cuda::LaunchFailed};
    ++blockEpoch;
    return true;
  }

  void runThread(Thread &thread) {
    Word *slots = thread.slots.data();
    while (thread.state == Thread::Ready) {
      const Instruction &now = kernel.code[thread.next++];
      ++thread.steps;
      if (now.guard >= 0 && bool(slots[now.guard] & 1) == now.isNegated)
        continue;
      switch (now.opcode) {
        // clang-format off
      case Bra: thread.next = now.offset; break;
      case Ret: case Exit: thread.state = Thread::Done; break;
      case Trap: throw Error{"a trap", cuda::LaunchFailed};
      case Bar: thread.state = now.has(Modifier::Warp) ? Thread::AtWarp : Thread::AtBarrier; break;
      case Shfl: case Match: thread.state = Thread::AtWarp; break;
      case Ld: case St: case Atom: move(thread, now); break;
        // clang-format on
      default:
        if (now.unpacks)
          unpack(now, slots);
        else
          slots[now.operands[0]] = compute(now, slots);
      }
    }
  }

  static void unpack(const Instruction &instruction, Word *slots) {
    int pieces = int(instruction.operands.size()) - 1,
        bits = instruction.type.bits / pieces;
    Word whole = slots[instruction.operands.back()];
    for (int piece = 0; piece < pieces; ++piece)
      slots[instruction.operands[piece]] =
          Type{'u', bits}.extend(whole >> piece * bits);
  }

  //===-- Memory ----------------------------------------------------------===//

  void move(Thread &thread, const Instruction &instruction) {
    auto slot = [&](std::size_t place) -> Word & {
      return thread.slots[instruction.operands[place]];
    };
    std::size_t bytes = instruction.type.bits / 8,
                items = instruction.opcode == Atom
                            ? 1
                            : instruction.operands.size() - 1;
    std::uint8_t *memory =
        access(thread, instruction,
               slot(instruction.opcode == St ? 0 : items) + instruction.offset,
               bytes * items);
    for (std::size_t item = 0; item < items; ++item, memory += bytes) {
      Word old = 0;
      std::memcpy(&old, memory, bytes);
      if (instruction.opcode != Ld)
        std::memcpy(memory, &slot(instruction.opcode == St ? item + 1 : 2),
                    bytes);
      if (instruction.opcode != St)
        slot(item) = instruction.type.extend(old);
    }
  }

  std::uint8_t *access(Thread &thread, const Instruction &instruction,
                       Word address, std::size_t bytes) {
    if (address % bytes != 0)
      throw Error{"a misaligned address", cuda::MisalignedAddress};
    if (instruction.has(Modifier::Global) && address >= baseOf(0) &&
        address < baseOf(Parameters + 1))
      throw Error{"not an address in global memory"};
    Word base = instruction.has(Modifier::Shared)  ? baseOf(Shared)
                : instruction.has(Modifier::Local) ? baseOf(Local)
                : instruction.has(Modifier::Param)
                    ? baseOf(Parameters)
                    : address - offsetOf(address);
    if (base == baseOf(Local)) {
      if (offsetOf(address) + bytes > thread.local.size())
        throw Error{"out of bounds in local memory"};
      return &thread.local[offsetOf(address)];
    }
    Region &region = regionAt(base + offsetOf(address), bytes);
    if (counts && base > baseOf(Parameters))
      sectors.emplace(thread.number / warpSize, thread.next,
                      thread.visits[thread.next]++, address / sectorBytes);
    if (base != baseOf(Parameters) && instruction.opcode != Atom)
      checkRaces(thread, region, offsetOf(address), bytes,
                 instruction.opcode == St);
    return &region.bytes[offsetOf(address)];
  }

  void checkRaces(const Thread &thread, Region &region, std::size_t offset,
                  std::size_t bytes, bool isWrite) {
    region.writes.resize(region.bytes.size() / touchBytes);
    region.reads.resize(region.writes.size());
    std::uint32_t size = threads.size(), warp = thread.number / warpSize;
    Touch now{serial, block * size + thread.number, blockEpoch,
              warpEpochs[warp]};
    auto races = [&](Touch other) {
      return other.launch == serial && other.thread != now.thread &&
             (other.thread / size != block ||
              (other.blockEpoch == blockEpoch &&
               (other.thread % size / warpSize != warp ||
                other.warpEpoch == now.warpEpoch)));
    };
    for (std::size_t at = offset / touchBytes;
         at < (offset + bytes) / touchBytes; ++at) {
      if (races(region.writes[at]) || (isWrite && races(region.reads[at])))
        throw Error{"a data race", cuda::LaunchFailed};
      if (isWrite)
        region.writes[at] = now;
      else if (!races(region.reads[at]))
        region.reads[at] = now;
    }
  }

  //===-- Warps -----------------------------------------------------------===//

  /// False if some lane of its mask has yet to arrive.
  bool exchange(Thread &thread) {
    const Instruction &instruction = lastOf(thread);
    auto maskOf = [&](const Thread &each) {
      return std::uint32_t(each.slots[instruction.operands.back()]);
    };
    std::uint32_t mask = maskOf(thread),
                  first = thread.number / warpSize * warpSize;
    if (!(mask >> thread.number % warpSize & 1))
      throw Error{"a lane is outside its own mask", cuda::LaunchFailed};
    std::array<Word, warpSize> given{};
    for (std::uint32_t rest = mask; rest; rest &= rest - 1) {
      std::uint32_t lane = std::countr_zero(rest);
      const Thread *other =
          first + lane < threads.size() ? &threads[first + lane] : nullptr;
      if (!other || other->state != Thread::AtWarp ||
          other->next != thread.next || maskOf(*other) != mask)
        return false;
      if (instruction.opcode != Bar)
        given[lane] =
            instruction.type.extend(other->slots[instruction.operands[1]]);
    }
    for (std::uint32_t rest = mask; rest; rest &= rest - 1) {
      int lane = std::countr_zero(rest);
      Thread &each = threads[first + lane];
      each.state = Thread::Ready;
      if (instruction.opcode != Bar)
        each.slots[instruction.operands[0]] =
            received(instruction, each, lane, mask, given);
    }
    warpEpochs[first / warpSize] += instruction.opcode == Bar;
    return true;
  }

  static Word received(const Instruction &instruction, const Thread &thread,
                       int lane, std::uint32_t mask,
                       const std::array<Word, warpSize> &given) {
    if (instruction.opcode == Match) {
      Word same = 0;
      for (std::uint32_t other = 0; other < warpSize; ++other)
        same |= Word{given[other] == given[lane]} << other;
      return same & mask;
    }
    int distance = int(thread.slots[instruction.operands[2]] & 31),
        limit = int(std::uint32_t(thread.slots[instruction.operands[3]]));
    if (limit > 31)
      throw Error{"a shuffle in segments is not supported", cuda::LaunchFailed};
    int from =
        instruction.has(Modifier::Up) ? lane - distance : lane ^ distance;
    if (instruction.has(Modifier::Up) ? from < limit : from > limit)
      return given[lane];
    if (!(mask >> from & 1))
      throw Error{"a shuffle reads a lane outside its mask",
                  cuda::LaunchFailed};
    return given[from];
  }

  static inline std::uint32_t launches = 0;
  const Kernel &kernel;
  const std::uint32_t serial = ++launches;
  std::vector<Thread> threads;
  Thread *current = nullptr;
  std::uint32_t block = 0, blockEpoch = 0;
  std::vector<std::uint32_t> warpEpochs;

  const bool counts = setting("COUNTS", 0) != 0;
  /// A *request* is a warp's nth run of an instruction. These are the sectors
  /// that each of the block's has touched.
  std::set<std::tuple<std::uint32_t, std::size_t, std::uint32_t, Word>> sectors;
  Word steps = 0, mostSteps = 0, sectorCount = 0;
};

} // namespace

void launch(const Kernel &kernel, std::uint32_t blocks,
            std::uint32_t blockSize) {
  Launch(kernel, blockSize).run(blocks);
}

} // namespace halley::stand_in
