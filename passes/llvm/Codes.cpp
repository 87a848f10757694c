#include "passes/llvm/Codes.h"

#include "passes/support/Explain.h"

using namespace mlir;

namespace halley {

static_assert(ta::TensorType::maxRank == runtime::maxRank);
static_assert(ta::getMaxEnumValForLevelKind() ==
                  llvm::to_underlying(runtime::LevelKind::LN),
              "both lists of level kinds are in the same order");

runtime::Element runtimeElementOf(Type type) {
  using enum runtime::Element;
  if (isa<FloatType>(type))
    return type.isF32() ? Float : Double;
  return type.isInteger(32) ? Int : Long;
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
