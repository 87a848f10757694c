// What generated code sees of the runtime.
//
// A fault is a C++ exception. It unwinds through generated code, which owns
// nothing that the context does not list, to whoever started the program.
//
// A returned tensor is a new reference. An argument is borrowed unless it is
// said to be consumed.
#pragma once

#include "runtime/TypeCode.h"

#include <atomic>

#include <cstdint>

namespace halley::runtime {
/// How many HalleySlots a value of this size takes.
constexpr int slotCount(int bytes) { return (bytes + 7) / 8; }
/// The same for an argument or a result, which is a scalar if its rank is 0.
constexpr int slotCount(const TensorType &type) {
  return type.rank == 0 ? slotCount(type.element.bytes) : 1;
}

/// How a kernel finds the values of a result whose pattern is known. A *tape*
/// has a row for each of the kernel's writes, with the positions and
/// coordinates that its value is computed from.
enum class Refill : std::int64_t {
  /// By assembling the result again.
  None,
  /// In the dense workspace, with no marks.
  Workspace,
  /// From a tape with one row for each entry, in order.
  Appended,
  /// From a tape that is sorted by entry. A row has 1, 2 or 4 numbers.
  Sorted
};

/// What a call of a kernel is to do.
enum class Phase : std::int64_t {
  /// What its statement says.
  Usual,
  /// The same for Refill::Workspace, with halley_workspace_refill.
  Refill,
  /// Calls halley_record in place of each write.
  Record,
  /// Stores to `values` what the tape's rows from `begin` to `end` give.
  Replay
};
} // namespace halley::runtime

