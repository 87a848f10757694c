#include "runtime/assembly/Listing.h"

#include "runtime/context/Copy.h"
#include "runtime/memory/Pool.h"

#include <algorithm>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace halley::runtime {

Listing::Listing(Context &context, const TensorType &type,
                 int64_t expectedCount)
    : context(context) {
  entries.rank = type.rank;
  entries.crd.fill({nullptr, indexBytes(type.wideIndices)});
  entries.values.bytes = type.element.bytes;
  grow(expectedCount, 0);
}

void Listing::forEachArray(FunctionRef<void(Buffer &, Words &)> visit) {
  for (int level = 0; level < entries.rank; ++level)
    visit(crd[level], entries.crd[level]);
  visit(values, entries.values);
}

/// The pool would keep an outgrown buffer's pages for a reuse that never comes,
/// which could double the memory that a read takes.
static void discardPages(const Buffer &buffer, int64_t bytes) {
  char *begin = __builtin_align_up(buffer.as<char>(), getpagesize());
  char *end = __builtin_align_down(buffer.as<char>() + bytes, getpagesize());
  if (begin < end)
    madvise(begin, end - begin, MADV_DONTNEED);
}

void Listing::grow(int64_t wanted, int64_t needed) {
  entries.capacity = wanted;
  forEachArray([&](Buffer &buffer, Words &words) {
    Buffer larger = context.pool().tryReserve(entries.capacity, words.bytes);
    if (!larger) {
      entries.capacity = needed + needed / 4;
      larger = context.pool().reserve(entries.capacity, words.bytes);
    }
    if (buffer) {
      copyWords({larger.data(), words.bytes}, words, entries.count);
      discardPages(buffer, buffer.capacity());
    }
    buffer = std::move(larger);
    words.data = buffer.data();
  });
}

void Listing::makeRoom(int64_t count) {
  int64_t needed = entries.count + count;
  if (needed > entries.capacity)
    grow(4 * needed, needed);
  forEachArray([&](Buffer &buffer, Words &words) {
    buffer.charge(needed * words.bytes);
  });
}

void Listing::append(const EntryChunk &chunk) {
  makeRoom(chunk.count);
  overwrite(entries.count, chunk);
  entries.count += chunk.count;
}

void Listing::overwrite(int64_t position, const EntryChunk &chunk) {
  auto move = [&](Words to, Words from) {
    std::memmove(to.from(position).data, from.data, chunk.count * from.bytes);
  };
  for (int level = 0; level < entries.rank; ++level)
    move(entries.crd[level], chunk.crd[level]);
  move(entries.values, chunk.values);
}

EntryChunk Listing::slice(Range range) const {
  EntryChunk view = entries;
  view.count = view.capacity = range.size();
  for (int level = 0; level < view.rank; ++level)
    view.crd[level] = view.crd[level].from(range.begin);
  view.values = view.values.from(range.begin);
  return view;
}

void Listing::discard(int64_t end) {
  forEachArray([&](Buffer &buffer, Words &words) {
    discardPages(buffer, end * words.bytes);
  });
}

Fibres Listing::takeLeaves() && {
  int64_t count = entries.count;
  Buffer last = std::move(crd[entries.rank - 1]);
  crd = {};
  return {.crd = fitted(context, std::move(last), count, entries.crd[0].bytes),
          .values =
              fitted(context, std::move(values), count, entries.values.bytes),
          .entryCount = count};
}

} // namespace halley::runtime
