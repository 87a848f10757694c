// The entries that a file lists, in its order.
#pragma once

#include "runtime/io/Block.h"

namespace halley::runtime {

class Listing {
public:
  Listing(Context &context, const TensorType &type)
      : context(context), type(type) {}

  /// The last chunk, with room for `count` more. Chunks grow with what has been
  /// read, never with what a header claims.
  EntryChunk &makeRoom(int64_t count);
  void append(const EntryChunk &entries);

  /// Records that a line gave no entry.
  void skipLine(int64_t line);

  /// The line that gave entry number `ordinal`. A pipe cannot be read again, so
  /// this is kept, at one bit a line, for faults that show only at the end.
  int64_t findLine(int64_t ordinal) const;

  /// Forgets the first line that was appended, which turned out to be a header.
  void dropFirstLine(int64_t line);

  int64_t countEntries() const;

  std::vector<EntryChunk> chunks;

private:
  Context &context;
  TensorType type;
  std::vector<bool> isSkipped;
};

} // namespace halley::runtime
