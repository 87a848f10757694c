#pragma once

#include "runtime/Host.h"
#include "runtime/support/Fault.h"
#include "runtime/support/FunctionRef.h"
#include "runtime/tensor/Tensor.h"

#include <map>
#include <set>

/// The ABI's opaque name for a Context.
struct HalleyContext {};

namespace halley::runtime {

class Blas;
struct DenseWorkspace;
class Group;
class Memo;
class Pool;
class Statistics;

/// One run of one function. A part, which may be on any thread, may read the
/// options, allocate and throw a Fault; the rest is for the run's own thread.
class Context : public HalleyContext {
public:
  Context(Engine &engine, const RunOptions &options);
  ~Context();

  /// Every ABI function starts here, so that a fault knows its site.
  static Context &enter(HalleyContext *opaque, HalleySite site) {
    auto &context = *static_cast<Context *>(opaque);
    context.site = site;
    return context;
  }

  //===-- Memory ----------------------------------------------------------===//

  /// Uninitialised, and aligned to 64 bytes. Faults if memory would run out.
  Buffer allocate(int64_t count, int64_t itemBytes) const;
  Buffer allocateZeros(int64_t count, int64_t itemBytes) const;
  Pool &pool() const;
  Blas &blas() const;
  Memo &orders() const;
  /// Lasts as long as the run, as the key of what depends on no other buffer.
  const Buffer &lifetime() {
    if (!lifetimeBuffer)
      lifetimeBuffer = allocate(0, 1);
    return lifetimeBuffer;
  }
  /// Whether results' patterns may be remembered.
  bool reuses();
  /// Adds a line to what the statistics say of the current statement.
  void note(std::string_view text) const;

  //===-- References ------------------------------------------------------===//

  /// Hands a reference to generated code, and lists it in case of a fault.
  HalleyTensor *adopt(TensorRef tensor);
  /// Takes one back.
  TensorRef reclaim(HalleyTensor *tensor);
  /// Whether this run holds the only reference to `tensor`.
  bool holdsAlone(const Tensor &tensor) const;
  /// And to its values, which the host is then about to write.
  bool mayOverwrite(const Tensor &tensor) const {
    return holdsAlone(tensor) && tensor.valuesBuffer().isWritable();
  }
  std::span<const TensorRef> heldTensors() const { return references; }
  /// Removes every listed reference.
  std::vector<TensorRef> takeReferences() { return std::move(references); }

  //===-- Threads ---------------------------------------------------------===//

  /// How many threads `work` innermost iterations can keep busy.
  int threadsFor(double work) const;
  /// How many parts to cut that work into: several a thread, to even out their
  /// loads, and never more than `items` nor less than 1.
  int64_t partsFor(double work, int64_t items) const;

  /// Calls body(part, thread) for each part, starting them in order. No two
  /// calls at once have the same `thread`, which is below `threads`. Rethrows
  /// what the first part to fail threw.
  void forEachPart(int64_t parts, FunctionRef<void(int64_t, int)> body);
  /// Calls `body` on ranges that tile [0, count), where each item costs about
  /// `itemWork` innermost iterations.
  void forEachRange(int64_t count, double itemWork,
                    FunctionRef<void(Range)> body);

  //===-- Output ----------------------------------------------------------===//

  /// Only that one prints and warns.
  bool isFirstRank() const { return rank == 0; }
  /// To standard output, through its buffer. Both fault on failure.
  void write(std::string_view text);
  void flush();
  /// To standard error, with the current site.
  void warn(std::string_view message);

  const RunOptions &options;
  const int threads;
  const int64_t grain;
  HalleySite site = 0;
  /// Null unless the program runs on ranks.
  Group *group = nullptr;
  int rank = 0;
  int64_t randomKeysDrawn = 0;
  double nextPollTime = 0;
  /// Waits for whatever the run has asked of a GPU.
  void (*awaitDevice)() = [] {};
  /// By path, as the program spells it.
  std::map<std::string, int64_t> writeCounts;
  /// The device and inode of each pipe that has been read.
  std::set<std::pair<uint64_t, uint64_t>> drainedPipes;
  /// Of all the dense workspaces, which it must outlive.
  std::atomic<int64_t> workspaceBytes = 0;
  /// By thread, from the first launch that assembles a result.
  std::vector<std::shared_ptr<DenseWorkspace>> workspaces;

  std::set<HalleySite> warnedSites;
  /// See halley_list.
  std::vector<Buffer> lists;
  /// See halley_save.
  struct Saved {
    std::vector<TensorRef> tensors;
    Buffer numbers;
    int64_t count = 0;
  } saved;
  /// See `lifetime`.
  Buffer lifetimeBuffer;
  /// Null unless they are to be printed.
  const std::unique_ptr<Statistics> statistics;

private:
  Engine &engine;
  std::vector<TensorRef> references;
  std::optional<bool> isReuseOn;
};

} // namespace halley::runtime
