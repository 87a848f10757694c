// A libFuzzer target for the Matrix Market and FROSTT readers. Besides not
// crashing, a read must come out the same in one block on one thread as in many
// blocks on several. An input's last two bytes choose the tensor.

#include "runtime/host/Context.h"
#include "runtime/io/Descriptor.h"
#include "runtime/io/Names.h"
#include "runtime/io/Values.h"
#include "runtime/tensor/Walk.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <sys/mman.h>

using namespace halley::runtime;

namespace {

struct Trial {
  std::string path;
  TensorType type;
  int64_t triangle = 1;
  /// The entries that were read, or the fault.
  std::string outcome;
  bool isSmall = false;
};

TensorType makeType(int rank, LevelKind kind, std::uint8_t bits) {
  TensorType type{.element = static_cast<Element>(bits & 3),
                  .wideIndices = (bits & 4) != 0,
                  .rank = rank};
  for (int level = 0; level < rank; ++level) {
    type.kinds[level] = kind;
    type.dimensions[level] = bits & 8 ? rank - 1 - level : level;
  }
  return type;
}

void readAndList(HalleyContext *context, const HalleySlot *arguments,
                 HalleySlot *) {
  Trial &trial = *std::bit_cast<Trial *>(arguments[0]);
  Coordinates unknown;
  unknown.fill(-1);
  Tensor &tensor = Tensor::of(halley_read(context, 0, trial.type.encode(),
                                          trial.path.c_str(), 0, trial.triangle,
                                          unknown.data()));
  forEachEntry(tensor, {0, tensor.entryCount()},
               [&](const int64_t *coordinates, int64_t position) {
                 trial.outcome +=
                     join({coordinates, coordinates + tensor.rank()}, " ");
                 appendValue(trial.outcome += '=', tensor, position, 17);
                 trial.outcome += '\n';
               });
  trial.isSmall = std::ranges::max(tensor.sizes) <= 8;
  halley_release(context, 0, &tensor);
}

Trial attempt(Trial trial, const RunOptions &options) {
  static const std::shared_ptr<Engine> engine = makeEngine();
  auto argument = reinterpret_cast<HalleySlot>(&trial);
  if (auto error = run(engine, readAndList, options, &argument))
    trial.outcome = error->cause;
  return trial;
}

/// Returns whether the tensor was read, and is small enough to store densely.
bool compareReads(const Trial &trial) {
  Trial whole = attempt(trial, {.threads = 1});
  if (whole.outcome != attempt(trial, {.threads = 2, .grain = 1}).outcome)
    std::abort();
  return whole.isSmall;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data,
                                      std::size_t size) {
  if (size < 2)
    return -1;
  size -= 2;
  Descriptor file(memfd_create("input", 0));
  if (write(file.get(), data, size) != static_cast<ssize_t>(size))
    std::abort();

  constexpr int ranks[] = {2, 1, 2, 3};
  int rank = ranks[data[size] % 4];
  Trial trial{.path = "/proc/self/fd/" + std::to_string(file.get()),
              .type = makeType(rank, LevelKind::CU, data[size + 1]),
              .triangle = rank == 2 ? 1 + data[size] / 4 % 5 : 1};
  if (compareReads(trial)) {
    trial.type = makeType(rank, LevelKind::D, data[size + 1]);
    compareReads(trial);
  }
  return 0;
}
