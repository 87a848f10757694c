// Putting a kernel's loops, or a single entry's, in place of the call.
#pragma once

#include "dialects/rt/RT.h"

namespace halley {

/// Whether `op` runs a kernel on a slice: on no operand's whole pattern, and
/// into known positions or a scalar.
bool launchesSlice(mlir::Operation *op);
/// Inlines such a launch, for as much work as threads would not share.
void inlineLaunch(mlir::Operation *op, mlir::SymbolTable &symbols);

/// Whether `op` only appends to a vector whose coordinates a loop then reads,
/// as for `for k in find(c)`.
bool listsCoordinates(mlir::Operation *op, mlir::SymbolTable &symbols);
/// Inlines such an op, with the coordinates in the run's list number `which`.
void inlineList(rt::AssembleOp op, int64_t which, mlir::SymbolTable &symbols);

/// A number in memory, which is `initial` just before `op`.
mlir::Value emitCounter(mlir::Operation *op, mlir::Value initial);

/// Stores to an entry that exists, and leaves only new ones to the runtime.
void inlineSetEntry(rt::SetEntryOp set);

} // namespace halley
