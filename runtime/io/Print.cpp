// `print` and `printElapsedTime`, whose output follows COMET's.

#include "runtime/context/Context.h"
#include "runtime/io/Values.h"
#include "runtime/support/Message.h"

#include <charconv>

namespace halley::runtime {

/// Goes out in pieces, so that a closed pipe stops a long array early.
static void printArray(Context &context, int64_t length,
                       FunctionRef<void(std::string &, int64_t)> appendItem) {
  constexpr std::size_t pieceBytes = 1 << 16;
  std::string text = "data = \n";
  for (int64_t at = 0; at < length; ++at) {
    appendItem(text, at);
    text += ',';
    if (text.size() >= pieceBytes) {
      context.write(text);
      text.clear();
    }
  }
  context.write(text += '\n');
}

static void printNumber(Context &context, int64_t number) {
  context.write("data = \n" + std::to_string(number) + ",\n");
}

static void printIndices(Context &context, Indices indices, int64_t length) {
  printArray(context, length, [&](std::string &text, int64_t at) {
    text += std::to_string(indices[at]);
  });
}

static void printLevel(Context &context, const Tensor &tensor, int number) {
  constexpr int64_t absent = -1;
  Level level = tensor.level(number);
  if (hasPos(level.kind))
    printIndices(context, level.pos, tensor.posLength(number));
  else
    printNumber(context, isDense(level.kind) ? level.size : absent);
  if (hasCrd(level.kind))
    printIndices(context, level.crd, tensor.positionCount(number));
  else
    printNumber(context, absent);
}

} // namespace halley::runtime

using namespace halley::runtime;

void halley_print_tensor(HalleyContext *opaque, HalleySite site,
                         HalleyTensor *handle) {
  Context &context = Context::enter(opaque, site);
  const Tensor &tensor = Tensor::of(handle);
  if (!isDense(tensor.type))
    for (int level = 0; level < tensor.rank(); ++level)
      printLevel(context, tensor, level);
  printArray(context, tensor.entryCount(), [&](std::string &text, int64_t at) {
    appendValue(text, tensor, at, context.options.precision);
  });
}

void halley_print_line(HalleyContext *opaque, HalleySite site,
                       const char *format, const char *types,
                       const HalleySlot *arguments) {
  Context &context = Context::enter(opaque, site);
  context.write(
      formatMessage(format, types, arguments, context.options.precision) +
      '\n');
}

void halley_print_elapsed(HalleyContext *opaque, HalleySite site,
                          double seconds) {
  // The largest double has 309 digits before its point.
  char digits[320];
  char *end = std::to_chars(digits, std::end(digits), seconds,
                            std::chars_format::fixed, 6)
                  .ptr;
  Context::enter(opaque, site)
      .write("ELAPSED_TIME = " + std::string(digits, end) + '\n');
}
