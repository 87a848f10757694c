#include "runtime/io/read/Body.h"

#include "runtime/io/Pipeline.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Progress.h"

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
    try {
      readBlocks();
    } catch (FileError &error) {
      if (error.line == 0)
        error.line = linesBefore + 1;
      throw;
    }
    if (header.count && body.dataLineCount < *header.count)
      throw FileError{linesBefore, describePromise() +
                                       ", but the file ends after " +
                                       std::to_string(body.dataLineCount)};
    return body;
  }

private:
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
    if (block.dataLineCount > linesLeft)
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
