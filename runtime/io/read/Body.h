// The lines after a header, streamed through all threads in blocks.
#pragma once

#include "runtime/io/read/Block.h"

namespace halley::runtime {

struct Body {
  int64_t dataLineCount = 0;
  Extent extent;
  /// Of a shared file: those that earlier ranks have read. The rest of this is
  /// about all ranks' lines.
  int64_t dataLinesBefore = 0;
};

/// Keeps this rank's share of `text`, if the request is shared.
void beginBody(Context &context, const Request &request, TextSource &text);

/// How many entries to expect, mirror images included. It is never more than
/// the file's length could hold, and so 0 where that is unknown.
int64_t expectCount(const Request &request, const TextSource &text);

using BlockSink = FunctionRef<void(const Block &, int64_t linesBefore)>;

/// Gives the rest of `text` to `sink`, block after block. Throws a FileError
/// for the first faulty line, or if there are not as many as promised.
Body readBody(Context &context, const Request &request, TextSource &text,
              BlockSink sink);

} // namespace halley::runtime
