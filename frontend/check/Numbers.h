// The types of numbers, and how they widen.
#pragma once

#include "dialects/ta/Operators.h"

namespace halley::frontend {

/// `Whole`, `Real` and `Imaginary` are the types of literals and truth values,
/// which give way to the other operand's. The first six are in the order of
/// widening, and the last three have parts of the three types before them.
enum class NumberKind : uint8_t {
  Whole,
  Int,
  Long,
  Real,
  Float,
  Double,
  Imaginary,
  Cfloat,
  Complex
};

constexpr bool isComplex(NumberKind kind) { return kind > NumberKind::Double; }
constexpr bool isInteger(NumberKind kind) { return kind <= NumberKind::Long; }

/// Of `var`, or an element type's keyword.
NumberKind kindOfKeyword(llvm::StringRef keyword);

/// Of a tensor's elements.
NumberKind kindOf(mlir::Type element);

mlir::Type typeOf(NumberKind kind, mlir::MLIRContext *context);

/// Of every tensor type that the frontend makes. The driver may widen them all.
constexpr unsigned indexWidth = 32;

ta::TensorType denseTypeOf(mlir::Type element, unsigned rank);

/// The type of each part of a complex number, and otherwise `kind`.
NumberKind partKindOf(NumberKind kind);

/// The type in which `op` works on operands of these types.
NumberKind widen(ta::Operator op, NumberKind left, NumberKind right);

} // namespace halley::frontend
