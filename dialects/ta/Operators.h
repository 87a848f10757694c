// The operator table: what each operator means, for the frontend's scalars and
// the kernels' entries alike.
#pragma once

#include "dialects/ta/Slope.h"

#include "runtime/TypeCode.h"

#include "mlir/IR/Builders.h"

namespace halley::ta {

class Arithmetic;

/// All that the compiler knows of one operator.
struct OperatorTraits {
  /// Its spelling inside `@( )`, if it may stand there.
  llvm::StringRef symbol;
  /// Its name as a function of one number, if a program can call it.
  llvm::StringRef function;
  /// 1 or 2, or 0 if it can only reduce.
  unsigned arity = 2;
  /// How the runtime folds by it, if it may be a semiring's reduction.
  std::optional<runtime::Fold> fold;
  /// What a reduction gives when there is nothing to reduce.
  double identity = 0;
  /// As a reduction, gives the coordinate of the winning entry.
  bool givesCoordinate = false;
  bool needsReals = false;
  /// Gives 0 or 1, which every type holds.
  bool givesTruth = false;
  /// Of a complex number, gives one with no imaginary part, which a program
  /// sees as a real.
  bool givesReal = false;
  bool ignoresLeft = false;
  bool ignoresRight = false;
  /// Of one operand, and gives 0 for 0.
  bool keepsZero = false;
  /// Costs tens of cycles.
  bool isCostly = false;
  /// The `math` op that stands for it, if that becomes a call of the C
  /// library's `function`, or of its vector form.
  llvm::StringRef libraryOp;
  /// The result is then cast to the type that is wanted. One operand is `lhs`.
  using Emit = mlir::Value (*)(Arithmetic &, mlir::Value lhs, mlir::Value rhs);
  Emit emit = nullptr;
  /// The same for complex operands, if it takes them.
  Emit emitComplex = nullptr;
  /// Its derivatives on reals. If it has none, and gives no truth, no gradient
  /// can go through it.
  using Derive = Slopes (*)();
  Derive slopes = nullptr;

  bool reduces() const { return fold || givesCoordinate; }
};

OperatorTraits traitsOf(Operator op);

inline auto allOperators() {
  return llvm::map_range(llvm::seq_inclusive(0U, getMaxEnumValForOperator()),
                         [](unsigned number) { return Operator(number); });
}

/// The C library's name for `op` on doubles, if it is some operator's
/// `libraryOp`.
llvm::StringRef libraryFunctionOf(mlir::Operation *op);

/// The operator that `op`, of `arith` or `math`, applies to reals.
std::optional<Operator> operatorOf(mlir::Operation *op);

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

/// A real or complex constant in another precision.
mlir::TypedAttr convertAttr(mlir::TypedAttr number, mlir::Type type);

/// Null unless `value` is a constant number.
mlir::TypedAttr constantOf(mlir::Value value);

/// The two parts of a complex constant, and otherwise the constant itself.
llvm::SmallVector<mlir::TypedAttr, 2> partsOf(mlir::TypedAttr number);

// These emit `arith` and `math`, folding constants. None of it can trap. A
// complex number is taken apart, worked on as two reals, and put together.

mlir::Value emitConstant(mlir::OpBuilder &builder, mlir::Location loc,
                         mlir::TypedAttr number);
/// The two parts of a complex number, and otherwise the number itself.
llvm::SmallVector<mlir::Value>
emitParts(mlir::OpBuilder &builder, mlir::Location loc, mlir::Value number);
/// The reverse.
mlir::Value emitFromParts(mlir::OpBuilder &builder, mlir::Location loc,
                          mlir::ValueRange parts);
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
