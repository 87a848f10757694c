// Sends 16-byte values through each route of the runtime that only moves them.
// The language has no such type, so this calls runtime/Abi.h as generated code
// would. Each value follows from its coordinates, and its two halves differ.
#include "runtime/Host.h"
#include "runtime/host/Borrow.h"
#include "runtime/tensor/Walk.h"

#include <cstdio>

using namespace halley::runtime;
using enum LevelKind;

namespace {

using Value = std::array<HalleySlot, 2>;
constexpr Element wide{ElementKind::Integer, sizeof(Value)};
constexpr auto any = int64_t(Fold::Any);
constexpr Value fill{7, 9};
constexpr std::array<int64_t, 2> inOrder{0, 1};

Value valueAt(int64_t row, int64_t column) {
  return {HalleySlot(row + 1), ~HalleySlot(column)};
}

HalleyType matrix(LevelKind outer, LevelKind inner, std::uint8_t first = 0,
                  bool wideIndices = false) {
  return TensorType{
      wide, wideIndices, 2, {outer, inner}, {first, std::uint8_t(1 - first)}}
      .encode();
}

/// Prints how many values are those of their coordinates, how many are `other`,
/// and how many are neither.
void report(const char *name, const HalleyTensor *handle, Value other = {}) {
  const Tensor &tensor = Tensor::of(handle);
  std::array<long, 3> counts{};
  int rowLevel = tensor.type.dimensions[0];
  forEachEntry(tensor, {0, tensor.entryCount()},
               [&](const int64_t *at, int64_t position) {
                 Value value = tensor.valueWords().as<Value>()[position];
                 bool isOwn = value == valueAt(at[rowLevel], at[1 - rowLevel]);
                 ++counts[isOwn ? 0 : value == other ? 1 : 2];
               });
  std::printf("%s: %ld right, %ld filled, %ld wrong\n", name, counts[0],
              counts[1], counts[2]);
}

/// Each row has `length` of the `columns`, which is a prime.
struct Shape {
  int64_t rows, columns, length;

  /// Twice each, and out of order.
  void forEachColumn(int64_t row, auto visit) const {
    for (int64_t at = 0; at < 2 * length; ++at)
      visit((row + at % length) * 7919 % columns);
  }
};

void collect(HalleyPart *part, const HalleySlot *arguments) {
  for (int64_t row = part->begin; row < part->end; ++row)
    std::bit_cast<Shape *>(*arguments)->forEachColumn(row, [&](int64_t column) {
      halley_collect(part, std::array{row, column}.data(),
                     valueAt(row, column).data());
    });
}

void gather(HalleyPart *part, const HalleySlot *arguments) {
  for (int64_t row = part->begin; row < part->end; ++row) {
    std::bit_cast<Shape *>(*arguments)->forEachColumn(row, [&](int64_t column) {
      halley_workspace_add(part, column, valueAt(row, column).data());
    });
    halley_workspace_drain(part, &row);
  }
}

HalleyTensor *assemble(HalleyContext *context, HalleyKernel *kernel,
                       HalleyType type, Shape shape) {
  auto argument = std::bit_cast<HalleySlot>(&shape);
  HalleyLaunch launch{
      kernel, &argument, shape.rows, nullptr, double(shape.rows * shape.length),
      1};
  return halley_assemble(
      context, 0, &launch, type, std::array{shape.rows, shape.columns}.data(),
      fill.data(), kernel == gather, any, nullptr, 0, INT64_MAX, nullptr);
}

void assembleAndConvert(HalleyContext *context, const HalleySlot *,
                        HalleySlot *) {
  auto convert = [&](HalleyTensor *source, HalleyType type) {
    return halley_convert(context, 0, source, type, inOrder.data());
  };
  constexpr Shape small{300, 101, 10}, large{30'000, 100'003, 10};
  HalleyTensor *csr = assemble(context, collect, matrix(D, CU), small);
  report("collected", csr);
  report("long keys", assemble(context, collect, matrix(CU, CU, 0, true),
                               {300, (int64_t(1) << 61) - 1, 10}));
  report("dense workspace", assemble(context, gather, matrix(D, CU), small));
  report("listed workspace",
         assemble(context, gather, matrix(CU, CU), {300, 1'000'000'007, 40}));
  report("filled", assemble(context, gather, matrix(D, D), small), fill);
  report("COO", convert(csr, matrix(CN, S)));
  report("CSC", convert(csr, matrix(D, CU, 1)));
  report("wider indices", convert(csr, matrix(D, CU, 1, true)));
  HalleyTensor *dense = convert(csr, matrix(D, D));
  report("dense", dense);
  report("dense by column", convert(dense, matrix(D, D, 1)));
  report("large CSC", convert(assemble(context, collect, matrix(D, CU), large),
                              matrix(D, CU, 1)));
}

void createAndReduce(HalleyContext *context, const HalleySlot *,
                     HalleySlot *results) {
  constexpr std::array<int64_t, 2> sizes{2, 2};
  std::array values{valueAt(0, 0), valueAt(0, 1), valueAt(1, 0), valueAt(1, 1)};
  HalleyTensor *literal =
      halley_literal(context, 0, matrix(D, D), sizes.data(), values[0].data());
  report("literal", literal);
  halley_retain(context, 0, literal);
  report("copy", halley_writable(context, 0, literal));
  report("allocated",
         halley_allocate(context, 0, matrix(D, D), sizes.data(), nullptr, 0,
                         fill.data(), nullptr),
         fill);

  HalleyTensor *set = halley_empty(context, 0, matrix(CU, D), sizes.data());
  std::printf("padding of none: %d\n",
              Tensor::of(set).valueWords().as<Value>()[1] == Value());
  for (int64_t row : {1, 0})
    set = halley_set_entry(context, 0, set, std::array{row, row}.data(),
                           valueAt(row, row).data(), 0);
  report("set", set);

  TensorRef lone = borrowTensor(TensorType::decode(matrix(D, D)),
                                {.sizes = {1, 1}, .values = {&values, 1}}, {});
  report("borrowed", lone.get());
  std::printf("padding of one: %d\n",
              lone->valueWords().as<Value>()[1] == Value());

  auto store = [](HalleyPart *part, const HalleySlot *) {
    *static_cast<Value *>(part->values) = fill;
  };
  HalleyLaunch launch{store, nullptr, 100, nullptr, 1e6, 1};
  halley_reduce(context, 0, &launch, wide.encode(), any, results);
}

} // namespace

int main() {
  Value reduced{};
  for (HalleyFunction *function : {assembleAndConvert, createAndReduce})
    if (run(makeEngine(), function, {.threads = 3, .grain = 100}, nullptr,
            reduced.data()))
      return 1;
  std::printf("reduced: %d\n", reduced == fill);
}
