// Short names for the index arithmetic and control flow that loops are made of.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace halley {

using Values = llvm::SmallVector<mlir::Value>;

/// Folds as it goes.
class IndexBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;

  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  explicit IndexBuilder(mlir::Operation *before)
      : ImplicitLocOpBuilder(before->getLoc(), before) {}

  Value index(int64_t number);
  Value truth(bool holds);
  static bool isTrue(Value condition);
  Value add(Value a, Value b) { return fold<mlir::arith::AddIOp>(a, b); }
  Value add(Value a, int64_t b) { return add(a, index(b)); }
  Value sub(Value a, Value b) { return fold<mlir::arith::SubIOp>(a, b); }
  Value mul(Value a, Value b) { return fold<mlir::arith::MulIOp>(a, b); }
  Value min(Value a, Value b) { return fold<mlir::arith::MinSIOp>(a, b); }
  Value max(Value a, Value b) { return fold<mlir::arith::MaxSIOp>(a, b); }
  Value less(Value a, Value b);
  Value atMost(Value a, Value b);
  Value equal(Value a, Value b);
  /// From `begin`, and before `end`.
  Value isBetween(Value begin, Value a, Value end) {
    return both(atMost(begin, a), less(a, end));
  }
  Value bitAnd(Value a, Value b) { return fold<mlir::arith::AndIOp>(a, b); }
  Value bitOr(Value a, Value b) { return fold<mlir::arith::OrIOp>(a, b); }
  /// To a multiple of a power of two.
  Value roundDown(Value a, int64_t to) { return bitAnd(a, index(-to)); }
  Value both(Value a, Value b) { return bitAnd(a, b); }
  Value either(Value a, Value b) { return bitOr(a, b); }
  Value negate(Value a) { return fold<mlir::arith::XOrIOp>(a, truth(true)); }
  Value select(Value condition, Value a, Value b) {
    return fold<mlir::arith::SelectOp>(condition, a, b);
  }
  /// `number`, plus 1 if `condition` holds.
  Value countIf(Value number, Value condition);

  Value lengthOf(Value array);
  Value load(Value array, Value position);
  Value loadIndex(Value array, Value position);
  /// Converts an index to the array's element type.
  void store(Value value, Value array, Value position);

  /// An scf.if, or just `then` if the condition is known to hold. Without
  /// `otherwise` it has no results.
  Values branch(Value condition, llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise = {});
  using LoopBody = llvm::function_ref<Values(Value, mlir::ValueRange)>;
  mlir::scf::ForOp stridedLoop(Value begin, Value end, Value step,
                               mlir::ValueRange initial, LoopBody body);
  /// An scf.for with step 1.
  Values countedLoop(Value begin, Value end, mlir::ValueRange initial,
                     LoopBody body);
  Values whileLoop(mlir::ValueRange initial,
                   llvm::function_ref<Value(mlir::ValueRange)> condition,
                   llvm::function_ref<Values(mlir::ValueRange)> body);

private:
  template <typename Op, typename... Arguments>
  Value fold(Arguments... arguments) {
    return createOrFold<Op>(arguments...);
  }
};

} // namespace halley
