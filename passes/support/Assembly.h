// How a nest's entries reach its result. Planning prices this choice, and
// it-plan-assembly makes it.
#pragma once

#include "dialects/it/IT.h"
#include "dialects/ta/Operators.h"

namespace halley {

struct Destination {
  /// The index of each level.
  llvm::ArrayRef<mlir::Value> levels;
  bool knowsPositions = false;
  bool startsFromTensor = false;
  mlir::TypedAttr fill;
  std::optional<ta::Operator> combiner;
};

it::WriteKind chooseAssembly(llvm::ArrayRef<mlir::Value> loops,
                             const Destination &destination);

} // namespace halley