extern "C" {

struct HalleyContext;

/// A place in the source: line << 32 | column, both from 1.
using HalleySite = std::int64_t;

/// An encoded halley::runtime::TensorType.
using HalleyType = std::uint64_t;

/// Holds a pointer or a scalar, from its first byte. A scalar that is larger
/// takes consecutive slots, so the calls below take a value by its address.
using HalleySlot = std::uint64_t;

/// `length` counts the elements in use. The first two can always be read,
/// because a kernel loads from position 0 in place of an absent entry.
struct HalleyArray {
  void *data;
  std::int64_t length;
};

/// What generated code reads of a tensor. The pos array of a loose
/// level holds a (begin, end) pair per parent.
struct HalleyTensor {
  std::int64_t sizes[halley::runtime::maxRank]; // by dimension
  HalleyArray pos[halley::runtime::maxRank];    // by level
  HalleyArray crd[halley::runtime::maxRank];    // by level
  HalleyArray values;
  /// How many references there are to the tensor, and to its values. Whoever
  /// holds the only one of each may store to those.
  const std::atomic<std::int64_t> *tensorReferences, *valueReferences;
  /// A lazy append leaves a pos array out of date beneath the first level's
  /// coordinates from this one on.
  std::int64_t firstUnsettled = INT64_MAX;
};

//===-- Programs ----------------------------------------------------------===//

/// A compiled `def`. It borrows its arguments; the caller owns its results.
using HalleyFunction = void(HalleyContext *, const HalleySlot *arguments,
                            HalleySlot *results);

/// Runs `function` as a whole process would, with inputs and the thread count
/// from the environment. Reports a fault on standard error and returns 1.
int halley_main(HalleyFunction *function, const char *sourceName,
                const char *sourceText, std::int64_t seed,
                std::int64_t precision);

/// Messages are formats: `{2}` stands for the third value in `arguments`, whose
/// encoded Element is `types[2]`, and `{{` for a brace. In a fault's message,
/// each line after the first is a note, `LINE:COLUMN:text`.
[[noreturn]] void halley_fail(HalleyContext *, HalleySite, const char *format,
                              const char *types, const HalleySlot *arguments);

/// Charges time and allocated bytes to this statement until the next call.
void halley_enter_statement(HalleyContext *, HalleySite);

/// Adds a line to what the statistics say of this statement.
void halley_note(HalleyContext *, HalleySite, const char *text);

/// Warns, once for each site, if visiting so many points will take seconds, and
/// they are vastly more than the entries.
void halley_weigh(HalleyContext *, HalleySite, double points, double entries,
                  const char *cause);

/// Faults if the host has asked the program to stop. Called once per iteration
/// of each source loop, so it must be cheap.
void halley_poll(HalleyContext *, HalleySite);

/// Seconds on a monotonic clock, once the GPU or all ranks have done their
/// work.
double halley_time(HalleyContext *, HalleySite);

/// A well-mixed key that depends only on the seed and the number of calls.
std::int64_t halley_random_key(HalleyContext *, HalleySite);

//===-- Tensors -----------------------------------------------------------===//

void halley_retain(HalleyContext *, HalleySite, HalleyTensor *);
void halley_release(HalleyContext *, HalleySite, HalleyTensor *);

// Two stacks, of tensors and of numbers, for a gradient's backward pass. A
// restored number lies in its slot until the next one is saved.
void halley_save(HalleyContext *, HalleySite, HalleyTensor *);
HalleyTensor *halley_restore(HalleyContext *, HalleySite);
void halley_save_number(HalleyContext *, HalleySite, const HalleySlot *);
const HalleySlot *halley_restore_number(HalleyContext *, HalleySite);

/// No entries, or zeros if every level is dense.
HalleyTensor *halley_empty(HalleyContext *, HalleySite, HalleyType,
                           const std::int64_t *sizes);

/// A dense tensor from its values in storage order, in slots.
HalleyTensor *halley_literal(HalleyContext *, HalleySite, HalleyType,
                             const std::int64_t *sizes,
                             const HalleySlot *values);

/// A result whose values a kernel will store. Its first `sharedLevels` levels
/// are `pattern`'s own arrays and the rest are dense. (With an empty dense
/// level it has no entries, and shares nothing.) The values are `fill`, or
/// uninitialised if that is null. `dying`, if not null, is a tensor with the
/// same positions that is released after the kernel: its values buffer is
/// shared with the result if nobody else can see it.
HalleyTensor *halley_allocate(HalleyContext *, HalleySite, HalleyType,
                              const std::int64_t *sizes, HalleyTensor *pattern,
                              std::int64_t sharedLevels, const HalleySlot *fill,
                              HalleyTensor *dying);

/// `tensor` itself if nobody else can see its values, and otherwise a copy of
/// them. Consumes `tensor`.
HalleyTensor *halley_writable(HalleyContext *, HalleySite,
                              HalleyTensor *tensor);

/// `source`'s entries in another format. Dimension d of the result is dimension
/// `from[d]` of the source; the element type is the same. Dense levels are
/// filled with 0. Where the order of the entries stays, whatever can stay is
/// shared: the values, the last level's crd, and leading levels of like kinds.
HalleyTensor *halley_convert(HalleyContext *, HalleySite, HalleyTensor *source,
                             HalleyType, const std::int64_t *from);

/// These three do what ta.along describes.
HalleyTensor *halley_cumsum(HalleyContext *, HalleySite, HalleyTensor *source);
HalleyTensor *halley_rank(HalleyContext *, HalleySite, HalleyTensor *source);
HalleyTensor *halley_top(HalleyContext *, HalleySite, HalleyTensor *source,
                         std::int64_t count);

/// These do what ta.factorise describes, and give results of these `types`.
using HalleyFactorise = void(HalleyContext *, HalleySite,
                             HalleyTensor *const *operands,
                             const HalleyType *types, HalleyTensor **results);
HalleyFactorise halley_solve, halley_cholesky, halley_qr, halley_eigh,
    halley_svd;

/// `source` with `distance` added to one level's coordinates, which then lie
/// below `size`. Its other arrays are shared.
HalleyTensor *halley_shift(HalleyContext *, HalleySite, HalleyTensor *source,
                           std::int64_t level, std::int64_t distance,
                           std::int64_t size);

/// Sets one entry, whose coordinates are in range. Consumes `tensor`. If
/// `isLazy`, the result may need halley_settle before anything but these three
/// calls or halley_writable looks at its pos arrays.
HalleyTensor *halley_set_entry(HalleyContext *, HalleySite,
                               HalleyTensor *tensor,
                               const std::int64_t *coordinates,
                               const HalleySlot *value, std::int64_t isLazy);

/// Likewise replaces all that lies beneath coordinates of the first `levels`
/// levels. `slice` has the tensor's type, and size 1 at those levels. Consumes
/// both.
HalleyTensor *halley_set_slice(HalleyContext *, HalleySite,
                               HalleyTensor *tensor, HalleyTensor *slice,
                               std::int64_t levels, const std::int64_t *prefix,
                               std::int64_t isLazy);

/// Brings the pos arrays up to date beneath the first level's coordinates up to
/// and including `last`, or all if that is out of range. Only for a tensor that
/// is not settled there.
void halley_settle(HalleyContext *, HalleySite, HalleyTensor *,
                   std::int64_t last);

/// The run's list number `which`, from byte `kept` on, with room for `bytes`
/// more. The bytes before those stay as they are.
void *halley_list(HalleyContext *, HalleySite, std::int64_t which,
                  std::int64_t kept, std::int64_t bytes);

/// The sum of products of two dense tensors of reals, by BLAS. `labels` has a
/// number for each dimension of `left`, then of `right`, then of the result.
/// Each number is in two or three of them, once; those not in the result are
/// summed over.
HalleyTensor *halley_contract(HalleyContext *, HalleySite, HalleyTensor *left,
                              HalleyTensor *right, HalleyType,
                              const std::int64_t *labels);

/// A sum of products of any tensors, as ta.network describes it.
struct HalleyNetwork {
  std::int64_t operandCount;
  HalleyTensor *const *operands;
  std::int64_t indexCount;
  const std::int64_t *sizes;
  /// The index of each level of each operand, and then of the result.
  const std::int64_t *indices;
  std::int64_t resultRank;
  const std::int64_t *written;
  /// The operands', each followed by a space.
  const char *names;
};

HalleyTensor *halley_network(HalleyContext *, HalleySite, const HalleyNetwork *,
                             HalleyType);

/// Whether halley_network would multiply in the written order.
std::int64_t halley_keeps_order(HalleyContext *, HalleySite,
                                const HalleyNetwork *);

/// `arrays` are dense vectors of any element type: the values, then each
/// level's pos and crd where it has them.
HalleyTensor *halley_pack(HalleyContext *, HalleySite, HalleyType,
                          const std::int64_t *sizes,
                          HalleyTensor *const *arrays);

/// The array that halley_pack takes at `which`, as a dense vector of any
/// element type.
HalleyTensor *halley_unpack(HalleyContext *, HalleySite, HalleyTensor *,
                            std::int64_t which, HalleyType);

//===-- Input and output --------------------------------------------------===//

/// Reads `path` or, if that is null, input number `input` (-1 for `read()`).
/// `triangle` is read's second argument. `sizes` serve only a file that does
/// not state its own. An unknown one is -1, or -2 - d if it must equal
/// dimension d's.
HalleyTensor *halley_read(HalleyContext *, HalleySite, HalleyType,
                          const char *path, std::int64_t input,
                          std::int64_t triangle, const std::int64_t *sizes);
/// These name their files in the same way.
HalleyTensor *halley_read_table(HalleyContext *, HalleySite, HalleyType,
                                const char *path, std::int64_t input);
void halley_write(HalleyContext *, HalleySite, HalleyTensor *, const char *path,
                  std::int64_t input);
/// How often this run has written the file that halley_read would open.
std::int64_t halley_write_count(HalleyContext *, HalleySite, const char *path,
                                std::int64_t input);
void halley_print_tensor(HalleyContext *, HalleySite, HalleyTensor *);
void halley_show(HalleyContext *, HalleySite, HalleyTensor *, const char *name);
/// Prints a format (see halley_fail) and a newline.
void halley_print_line(HalleyContext *, HalleySite, const char *format,
                       const char *types, const HalleySlot *arguments);
void halley_print_elapsed(HalleyContext *, HalleySite, double seconds);

//===-- Kernels -----------------------------------------------------------===//

/// A part is a thread's share of a launch: one call of the kernel, over the
/// coordinates [begin, end) of its outer loop.
struct HalleyPart {
  std::int64_t begin, end;
  /// Where the part's values go: its slots in halley_reduce, its accumulators
  /// in halley_accumulate, or the room that halley_reserve made.
  void *values;
  /// The room that halley_reserve made for last-level coordinates.
  void *crd;
  /// The dense workspace, null until enough adds have been made to pay for it.
  /// A kernel folds a value into workspace[c], sets bit c of `touched`, and
  /// stores the byte 1 to marks[c >> 12]. Pointers that are not null stay valid
  /// for the part. For a sum it has the type ElementTraits::sum, and so has
  /// halley_workspace_add's value.
  void *workspace;
  std::uint64_t *touched;
  std::uint8_t *marks;
  halley::runtime::Phase phase;
  const std::int32_t *tape;
};

using HalleyKernel = void(HalleyPart *, const HalleySlot *arguments);

/// Parts depend only on this, the thread count and the grain.
struct HalleyLaunch {
  HalleyKernel *kernel;
  const HalleySlot *arguments;
  /// The size of the outer loop's dimension.
  std::int64_t extent;
  /// If not null, a sparse tensor whose first level has that dimension; parts
  /// then hold equal numbers of its entries.
  const HalleyTensor *weights;
  /// About how many innermost iterations there are in all.
  double work;
  /// If 0, there is one part.
  std::int64_t isParallel;
  /// If not null, tensors from halley_defer, and then a null. The kernel runs
  /// on a strip of its part at a time, with the arrays of that strip of each
  /// tensor in place of the tensor's own.
  HalleyTensor *const *feeds;
  /// With `feeds`, a character for each slot of the arguments: `a` where an
  /// array starts.
  const char *slotKinds;
};

/// What may spare a kernel that assembles its result some of the work.
struct HalleyReuse {
  /// The sparse operands, and then a null.
  HalleyTensor *const *patterns;
  /// Whether the result has the entries of those, if they all have the same.
  /// Replay then works with each row full of the entry's own position.
  std::int64_t isEntrywise;
  /// Whether to remember the result's pattern. It and the tape follow from the
  /// operands' index arrays, and from what is next.
  std::int64_t repeats;
  /// The tensors whose values matter, and then a null.
  HalleyTensor *const *values;
  const HalleySlot *numbers;
  std::int64_t numberCount;
  halley::runtime::Refill refill;
  /// The length of a tape's row.
  std::int64_t columns;
};

/// 1 if the values are known to have all the same bits, and otherwise 0.
std::int64_t halley_is_uniform(HalleyContext *, HalleySite, HalleyTensor *);

/// For parts that store to places of their own.
void halley_launch(HalleyContext *, HalleySite, const HalleyLaunch *);

/// Folds, in order, the one value that each part stores, into `result`.
/// `element` is an encoded Element.
void halley_reduce(HalleyContext *, HalleySite, const HalleyLaunch *,
                   std::int64_t element, std::int64_t fold, HalleySlot *result);

/// For parts that fold into any of `target`'s values. The first gets those
/// values themselves, and each other one private accumulators, which are merged
/// in order. Runs as one part where that would cost more than the work.
void halley_accumulate(HalleyContext *, HalleySite, const HalleyLaunch *,
                       HalleyTensor *target, std::int64_t fold);

/// Builds a tensor from what the parts produce through the calls below. If
/// `isOrdered`, entries arrive in storage order, part after part, and once
/// each; otherwise they are sorted stably and folded. Dense levels are filled
/// with `fill`. The first `sharedLevels` levels are known to come out as
/// `pattern`'s unless the result is empty: they are shared, not written. All
/// but the `largest` entries of a fibre may be dropped.
HalleyTensor *halley_assemble(HalleyContext *, HalleySite, const HalleyLaunch *,
                              HalleyType, const std::int64_t *sizes,
                              const HalleySlot *fill, std::int64_t isOrdered,
                              std::int64_t fold, HalleyTensor *pattern,
                              std::int64_t sharedLevels, std::int64_t largest,
                              const HalleyReuse *);

/// A stand-in with no entries, for a launch's `feeds`. That launch runs this
/// one, which is ordered, and whose outer loop is over the first level. Its
/// arguments must last until then. If it repeats and has proved small, the
/// whole tensor is given instead.
HalleyTensor *halley_defer(HalleyContext *, HalleySite, const HalleyLaunch *,
                           HalleyType, const std::int64_t *sizes,
                           const HalleySlot *fill, std::int64_t fold,
                           const HalleyReuse *);

/// Points part->crd and part->values at room for `count` + 1 entries.
void halley_reserve(HalleyPart *, std::int64_t count);

/// Keeps the first `count` entries of that room, if any, as the fibre beneath
/// `prefix`: the coordinates of all levels but the last.
void halley_close_fibre(HalleyPart *, const std::int64_t *prefix,
                        std::int64_t count);

/// Folds a value into the workspace when the kernel has seen no dense one.
void halley_workspace_add(HalleyPart *, std::int64_t coordinate,
                          const HalleySlot *value);

/// Empties the workspace, in order, into the fibre beneath `prefix`.
void halley_workspace_drain(HalleyPart *, const std::int64_t *prefix);

/// Likewise, where the fibre's coordinates are known.
void halley_workspace_refill(HalleyPart *, const std::int64_t *prefix);

/// Adds a row to the tape, for a write to these coordinates.
void halley_record(HalleyPart *, const std::int64_t *coordinates,
                   const std::int64_t *row);

/// One entry, by level, in any order.
void halley_collect(HalleyPart *, const std::int64_t *coordinates,
                    const HalleySlot *value);

/// The first position in [begin, end) whose coordinate is at least `target`, or
/// `end`, in time that grows with the logarithm of the distance.
std::int64_t halley_seek32(const std::int32_t *crd, std::int64_t begin,
                           std::int64_t end, std::int64_t target);
std::int64_t halley_seek64(const std::int64_t *crd, std::int64_t begin,
                           std::int64_t end, std::int64_t target);

/// This thread's scratch table number `which`: `bytes` that are zero when the
/// launch first asks for them, and then keep what its parts store. Null if the
/// launch's work would not pay for clearing them.
void *halley_scratch_table(HalleyPart *, std::int64_t which,
                           std::int64_t bytes);

//===-- Ranks -------------------------------------------------------------===//

// These do what their namesakes in the ta dialect describe. A tensor that is
// blocked may be given only to these calls, and to halley_retain, _release,
// _save, _write and _show.

struct HalleySplit {
  std::int64_t begin, count, cut;
};

/// The rows from `begin`, and those that some tensors' crd arrays list.
struct HalleyRows {
  std::int64_t begin, count, listCount;
  HalleyTensor *const *lists;
  const std::int64_t *levels;
};

/// `tensors` is null, or ends with a null.
void halley_split(HalleyContext *, HalleySite, std::int64_t sizeCount,
                  const std::int64_t *sizes, HalleyTensor *const *tensors,
                  HalleySplit *);
HalleyTensor *halley_block(HalleyContext *, HalleySite, HalleyTensor *,
                           std::int64_t cut, std::int64_t level);
HalleyTensor *halley_own(HalleyContext *, HalleySite, HalleyTensor *,
                         std::int64_t cut);
HalleyTensor *halley_whole(HalleyContext *, HalleySite, HalleyTensor *);
HalleyTensor *halley_halo(HalleyContext *, HalleySite, HalleyTensor *,
                          const HalleyRows *);
HalleyTensor *halley_redistribute(HalleyContext *, HalleySite, HalleyTensor *,
                                  HalleyType, const std::int64_t *from);
/// `level` may be -1, and the rows null.
HalleyTensor *halley_combine(HalleyContext *, HalleySite, HalleyTensor *,
                             std::int64_t cut, HalleyType,
                             const HalleySlot *fill, std::int64_t level,
                             std::int64_t fold, const HalleyRows *);
void halley_fold_ranks(HalleyContext *, HalleySite, std::int64_t cut,
                       std::int64_t element, std::int64_t fold,
                       std::int64_t isPresent, HalleySlot *value);
std::int64_t halley_whole_size(HalleyTensor *);
std::int64_t halley_whole_nnz(HalleyContext *, HalleySite, HalleyTensor *);

//===-- The GPU -----------------------------------------------------------===//

/// The runtime fills in the driver's handles, which start null. Kernels with
/// the same `ptx` have the same `module`.
struct HalleyDeviceKernel {
  const char *ptx;
  void **module;
  const char *name;
  void *function = nullptr;
};

/// What rt.grid describes. Each of the kernel's arguments is one slot.
struct HalleyDeviceLaunch {
  enum Trait : std::uint8_t {
    SpansFibres,
    IsCut,
    IsStrided,
    IsBalanced,
    Cooperates,
    HasTiles
  };
  bool has(Trait trait) const { return (traits >> trait & 1) != 0; }

  HalleyDeviceKernel *kernel;
  const HalleySlot *arguments;
  std::int64_t argumentCount, traits, extent;
  /// If not null, it ends with a null.
  HalleyTensor *const *walked;
  std::int64_t walkedLevel, across;
  /// If not null, `along` is its level, and otherwise a size.
  const HalleyTensor *fibres;
  std::int64_t along;
};

/// The GPU's address of a level's pos or crd array, or with a `level` of -1 of
/// the values.
std::uint64_t halley_upload(HalleyContext *, HalleySite, HalleyTensor *,
                            std::int64_t level, std::int64_t isCrd);
/// Only these two calls, retain, release and those below may be given a tensor
/// that is not fetched.
void halley_fetch(HalleyContext *, HalleySite, HalleyTensor *);

/// These do on the GPU what their namesakes do on the host.
HalleyTensor *halley_device_empty(HalleyContext *, HalleySite, HalleyType,
                                  const std::int64_t *sizes);
HalleyTensor *halley_device_allocate(HalleyContext *, HalleySite, HalleyType,
                                     const std::int64_t *sizes,
                                     HalleyTensor *pattern,
                                     std::int64_t sharedLevels,
                                     const HalleySlot *fill,
                                     HalleyTensor *dying);
HalleyTensor *halley_device_writable(HalleyContext *, HalleySite,
                                     HalleyTensor *);
HalleyTensor *halley_device_convert(HalleyContext *, HalleySite,
                                    HalleyTensor *source, HalleyType,
                                    const std::int64_t *from);
HalleyTensor *halley_device_shift(HalleyContext *, HalleySite,
                                  HalleyTensor *source, std::int64_t level,
                                  std::int64_t distance, std::int64_t size);
HalleyTensor *halley_device_set_entry(HalleyContext *, HalleySite,
                                      HalleyTensor *,
                                      const std::int64_t *coordinates,
                                      const HalleySlot *value, std::int64_t);
void halley_device_launch(HalleyContext *, HalleySite,
                          const HalleyDeviceLaunch *);
void halley_device_reduce(HalleyContext *, HalleySite,
                          const HalleyDeviceLaunch *, std::int64_t element,
                          std::int64_t fold, HalleySlot *result);
void halley_device_accumulate(HalleyContext *, HalleySite,
                              const HalleyDeviceLaunch *, HalleyTensor *target,
                              std::int64_t fold);
HalleyTensor *halley_device_assemble(
    HalleyContext *, HalleySite, const HalleyDeviceLaunch *, HalleyType,
    const std::int64_t *sizes, const HalleySlot *fill, std::int64_t isOrdered,
    std::int64_t fold, HalleyTensor *pattern, std::int64_t sharedLevels);
}
