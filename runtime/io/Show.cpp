// `show`: a tensor for people to look at.

#include "runtime/Formats.h"
#include "runtime/context/Context.h"
#include "runtime/io/Text.h"
#include "runtime/io/Values.h"
#include "runtime/support/Message.h"
#include "runtime/tensor/Walk.h"

#include <algorithm>

namespace halley::runtime {
namespace {

constexpr int64_t gridRows = 24, gridColumns = 16;
/// A character is about twice as tall as it is wide.
constexpr int64_t plotRows = 32, plotColumns = 64;
constexpr int64_t listedEntries = 24;

class Picture {
public:
  Picture(const Tensor &tensor, int precision)
      : tensor(tensor), precision(precision),
        rows(tensor.rank() == 1 ? 1 : tensor.sizes[0]),
        columns(tensor.sizes[tensor.rank() - 1]) {}

  std::string draw() const {
    if (std::count(tensor.sizes, tensor.sizes + tensor.rank(), 0) > 0)
      return "";
    if (tensor.rank() <= 2 && rows <= gridRows && columns <= gridColumns)
      return drawGrid();
    if (tensor.rank() > 2 || tensor.entryCount() <= listedEntries)
      return drawList();
    return tensor.rank() == 1 ? drawPlot() + drawList() : drawPlot();
  }

private:
  /// Calls visit(row, column, position). A vector is one row.
  void forEachCell(auto visit) const {
    forEachEntry(tensor, {0, tensor.entryCount()},
                 [&](const int64_t *byLevel, int64_t position) {
                   Coordinates at = toDimensions(tensor.type, byLevel);
                   if (tensor.rank() == 1)
                     visit(0, at[0], position);
                   else
                     visit(at[0], at[1], position);
                 });
  }

  std::string spell(int64_t position) const {
    std::string text;
    appendValue(text, tensor, position, precision);
    return text;
  }

  std::string drawGrid() const {
    std::vector<std::string> cells(rows * columns, ".");
    std::vector<std::size_t> widths(columns, 1);
    forEachCell([&](int64_t row, int64_t column, int64_t position) {
      std::string &cell = cells[row * columns + column] = spell(position);
      widths[column] = std::max(widths[column], cell.size());
    });
    std::string text;
    for (int64_t at = 0; at < rows * columns; ++at) {
      text.append(2 + widths[at % columns] - cells[at].size(), ' ');
      text += cells[at] + ((at + 1) % columns == 0 ? "\n" : "");
    }
    return text;
  }

  std::string drawList() const {
    int64_t listed = std::min(tensor.entryCount(), listedEntries);
    std::string text;
    forEachEntry(
        tensor, {0, listed}, [&](const int64_t *byLevel, int64_t position) {
          Coordinates at = toDimensions(tensor.type, byLevel);
          text += "  [" + join(std::span(at).first(tensor.rank()), ", ") +
                  "] = " + spell(position) + "\n";
        });
    if (int64_t rest = tensor.entryCount() - listed)
      text += "  and " + std::to_string(rest) + " more\n";
    return text;
  }

  /// A dense tensor has entries everywhere, so its non-zeros are plotted.
  std::string drawPlot() const {
    int64_t cellRows = divideUp(rows, plotRows);
    int64_t cellColumns = divideUp(columns, plotColumns);
    int64_t width = divideUp(columns, cellColumns);
    std::vector<int64_t> counts(divideUp(rows, cellRows) * width);
    bool skipsZeros = isDense(tensor.type);
    forEachCell([&](int64_t row, int64_t column, int64_t position) {
      counts[row / cellRows * width + column / cellColumns] +=
          !skipsZeros ||
          !isZero(tensor.type.element, tensor.valueWords().load(position));
    });
    int64_t fullest = std::ranges::max(counts);
    std::string cell = std::to_string(cellColumns);
    if (tensor.rank() == 2)
      cell = std::to_string(cellRows) + " x " + cell;
    return shade(counts, width, fullest) + "  a character covers " + cell +
           "; the fullest has " +
           (skipsZeros ? countOf(fullest, "non-zero", "non-zeros")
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

  const Tensor &tensor;
  int precision;
  int64_t rows, columns;
};

} // namespace

static int64_t countBytes(const Tensor &tensor) {
  int64_t bytes = tensor.values.length * tensor.type.element.bytes;
  for (auto [buffer, length] : tensor.indexArrays())
    bytes += length * indexBytes(tensor.type.wideIndices);
  return bytes;
}

/// A sparse vector is COO too, but has a plainer name.
static std::string nameFormat(const TensorType &type) {
  if (type.rank == 1 && type.kinds[0] == LevelKind::CU)
    return "Sparse";
  const NamedFormat *format = findFormat(type);
  return format ? std::string(format->name) : spellLevels(type);
}

static std::string summarize(const Tensor &tensor) {
  return join({tensor.sizes, tensor.sizes + tensor.rank()}, " x ") + ", " +
         traitsOf(tensor.type.element).keyword + ", " +
         nameFormat(tensor.type) + ", " +
         countOf(tensor.entryCount(), "entry", "entries") + ", " +
         formatBytes(countBytes(tensor));
}

} // namespace halley::runtime

using namespace halley::runtime;

void halley_show(HalleyContext *opaque, HalleySite site, HalleyTensor *handle,
                 const char *name) {
  Context &context = Context::enter(opaque, site);
  const Tensor &tensor = Tensor::of(handle);
  context.write(name + (": " + summarize(tensor)) + "\n" +
                Picture(tensor, context.options.precision).draw());
}
