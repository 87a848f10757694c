// A plan rests on guesses about sizes. Where data may well prove one wrong, a
// second plan is made that does without it, and the choice is left to run time.
#pragma once

#include "passes/plan/Shape.h"

namespace halley {

/// Each is about one temporary, its *cause*.
enum class Doubt : uint8_t {
  /// A dense product that is only filtered or reduced may dwarf its operands.
  WholeProduct,
  /// A dense mask may leave little of a dense product.
  MaskedProduct,
  /// Sparse loops may read little of a dense operand that is copied for them.
  DenseCopy,
  /// A vector is sparse in case its size is huge, which it may not be.
  SparseVector
};
inline constexpr std::array allDoubts = {Doubt::WholeProduct,
                                         Doubt::MaskedProduct, Doubt::DenseCopy,
                                         Doubt::SparseVector};

/// An access to such a temporary, of `nest` or of one of its temporaries.
Term findCause(Doubt doubt, const Statement &nest, const Shape &shape);

/// For --explain.
llvm::StringRef describe(Doubt doubt);

/// An i1: whether the data at hand favours a plan without that cause.
mlir::Value emitIsJustified(mlir::OpBuilder &builder, Doubt doubt, Term cause,
                            const Statement &statement, TermPool &pool);

} // namespace halley
