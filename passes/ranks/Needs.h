// What a rank needs of the tensors in a nest, given the index that the ranks
// share. A *row* is all beneath one coordinate of a tensor's first level.
#pragma once

#include "passes/support/Statement.h"

#include "llvm/ADT/MapVector.h"

namespace halley {

struct Need {
  bool isEverything = false;
  /// A sparse access that has the shared index first, and its level whose
  /// coordinates are needed as rows.
  llvm::SetVector<std::pair<Term, unsigned>> levels;
  /// Terms whose values are needed as rows. They read only aligned tensors.
  llvm::SetVector<Term> rows;
};

/// Whether the first subscript of `access` is `shared`, so that a rank's own
/// block has all that it reads.
bool isAligned(Term access, Index shared);
/// Whether `access` has `shared` at a later level only, beneath an index.
bool isCrosswise(Term access, Index shared);

/// For each tensor that is read in any other way. `shared` may be null.
llvm::MapVector<mlir::Value, Need> findNeeds(Term root, Index shared,
                                             TermPool &pool);

/// The coordinates of `index` at which `root` may have an entry.
Need findReach(Term root, Index index, Index shared, TermPool &pool);

/// The index whose sharing aligns the most data, among those that can be
/// shared. Null if none can.
Index chooseSharedIndex(const Statement &nest);

/// Whether the nest only reads or changes single entries or fibres.
bool isSerial(const Statement &nest);

} // namespace halley
