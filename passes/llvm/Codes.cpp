#include "passes/llvm/Codes.h"

#include "dialects/ta/Elements.h"
#include "passes/Explain.h"
#include "runtime/Formats.h"

using namespace mlir;

namespace halley {

static_assert(ta::TensorType::maxRank == runtime::maxRank);
static_assert(ta::getMaxEnumValForLevelKind() + 1 == runtime::levelNames.size(),
              "both lists of level kinds are in the same order");

runtime::Element runtimeElementOf(Type type) {
  return ta::findElement(type)->element;
}

runtime::TensorType runtimeTypeOf(ta::TensorType type, unsigned indexWidth) {
  runtime::TensorType result{.element = runtimeElementOf(type.getElementType()),
                             .wideIndices = indexWidth == 64,
                             .rank = static_cast<int>(type.getRank())};
  for (unsigned level : llvm::seq(type.getRank())) {
    result.kinds[level] =
        static_cast<runtime::LevelKind>(type.getLevels()[level]);
    result.dimensions[level] = type.getDimensions()[level];
  }
  return result;
}

runtime::Fold runtimeFoldOf(ta::Operator reduction) {
  switch (reduction) {
  case ta::Operator::Add:
    return runtime::Fold::Add;
  case ta::Operator::Mul:
    return runtime::Fold::Mul;
  case ta::Operator::Min:
    return runtime::Fold::Min;
  case ta::Operator::Max:
    return runtime::Fold::Max;
  case ta::Operator::And:
    return runtime::Fold::And;
  case ta::Operator::Or:
    return runtime::Fold::Or;
  default:
    return runtime::Fold::Any;
  }
}

HalleySite siteOf(Location loc) {
  FileLineColLoc place = placeOf(loc);
  return place ? HalleySite{place.getLine()} << 32 | place.getColumn() : 0;
}

std::string entrySymbolOf(StringRef functionName) {
  return ("halley_entry_" + functionName).str();
}

} // namespace halley
