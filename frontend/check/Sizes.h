// Which statement gives each label its size. That statement must stand in the
// label's own block, so whether a size is known never depends on the data.
#pragma once

#include "frontend/check/Checker.h"

namespace halley::frontend {

/// The statement gives data to `target`, and so sizes to its labels.
void giveSizes(Checker &checker, TensorUse target);
/// Also serves the labels that have been waiting for this statement.
void giveSizes(Checker &checker, const Read &read);

/// The tensors used so far in this statement must have their sizes.
void requireSizes(Checker &checker);
/// Likewise, but in a tensor assignment, where a later `read` may give them.
void requireSizesOrReadAhead(Checker &checker);

/// For `target[at] = value`: the target takes what sizes the indices have, and
/// the rest are required.
void settleSizes(Checker &checker, const Compute &compute);

/// After an error in what might have given the label its size.
void assumeSized(Checker &checker, Label *label);

/// At the end of a block, for its labels that still wait for a `read`.
void reportMissingReads(Checker &checker);

} // namespace halley::frontend
