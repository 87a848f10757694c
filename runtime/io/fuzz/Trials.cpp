#include "runtime/io/fuzz/Trials.h"

#include "runtime/context/Context.h"
#include "runtime/io/Descriptor.h"
#include "runtime/io/Text.h"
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
  bool isTable = false;
  /// The entries that were read, or the fault.
  std::string outcome;
  bool isSmall = false;
};

TensorType makeType(int rank, LevelKind kind, std::uint8_t bits) {
  TensorType type{.element = elementTypes[bits % elementTypes.size()].element,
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
  HalleyType type = trial.type.encode();
  const char *path = trial.path.c_str();
  Tensor &tensor =
      Tensor::of(trial.isTable ? halley_read_table(context, 0, type, path, 0)
                               : halley_read(context, 0, type, path, 0,
                                             trial.triangle, unknown.data()));
  forEachEntry(tensor, {0, tensor.entryCount()},
               [&](const int64_t *coordinates, int64_t position) {
                 trial.outcome +=
                     join({coordinates, coordinates + tensor.rank()}, " ");
                 appendValue(trial.outcome += '=', tensor, position, 17);
                 trial.outcome += '\n';
               });
  trial.isSmall = std::ranges::max(tensor.sizes) <= (tensor.rank() < 4 ? 8 : 2);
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

void halley::runtime::tryReading(std::string_view input) {
  constexpr std::size_t choiceBytes = 2;
  if (input.size() < choiceBytes)
    return;
  std::string_view text = input.substr(0, input.size() - choiceBytes);
  std::uint8_t shape = input[text.size()], storage = input.back();
  Descriptor file(memfd_create("input", 0));
  if (write(file.get(), text.data(), text.size()) != std::ssize(text))
    std::abort();

  constexpr int ranks[] = {2, 1, 2, 3, 2, 4, 2, maxRank};
  int rank = ranks[shape % 8];
  Trial trial{.path = "/proc/self/fd/" + std::to_string(file.get()),
              .type = makeType(rank, LevelKind::CU, storage),
              .triangle = rank == 2 ? 1 + shape / 8 % 5 : 1};
  if (rank <= 2)
    compareReads({trial.path, makeType(rank, LevelKind::D, storage), 1,
                  /*isTable=*/true});
  if (compareReads(trial)) {
    trial.type = makeType(rank, LevelKind::D, storage);
    compareReads(trial);
    // As in CSR, then as in COO.
    std::fill_n(&trial.type.kinds[1], rank - 1, LevelKind::CU);
    compareReads(trial);
    trial.type = makeType(rank, LevelKind::S, storage);
    trial.type.kinds[0] = LevelKind::CN;
    if (rank > 1)
      compareReads(trial);
  }
}
