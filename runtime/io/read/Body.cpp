#include "runtime/io/read/Body.h"

#include "runtime/io/Pipeline.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Progress.h"
#include "runtime/ranks/Group.h"

#include <algorithm>

namespace halley::runtime {
namespace {

/// A block and its entries should stay in a core's cache.
constexpr int64_t largestBlock = 1 << 18;
constexpr int64_t smallestBlock = 16;

/// On cache lines of its own, as its counters change with every line.
struct alignas(128) Slot {
  std::vector<char> storage;
  Block block;
};

class BodyReader {
public:
  BodyReader(Context &context, const Request &request, TextSource &text,
             BlockSink sink)
      : context(context), request(request), header(request.header), text(text),
        sink(sink), progress(text.getBytes()),
        blockBytes(std::clamp(context.grain, smallestBlock, largestBlock)),
        linesBefore(text.getLinesTaken()) {}

  Body read() {
    std::optional<FileError> error;
    try {
      readBlocks();
    } catch (const FileError &caught) {
      error = {caught.line ? caught.line : linesBefore + 1, caught.cause};
    }
    if (request.isShared)
      joinShares(error);
    if (error)
      throw FileError{error->line, error->cause};
    if (header.count && body.dataLineCount > *header.count)
      throw FileError{header.countLine, describePromise() + ", but there are " +
                                            std::to_string(body.dataLineCount)};
    if (header.count && body.dataLineCount < *header.count)
      throw FileError{linesBefore, describePromise() +
                                       ", but the file ends after " +
                                       std::to_string(body.dataLineCount)};
    return body;
  }

private:
  /// Each rank has numbered its lines as if they followed the header.
  void joinShares(std::optional<FileError> &error) {
    Group &group = Group::of(context);
    struct Share {
      Body body;
      int64_t lines;
    };
    int64_t headerLines = text.getLinesTaken(), lines = 0;
    std::vector<Share> shares =
        group.gather(Share{body, linesBefore - headerLines});
    body = {};
    for (int peer = 0; peer < group.count; ++peer) {
      if (peer == group.rank && error) {
        error->line += lines;
        return;
      }
      if (peer == group.rank)
        body.dataLinesBefore = body.dataLineCount;
      body.extent.include(shares[peer].body.extent, lines);
      body.dataLineCount += shares[peer].body.dataLineCount;
      lines += shares[peer].lines;
    }
    linesBefore = headerLines + lines;
    // The counts mean nothing if a later rank has had an error.
    group.barrier();
  }

  void readBlocks() {
    std::optional<int64_t> length = text.getBytes().getLength();
    std::vector<Slot> slots(
        countSlots(length ? context.threadsFor(*length) : context.threads));
    auto take = [&](int id) { return takeBlock(slots[id]); };
    auto process = [&](int id) {
      parseBlock(context, request, slots[id].block);
    };
    auto commit = [&](int id) { commitBlock(slots[id].block); };
    runPipeline(context, slots.size(), {take, process, commit});
  }

  /// Blocks start at the grain and grow, so that a small grain cuts a small
  /// file into many without slowing a large one.
  bool takeBlock(Slot &slot) {
    slot.block.text = text.takeBlock(slot.storage, blockBytes);
    blockBytes = std::min(blockBytes + blockBytes / 8, largestBlock);
    progress.update();
    return !slot.block.text.empty();
  }

  void commitBlock(const Block &block) {
    int64_t linesLeft = header.count.value_or(INT64_MAX) - body.dataLineCount;
    if (block.dataLineCount > linesLeft && !request.isShared)
      throw FileError{linesBefore + findDataLine(block.text, linesLeft),
                      describePromise() + ", but there are more"};
    if (block.error)
      throw FileError{linesBefore + block.error->line, block.error->cause};
    sink(block, linesBefore);
    body.extent.include(block.extent, linesBefore);
    body.dataLineCount += block.dataLineCount;
    linesBefore += block.lineCount;
  }

  std::string describePromise() const {
    return "line " + std::to_string(header.countLine) + " promises " +
           (header.isArray() ? countOf(*header.count, "value", "values")
                             : countOf(*header.count, "entry", "entries"));
  }

  Context &context;
  const Request &request;
  const Header &header;
  TextSource &text;
  BlockSink sink;
  Progress progress;
  int64_t blockBytes;
  int64_t linesBefore;
  Body body;
};

} // namespace

void beginBody(Context &context, const Request &request, TextSource &text) {
  if (request.isShared)
    text.keepShare(context.rank, Group::of(context).count);
}

int64_t expectCount(const Request &request, const TextSource &text) {
  const Header &header = request.header;
  int64_t most = header.countMostLines(text.getBytes().getLength().value_or(0));
  return std::min(most, header.count.value_or(most)) *
         (request.isMirrored() ? 2 : 1);
}

Body readBody(Context &context, const Request &request, TextSource &text,
              BlockSink sink) {
  return BodyReader(context, request, text, sink).read();
}

} // namespace halley::runtime
