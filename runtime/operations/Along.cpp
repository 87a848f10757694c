// Running totals and ranks along the fibres of a tensor's last level.
#include "runtime/assembly/Records.h"
#include "runtime/context/Context.h"

#include <cmath>

using namespace halley::runtime;

namespace {

using Ranked = Record<std::uint64_t, int64_t>;

/// Orders as the values do, with every NaN last and the two zeros equal.
template <class T> std::uint64_t sortKeyOf(T value) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  if constexpr (std::is_integral_v<T>) {
    return std::uint64_t(int64_t{value}) ^ sign;
  } else {
    auto bits = std::bit_cast<std::uint64_t>(double{value} + 0.0);
    return std::isnan(value) ? ~std::uint64_t{0}
           : bits & sign     ? ~bits
                             : bits | sign;
  }
}

template <class T> void addUp(const T *values, T *totals, Range fibre) {
  // Integers wrap, which C++ promises only of unsigned ones.
  std::conditional_t<std::is_integral_v<T>, std::uint64_t, SumOf<T>> total = 0;
  for (int64_t at = fibre.begin; at < fibre.end; ++at)
    totals[at] = T(total += values[at]);
}

/// `room` holds two records for each entry.
template <class T>
void rank(const T *values, int64_t *ranks, Range fibre, bool descends,
          Ranked *room) {
  std::span records(room, fibre.size());
  for (int64_t at = fibre.begin; at < fibre.end; ++at)
    records[at - fibre.begin] = {
        descends ? ~sortKeyOf(values[at]) : sortKeyOf(values[at]), at};
  sortRecords(records, room + fibre.size());
  for (int64_t place = 0; place < fibre.size(); ++place)
    ranks[records[place].value] = place;
}

} // namespace

HalleyTensor *halley_along(HalleyContext *opaque, HalleySite site,
                           HalleyTensor *handle, int64_t order) {
  Context &context = Context::enter(opaque, site);
  const Tensor &source = Tensor::of(handle);
  TensorType type = source.type;
  if (order != 0)
    type.element = elementOf<int64_t>;
  TensorRef result = Tensor::make(type, source.sizes);
  result->shareLevels(source, type.rank);
  result->setValues(context.allocate(source.values.length, type.element.bytes));

  Level last = source.level(type.rank - 1);
  int64_t fibres =
      source.values.length == 0 ? 0 : source.parentCount(type.rank - 1);
  // Sorting an entry takes about as long as this many innermost iterations.
  constexpr double sortWork = 16;
  double workEach = 1 + (order == 0 ? 1 : sortWork) *
                            double(source.values.length) / double(fibres + 1);
  visitElement(source.type.element, [&]<class T>() {
    const T *values = source.valueWords().as<T>();
    context.forEachRange(fibres, workEach, [&](Range parents) {
      Buffer room;
      for (int64_t parent = parents.begin; parent < parents.end; ++parent) {
        Range fibre = last.children(parent);
        if (order == 0) {
          addUp(values, result->valueWords().as<T>(), fibre);
          continue;
        }
        if (room.capacity() < 2 * fibre.size() * int64_t{sizeof(Ranked)})
          room = context.allocate(2 * fibre.size(), sizeof(Ranked));
        rank(values, result->valueWords().as<int64_t>(), fibre, order < 0,
             room.as<Ranked>());
      }
    });
  });
  return context.adopt(std::move(result));
}
