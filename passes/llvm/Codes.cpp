#include "passes/llvm/Codes.h"

#include "dialects/ta/Elements.h"
#include "passes/support/Explain.h"
#include "runtime/Formats.h"

using namespace mlir;

namespace halley {

static_assert(ta::TensorType::maxRank == runtime::maxRank);
static_assert(ta::getMaxEnumValForLevelKind() + 1 == runtime::levelNames.size(),
              "the runtime must list the same level kinds, in the same order");

runtime::Element runtimeElementOf(Type type) {
  return ta::findElement(type)->element;
}

runtime::TensorType runtimeTypeOf(ta::TensorType type) {
  runtime::TensorType result{.element = runtimeElementOf(type.getElementType()),
                             .wideIndices = type.getIndexWidth() == 64,
                             .rank = static_cast<int>(type.getRank())};
  for (unsigned level : llvm::seq(type.getRank())) {
    result.kinds[level] =
        static_cast<runtime::LevelKind>(type.getLevels()[level]);
    result.dimensions[level] = type.getDimensions()[level];
  }
  return result;
}

HalleySite siteOf(Location loc) {
  FileLineColLoc place = placeOf(loc);
  return place ? HalleySite{place.getLine()} << 32 | place.getColumn() : 0;
}

std::string entrySymbolOf(StringRef functionName) {
  return ("halley_entry_" + functionName).str();
}

} // namespace halley
