#include "runtime/assembly/Largest.h"

#include <algorithm>

namespace halley::runtime {

int64_t Largest::choose(Indices crd, Words words, int64_t count) {
  if (most == 0)
    return 0;
  return visitOrdered(element, [&]<class T>() {
    T *values = words.as<T>();
    heap.resize(most);
    std::transform(values, values + most, heap.begin(), sortKeyOf<T>);
    std::ranges::make_heap(heap, std::greater());
    for (int64_t at = most; at < count; ++at)
      if (std::uint64_t key = sortKeyOf(values[at]); key > heap.front()) {
        std::ranges::pop_heap(heap, std::greater());
        heap.back() = key;
        std::ranges::push_heap(heap, std::greater());
      }

    std::uint64_t least = heap.front();
    int64_t ties = std::ranges::count(heap, least), kept = 0;
    for (int64_t at = 0; kept < most; ++at)
      if (std::uint64_t key = sortKeyOf(values[at]);
          key > least || (key == least && ties-- > 0)) {
        crd.set(kept, crd[at]);
        values[kept++] = values[at];
      }
    return kept;
  });
}

} // namespace halley::runtime
