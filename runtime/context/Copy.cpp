#include "runtime/context/Copy.h"

#include "runtime/memory/Pool.h"

#include <algorithm>
#include <cstring>

namespace halley::runtime {

/// In innermost iterations, for one item of a copy or a fill.
static constexpr double moveWork = 0.25;

static void streamBytes(char *to, const char *from, int64_t bytes) {
  using Line = char __attribute__((vector_size(64)));
  constexpr int64_t lineBytes = sizeof(Line);
  int64_t at = std::min<int64_t>(bytes, __builtin_align_up(to, lineBytes) - to);
  std::memcpy(to, from, at);
  for (; at + lineBytes <= bytes; at += lineBytes) {
    Line line;
    std::memcpy(&line, from + at, lineBytes);
    __builtin_nontemporal_store(line, reinterpret_cast<Line *>(to + at));
  }
  std::memcpy(to + at, from + at, bytes - at);
#ifdef __x86_64__
  // Such stores escape the ordering that other threads rely on.
  __builtin_ia32_sfence();
#endif
}

void copyWords(Words to, Words from, int64_t count, bool isStreamed) {
  if (count == 0)
    return;
  if (isStreamed)
    streamBytes(to.as<char>(), from.as<char>(), count * to.bytes);
  else
    std::memcpy(to.data, from.data, count * to.bytes);
}

void fillWords(Words to, int64_t count, Bits word) {
  visitWord(to.bytes, [&]<class Word>() {
    std::fill_n(to.as<Word>(), count, Word(word));
  });
}

Buffer copyOf(Context &context, Words from, int64_t count) {
  Buffer copy = context.allocate(count, from.bytes);
  Words to{copy.data(), from.bytes};
  context.forEachRange(count, moveWork, [&](Range range) {
    copyWords(to.from(range.begin), from.from(range.begin), range.size(),
              count * from.bytes >= streamedBytes);
  });
  return copy;
}

Buffer gatherWords(Context &context, Words from, const std::int32_t *positions,
                   int64_t count) {
  constexpr int64_t stripLength = 1024;
  Buffer gathered = context.allocate(count, from.bytes);
  Words to{gathered.data(), from.bytes};
  visitWord(from.bytes, [&]<class Word>() {
    context.forEachRange(count, 1, [&](Range range) {
      std::array<Word, stripLength> strip;
      for (; !range.empty();
           range.begin = std::min(range.begin + stripLength, range.end)) {
        int64_t length = std::min(stripLength, range.size());
        const Word *words = from.as<Word>();
        const std::int32_t *next = positions + range.begin,
                           *soon = range.begin + length + gatherAhead <= count
                                       ? next + gatherAhead
                                       : next;
#pragma clang loop vectorize(disable)
        for (int64_t at = 0; at < length; ++at) {
          __builtin_prefetch(words + soon[at]);
          strip[at] = words[next[at]];
        }
        copyWords(to.from(range.begin), {strip.data(), from.bytes}, length,
                  count * from.bytes >= streamedBytes);
      }
    });
  });
  return gathered;
}

Buffer filledBuffer(Context &context, int64_t count, int itemBytes, Bits word) {
  Buffer buffer = context.allocate(count, itemBytes);
  Words to{buffer.data(), itemBytes};
  context.forEachRange(count, moveWork, [&](Range range) {
    fillWords(to.from(range.begin), range.size(), word);
  });
  return buffer;
}

Buffer fitted(Context &context, Buffer buffer, int64_t count, int itemBytes) {
  int64_t bytes = count * itemBytes;
  if (wantsExactBounds || buffer.capacity() > 16 * bytes + 256)
    return copyOf(context, {buffer.data(), itemBytes}, count);
  buffer.charge(bytes);
  return buffer;
}

} // namespace halley::runtime
