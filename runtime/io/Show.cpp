// `show`: a tensor for people to look at.

#include "runtime/Formats.h"
#include "runtime/context/Context.h"
#include "runtime/io/Text.h"
#include "runtime/io/Values.h"
#include "runtime/ranks/Blocks.h"
#include "runtime/support/Message.h"
#include "runtime/tensor/Walk.h"

#include <algorithm>

namespace halley::runtime {
namespace {

constexpr int64_t gridRows = 24, gridColumns = 16;
/// A character is about twice as tall as it is wide.
constexpr int64_t plotRows = 32, plotColumns = 64;
constexpr int64_t listedEntries = 24, keptEntries = gridRows * gridColumns;

/// Takes in a tensor, a block at a time.
class Picture {
public:
  Picture(const Tensor &tensor, int precision)
      : type(tensor.type), sizes(wholeSizesOf(tensor)), precision(precision),
        rows(type.rank == 1 ? 1 : sizes[0]), columns(sizes[type.rank - 1]),
        cellRows(std::max<int64_t>(1, divideUp(rows, plotRows))),
        cellColumns(std::max<int64_t>(1, divideUp(columns, plotColumns))),
        width(divideUp(columns, cellColumns)),
        counts(divideUp(rows, cellRows) * width) {}

  void add(const Tensor &block, int64_t first) {
    int64_t count = block.entryCount();
    auto visit = [&](const int64_t *byLevel, int64_t position) {
      Coordinates at = toDimensions(type, byLevel);
      at[type.dimensions[0]] += first;
      if (std::ssize(listed) < keptEntries) {
        listed.push_back({at});
        appendValue(listed.back().value, block, position, precision);
      }
      // A dense tensor has entries everywhere, so its non-zeros are plotted.
      if (type.rank <= 2)
        counts[rowOf(at) / cellRows * width + columnOf(at) / cellColumns] +=
            !isDense(type) ||
            !isZero(type.element, block.valueWords().load(position));
    };
    forEachEntry(block,
                 {0, type.rank <= 2 ? count : std::min(count, keptEntries)},
                 visit);
    entries += count;
    bytes += block.bytes() - (bytes > 0 ? bytesOfSeam() : 0);
  }

  std::string summarize() const {
    return join(std::span(sizes).first(type.rank), " x ") + ", " +
           traitsOf(type.element).keyword + ", " + nameFormat() + ", " +
           countOf(entries, "entry", "entries") + ", " + formatBytes(bytes);
  }

  std::string draw() const {
    if (std::count(sizes.begin(), sizes.begin() + type.rank, 0) > 0)
      return "";
    if (type.rank <= 2 && rows <= gridRows && columns <= gridColumns)
      return drawGrid();
    if (type.rank > 2 || entries <= listedEntries)
      return drawList();
    return type.rank == 1 ? drawPlot() + drawList() : drawPlot();
  }

private:
  struct Entry {
    Coordinates at;
    std::string value;
  };

  /// A vector is one row.
  int64_t rowOf(const Coordinates &at) const {
    return type.rank == 1 ? 0 : at[0];
  }
  int64_t columnOf(const Coordinates &at) const { return at[type.rank - 1]; }

  /// What two blocks' pos arrays have more than their whole's.
  int64_t bytesOfSeam() const {
    int64_t length = 0;
    for (int level = 0; level < type.rank; ++level)
      length += Level{type.kinds[level]}.posLength(level == 0);
    return length * indexBytes(type.wideIndices);
  }

  /// A sparse vector is COO too, but has a plainer name.
  std::string nameFormat() const {
    if (type.rank == 1 && type.kinds[0] == LevelKind::CU)
      return "Sparse";
    const NamedFormat *format = findFormat(type);
    return format ? std::string(format->name) : spellLevels(type);
  }

  std::string drawGrid() const {
    std::vector<std::string> cells(rows * columns, ".");
    std::vector<std::size_t> widths(columns, 1);
    for (const auto &[at, value] : listed) {
      cells[rowOf(at) * columns + columnOf(at)] = value;
      widths[columnOf(at)] = std::max(widths[columnOf(at)], value.size());
    }
    std::string text;
    for (int64_t at = 0; at < rows * columns; ++at) {
      text.append(2 + widths[at % columns] - cells[at].size(), ' ');
      text += cells[at] + ((at + 1) % columns == 0 ? "\n" : "");
    }
    return text;
  }

  std::string drawList() const {
    int64_t count = std::min(entries, listedEntries);
    std::string text;
    for (const auto &[at, value] : std::span(listed).first(count))
      text += "  [" + join(std::span(at).first(type.rank), ", ") +
              "] = " + value + "\n";
    if (entries > count)
      text += "  and " + std::to_string(entries - count) + " more\n";
    return text;
  }

  std::string drawPlot() const {
    int64_t fullest = std::ranges::max(counts);
    std::string cell = std::to_string(cellColumns);
    if (type.rank == 2)
      cell = std::to_string(cellRows) + " x " + cell;
    return shade(counts, width, fullest) + "  a character covers " + cell +
           "; the fullest has " +
           (isDense(type) ? countOf(fullest, "non-zero", "non-zeros")
                          : countOf(fullest, "entry", "entries")) +
           "\n";
  }

  static std::string shade(std::span<const int64_t> counts, int64_t width,
                           int64_t fullest) {
    constexpr std::string_view shades = " .:+*#";
    std::string border = "  +" + std::string(width, '-') + "+\n";
    std::string text = border;
    for (; !counts.empty(); counts = counts.subspan(width)) {
      text += "  |";
      for (int64_t count : counts.first(width))
        text +=
            shades[count ? divideUp(count * (shades.size() - 1), fullest) : 0];
      text += "|\n";
    }
    return text + border;
  }

  TensorType type;
  Coordinates sizes;
  int precision;
  int64_t rows, columns, cellRows, cellColumns, width;
  /// For each character of the plot.
  std::vector<int64_t> counts;
  std::vector<Entry> listed;
  int64_t entries = 0, bytes = 0;
};

} // namespace
} // namespace halley::runtime

using namespace halley::runtime;

void halley_show(HalleyContext *opaque, HalleySite site, HalleyTensor *handle,
                 const char *name) {
  Context &context = Context::enter(opaque, site);
  const Tensor &tensor = Tensor::of(handle);
  Picture picture(tensor, context.options.precision);
  forEachBlock(context, tensor, [&](const Tensor &block, int64_t first) {
    picture.add(block, first);
  });
  if (context.isFirstRank())
    context.write(name + (": " + picture.summarize()) + "\n" + picture.draw());
}
