// The operator table: what each operator means, for the frontend's scalars and
// the kernels' entries alike.
#pragma once

#include "dialects/ta/TA.h"

#include "mlir/IR/Builders.h"

namespace halley::ta {

struct OperatorTraits {
  bool isUnary = false;
  bool isBinary = false;
  /// May be a reduction's operator.
  bool reduces = false;
  /// As a reduction, gives the coordinate of the winning entry.
  bool givesCoordinate = false;
  bool needsReals = false;
  /// Gives 0 or 1, which every type holds.
  bool givesTruth = false;
  bool ignoresLeft = false;
  bool ignoresRight = false;
  /// Costs tens of cycles.
  bool isCostly = false;
};

OperatorTraits traitsOf(Operator op);

/// What a reduction gives when there is nothing to reduce.
mlir::TypedAttr identityOf(Operator reduction, mlir::Type type);

/// Whether partial results of a reduction can start from its identity and be
/// folded again.
bool foldsFromIdentity(Operator reduction);

/// This many reals added one after another are about as accurate as a pairwise
/// sum.
inline constexpr int64_t maxPlainSumLength = 64;

/// The type for a running total that may take any number of terms, one at a
/// time. A sum of floats needs a double: in a float, 2^24 + 1 is 2^24.
mlir::Type totalTypeOf(Operator reduction, mlir::Type type);

/// The value that leaves the other operand of `op` as it is; null if none does.
mlir::TypedAttr neutralOf(Operator op, mlir::Type type);

/// Whether `reduction(a op b, a op c)` may be computed as `a op reduction(b,
/// c)`.
bool distributes(Operator op, Operator reduction);

/// `value` as a constant of `type`; integers saturate.
mlir::TypedAttr numberAttr(mlir::Type type, double value);

// These emit `arith` and `math`, folding constants. None of it can trap.

mlir::Value emitNumber(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::Type type, double value);
/// An i1: whether `value` is not 0. NaN is not 0.
mlir::Value emitIsNonzero(mlir::OpBuilder &builder, mlir::Location loc,
                          mlir::Value value);
/// Also takes an i1, giving 0 or 1, and to or from `index` as if a long.
mlir::Value emitCast(mlir::OpBuilder &builder, mlir::Location loc,
                     mlir::Value value, mlir::Type type);
mlir::Value emitUnary(mlir::OpBuilder &builder, mlir::Location loc, Operator op,
                      mlir::Value operand, mlir::Type type);
/// The types are as ta.meet's; `type` is the result's.
mlir::Value emitBinary(mlir::OpBuilder &builder, mlir::Location loc,
                       Operator op, mlir::Value lhs, mlir::Value rhs,
                       mlir::Type type);
/// One step of a reduction, which may be reordered with the others.
mlir::Value emitFold(mlir::OpBuilder &builder, mlir::Location loc,
                     Operator reduction, mlir::Value total, mlir::Value next);

} // namespace halley::ta
