// Running totals, ranks and the largest entries along the fibres of a tensor's
// last level.
#include "runtime/assembly/Build.h"
#include "runtime/assembly/Largest.h"
#include "runtime/assembly/Records.h"
#include "runtime/operations/Pattern.h"
#include "runtime/tensor/Walk.h"

using namespace halley::runtime;

namespace {

using Ranked = Record<std::uint64_t, int64_t>;

template <class T> void addUp(const T *values, T *totals, Range fibre) {
  Wrapping<SumOf<T>> total = 0;
  for (int64_t at = fibre.begin; at < fibre.end; ++at)
    totals[at] = T(total += values[at]);
}

/// `room` holds two records for each entry.
template <class T>
void rank(const T *values, int64_t *ranks, Range fibre, Ranked *room) {
  std::span records(room, fibre.size());
  for (int64_t at = fibre.begin; at < fibre.end; ++at)
    records[at - fibre.begin] = {sortKeyOf(values[at]), at};
  sortRecords(records, room + fibre.size());
  for (int64_t place = 0; place < fibre.size(); ++place)
    ranks[records[place].value] = place;
}

int64_t fibreCount(const Tensor &tensor) {
  return tensor.values.length == 0 ? 0 : tensor.parentCount(tensor.rank() - 1);
}

/// Shares out the parents of the last level. An entry takes about as long as
/// `work` innermost iterations.
void forEachParents(Context &context, const Tensor &source, double work,
                    FunctionRef<void(Range)> body) {
  int64_t fibres = fibreCount(source);
  context.forEachRange(
      fibres, 1 + work * double(source.values.length) / double(fibres + 1),
      body);
}

} // namespace

HalleyTensor *halley_cumsum(HalleyContext *opaque, HalleySite site,
                            HalleyTensor *handle) {
  Context &context = Context::enter(opaque, site);
  const Tensor &source = Tensor::of(handle);
  TensorRef result = withPatternOf(context, source, source.type.element);
  Level last = source.level(source.rank() - 1);
  visitElement(source.type.element, [&]<class T>() {
    forEachParents(context, source, 1, [&](Range parents) {
      for (int64_t parent = parents.begin; parent < parents.end; ++parent)
        addUp(source.valueWords().as<T>(), result->valueWords().as<T>(),
              last.children(parent));
    });
  });
  return context.adopt(std::move(result));
}

HalleyTensor *halley_rank(HalleyContext *opaque, HalleySite site,
                          HalleyTensor *handle) {
  constexpr double sortWork = 16;
  Context &context = Context::enter(opaque, site);
  const Tensor &source = Tensor::of(handle);
  TensorRef result = withPatternOf(context, source, elementOf<int64_t>);
  Level last = source.level(source.rank() - 1);
  visitOrdered(source.type.element, [&]<class T>() {
    forEachParents(context, source, sortWork, [&](Range parents) {
      Buffer room;
      for (int64_t parent = parents.begin; parent < parents.end; ++parent) {
        Range fibre = last.children(parent);
        if (room.capacity() < 2 * fibre.size() * int64_t{sizeof(Ranked)})
          room = context.allocate(2 * fibre.size(), sizeof(Ranked));
        rank(source.valueWords().as<T>(), result->valueWords().as<int64_t>(),
             fibre, room.as<Ranked>());
      }
    });
  });
  return context.adopt(std::move(result));
}

HalleyTensor *halley_top(HalleyContext *opaque, HalleySite site,
                         HalleyTensor *handle, int64_t count) {
  Context &context = Context::enter(opaque, site);
  const Tensor &source = Tensor::of(handle);
  TensorType type = source.type;
  type.kinds[type.rank - 1] = LevelKind::CU;
  Level last = source.level(type.rank - 1);
  checkIndexWidth(type, last.size, "a size");

  int64_t fibres = fibreCount(source);
  int64_t parts = context.partsFor(double(source.values.length), fibres);
  auto produce = [&](int64_t part, int, FibreWriter &writer) {
    Range parents = evenShare(fibres, part, parts);
    Largest largest(type.element, count);
    forEachFibre(source,
                 {last.firstChild(parents.begin), last.firstChild(parents.end)},
                 [&](const int64_t *prefix, int64_t parent, Range fibre) {
                   writer.copy(source, parent, fibre);
                   writer.close(prefix, largest.keep(writer, fibre.size()));
                 });
  };
  return context.adopt(buildFromFibres(
      context, {type, source.sizes},
      fibres == 0 ? Fibres() : joinFibres(context, type, parts, 0, produce)));
}
