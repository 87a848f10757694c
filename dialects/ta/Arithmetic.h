// The `arith` that operators are made of.
#pragma once

#include "dialects/ta/Operators.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace halley::ta {

/// A builder that folds constants. Nothing that it emits can trap.
class Arithmetic {
public:
  using Value = mlir::Value;

  Arithmetic(mlir::OpBuilder &builder, mlir::Location loc)
      : builder(builder), loc(loc) {}

  static bool isReal(Value value) {
    return isa<mlir::FloatType>(value.getType());
  }

  template <typename Op, typename... Arguments>
  Value make(Arguments... arguments) {
    return builder.createOrFold<Op>(loc, arguments...);
  }

  template <typename OnReals, typename OnIntegers>
  Value byType(Value lhs, Value rhs, mlir::arith::FastMathFlags flags) {
    return isReal(lhs) ? make<OnReals>(lhs, rhs, flags)
                       : make<OnIntegers>(lhs, rhs);
  }

  llvm::SmallVector<Value> parts(Value number) {
    return emitParts(builder, loc, number);
  }
  Value fromParts(mlir::ValueRange parts) {
    return emitFromParts(builder, loc, parts);
  }

  Value number(mlir::Type type, double value);
  Value compare(mlir::arith::CmpFPredicate onReals,
                mlir::arith::CmpIPredicate onIntegers, Value lhs, Value rhs);
  Value isNonzero(Value value);
  Value cast(Value value, mlir::Type to);
  Value quotient(Value lhs, Value rhs);
  Value remainder(Value lhs, Value rhs);

private:
  Value isTrappingDivisor(Value divisor);
  Value saturate(Value real, mlir::Type to);

  mlir::OpBuilder &builder;
  mlir::Location loc;
};

} // namespace halley::ta
