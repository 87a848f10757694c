// Moving whole arrays.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// How many items ahead a gather starts to fetch.
inline constexpr int64_t gatherAhead = 256;

/// An array this large is better written past the cache, which saves reading
/// the destination first.
inline constexpr int64_t streamedBytes = 8 << 20;

void copyWords(Words to, Words from, int64_t count, bool isStreamed = false);
void fillWords(Words to, int64_t count, Bits word);

/// These use the context's threads, so a part may not call them.
Buffer copyOf(Context &context, Words from, int64_t count);
Buffer gatherWords(Context &context, Words from, const std::int32_t *positions,
                   int64_t count);
Buffer filledBuffer(Context &context, int64_t count, int itemBytes, Bits word);

/// Counts the first `count` items of a reserved buffer as memory in use, or
/// returns a copy of them if the buffer is far too large.
Buffer fitted(Context &context, Buffer buffer, int64_t count, int itemBytes);

} // namespace halley::runtime
