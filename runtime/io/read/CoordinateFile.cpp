// Matrix Market coordinate files, FROSTT files and edge lists.

#include "runtime/FileName.h"
#include "runtime/io/Text.h"
#include "runtime/io/Values.h"
#include "runtime/io/read/Body.h"
#include "runtime/io/read/Collisions.h"
#include "runtime/io/read/Fields.h"
#include "runtime/io/read/Finish.h"
#include "runtime/io/read/LineMap.h"
#include "runtime/io/read/Numbers.h"
#include "runtime/io/read/Readers.h"

#include <algorithm>

namespace halley::runtime {
namespace {

class CoordinateReader {
public:
  CoordinateReader(Context &context, Request &request, TextSource &text)
      : context(context), request(request), header(request.header), text(text),
        listing(context, request.entryType(), expectCount(request, text)) {}

  TensorRef read() {
    Extent extent = readLines();
    // As a failed export or a broken pipeline leaves it.
    if (!header.sizesLine && !extent.zeroLine && extent.largest[0] == 0)
      context.warn(text.getBytes().getPath() +
                   ": the file has no header and no entries");
    inferSizes(extent);
    if (extent.zeroLine) {
      checkZeroBased(extent);
      startAtZero(*extent.zeroLine);
    }
    if (!request.isShared)
      return finish(std::move(listing));
    bool mayCollide = request.isMirrored() || isInteger(request.type.element);
    return finish(mayCollide ? bringTogether(context, request, listing)
                             : std::move(listing));
  }

private:
  Extent readLines() {
    const std::optional<Line> &undecided = header.undecidedLine;
    for (int64_t line = 1; line <= text.getLinesTaken(); ++line)
      if (!undecided || line != undecided->number)
        lines.skip(line);
    Extent extent = undecided ? readAsEntry(*undecided) : Extent{};
    Body body = readBody(context, request, text,
                         [&](const Block &block, int64_t linesBefore) {
                           append(block, linesBefore);
                         });
    if (undecided && isCometHeader(*undecided, extent.largest, body)) {
      header.sizes = extent.largest;
      header.sizesLine = undecided->number;
      if (context.isFirstRank())
        dropEntryOf(undecided->number);
      return body.extent;
    }
    extent.include(body.extent, 0);
    return extent;
  }

  void append(const Block &block, int64_t linesBefore) {
    listing.append(block.entries);
    for (int64_t line : block.skippedLines)
      lines.skip(linesBefore + line);
  }

  /// Every rank parses this line, and the first keeps its entry.
  Extent readAsEntry(const Line &line) {
    std::string ended = line.text + '\n';
    Block block{.text = ended};
    parseBlock(context, request, block);
    if (block.error)
      throw FileError{line.number, block.error->cause};
    if (context.isFirstRank())
      append(block, line.number - 1);
    Extent extent;
    extent.include(block.extent, line.number - 1);
    return extent;
  }

  static bool isCometHeader(const Line &line, const Columns &sizes,
                            const Body &body) {
    std::string_view count = splitFields(line.text).back();
    return std::ranges::all_of(count, isDigit) &&
           parseWhole(count).value == body.dataLineCount &&
           std::ranges::equal(body.extent.largest, sizes, std::less_equal());
  }

  /// The first line gave no entry if it lay outside the triangle.
  void dropEntryOf(int64_t firstLine) {
    if (lines.findLine(0) == firstLine) {
      listing.overwrite(0, listing.slice({1, listing.entries.count}));
      --listing.entries.count;
    }
    lines.skip(firstLine);
  }

  void inferSizes(const Extent &extent) {
    for (int column = 0; column < header.coordinateColumns; ++column) {
      int64_t &size = header.sizes[column];
      if (size != unknownSize)
        continue;
      int widest = column;
      for (int other = 0; other < header.coordinateColumns; ++other)
        if (header.labels[other] == header.labels[column] &&
            extent.largest[other] > extent.largest[widest])
          widest = other;
      size = extent.largest[widest];
      size += extent.zeroLine && size < INT64_MAX;
      checkSize(request, size, extent.largestLine[widest]);
    }
  }

  /// Each line was checked as if 1-based, which lets the size itself through.
  void checkZeroBased(const Extent &extent) const {
    std::optional<FileError> first;
    for (int column = 0; column < header.coordinateColumns; ++column) {
      int64_t largest = extent.largest[column];
      int64_t line = largest ? extent.largestLine[column] : *extent.zeroLine;
      if (largest == header.sizes[column] && (!first || line < first->line))
        first = FileError{line, "the coordinate " + std::to_string(largest) +
                                    " is out of range: that is the size, and "
                                    "the 0 on line " +
                                    std::to_string(*extent.zeroLine) +
                                    " makes the file 0-based"};
    }
    if (first)
      throw FileError{first->line, first->cause};
  }

  void startAtZero(int64_t line) {
    const std::string &path = text.getBytes().getPath();
    if (FileName::of(path).kind == FileName::Frostt)
      context.warn(path + ":" + std::to_string(line) +
                   ": a coordinate is 0, so the file is read as 0-based");
    const EntryChunk &entries = listing.entries;
    context.forEachRange(entries.count, entries.rank, [&](Range range) {
      for (Indices crd : std::span(entries.crd).first(entries.rank))
        for (int64_t at = range.begin; at < range.end; ++at)
          crd.set(at, std::uint64_t(crd[at]) + 1);
    });
  }

  TensorRef finish(Listing all) const {
    refuse(findBothTriangles(context, request, all.entries), all.entries);
    refuse(findOverflowingSum(context, request, all.entries), all.entries);
    return finishTensor(context, request, std::move(all));
  }

  /// An entry that has come from another rank has no line.
  void refuse(const std::optional<Collision> &collision,
              const EntryChunk &entries) const {
    if (!collision)
      return;
    if (!request.isShared)
      throw FileError{lines.findLine(collision->position), collision->cause};
    Coordinates at{};
    for (int level = 0; level < entries.rank; ++level)
      at[request.type.dimensions[level]] =
          entries.crd[level][collision->position];
    throw FileError{0, "at [" + join(std::span(at).first(entries.rank), ", ") +
                           "], " + collision->cause};
  }

  Context &context;
  Request &request;
  Header &header;
  TextSource &text;
  Listing listing;
  LineMap lines;
};

} // namespace

TensorRef readCoordinateFile(Context &context, Request request,
                             TextSource &text) {
  return CoordinateReader(context, request, text).read();
}

} // namespace halley::runtime
