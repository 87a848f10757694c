// Where indices lie in a nest of loops.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// How far each index lies from the outside of a nest.
using Depths = llvm::SmallDenseMap<Index, unsigned, 8>;

/// The first index lies at 1.
Depths depthsOf(llvm::ArrayRef<Index> order);

/// `indices`, from the outermost.
llvm::SmallVector<Index> inLoopOrder(const Indices &indices,
                                     const Depths &depths);

/// Whether the loops reach a compressed level before a level above it, so that
/// they can only search the access and never follow it.
bool isAgainstLoops(Term access, const Depths &depths);

/// Whether the innermost loop of a match can only test it at every coordinate.
bool isUnsolved(Term match, const Depths &depths);

} // namespace halley
