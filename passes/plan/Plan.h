// What planning decides.
#pragma once

#include "passes/algebra/Statement.h"

namespace halley {

struct Plan {
  /// One nest, in loop order, whose accesses may be to temporaries.
  Statement statement;
  /// In nominal inner iterations, temporaries included.
  double cost = 0;
};

/// A part of an expression that is computed and stored before the nest.
struct Temporary {
  /// The part, where its user can use it.
  Term source = nullptr;
  Plan plan;
  /// Whether it is made once, before a loop around the statement.
  bool isHoistable = false;
};

/// How far each index lies from the outside of a nest.
using Depths = llvm::SmallDenseMap<Index, unsigned, 8>;

/// `indices`, from the outermost.
llvm::SmallVector<Index> inLoopOrder(const Indices &indices,
                                     const Depths &depths);

/// Whether the loops reach a compressed level before a level above it, so that
/// they can only search the access and never follow it.
bool isAgainstLoops(Term access, const Depths &depths);

/// Whether the statement only rearranges one tensor's entries, which the
/// runtime does best.
bool isConversion(const Statement &statement);

/// Whether the statement is a dense matrix product, once its indices are
/// grouped, and not known to be too small for BLAS.
bool isMatrixProduct(const Statement &statement);

/// The outermost loop around `op` that `tensor` is defined outside, if any.
mlir::Operation *outermostLoopWithout(mlir::Value tensor, mlir::Operation *op);

} // namespace halley
