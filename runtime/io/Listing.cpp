#include "runtime/io/Listing.h"

#include <algorithm>
#include <cstring>

namespace halley::runtime {

EntryChunk &Listing::makeRoom(int64_t count) {
  constexpr int64_t largestChunk = 1 << 19;
  if (chunks.empty())
    return chunks.emplace_back(context, type, count);
  EntryChunk &last = chunks.back();
  if (last.capacity - last.count >= count)
    return last;
  int64_t grown = std::min(4 * last.capacity, largestChunk);
  return chunks.emplace_back(context, type, std::max(count, grown));
}

static void copyWords(Words from, int64_t count, Words to) {
  std::memcpy(to.data, from.data, count * from.bytes);
}

void Listing::append(const EntryChunk &entries) {
  if (entries.count == 0)
    return;
  EntryChunk &chunk = makeRoom(entries.count);
  for (int level = 0; level < entries.rank; ++level)
    copyWords(entries.crd[level], entries.count,
              chunk.crd[level].from(chunk.count));
  copyWords(entries.values, entries.count, chunk.values.from(chunk.count));
  chunk.count += entries.count;
}

void Listing::skipLine(int64_t line) {
  if (line >= std::ssize(isSkipped))
    isSkipped.resize(line + 1);
  isSkipped[line] = true;
}

int64_t Listing::findLine(int64_t ordinal) const {
  int64_t line = 1;
  while ((line < std::ssize(isSkipped) && isSkipped[line]) || ordinal-- > 0)
    ++line;
  return line;
}

void Listing::dropFirstLine(int64_t line) {
  // The first chunk has just the room that was first asked for.
  if (findLine(0) == line)
    chunks.erase(chunks.begin());
  skipLine(line);
}

int64_t Listing::countEntries() const {
  int64_t count = 0;
  for (const EntryChunk &chunk : chunks)
    count += chunk.count;
  return count;
}

} // namespace halley::runtime
