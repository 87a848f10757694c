// The function that a kernel's loops are being emitted into.
#pragma once

#include "dialects/it/IT.h"
#include "dialects/rt/RT.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

namespace halley {

using Values = llvm::SmallVector<mlir::Value>;

/// A builder with short names for index arithmetic, which folds as it goes, and
/// a map from the index tree's values to the loops'.
class Frame : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;

  /// Values from outside the kernel become arguments of `entry`, if given.
  Frame(mlir::Location loc, const mlir::OpBuilder &builder, mlir::Block *entry,
        unsigned indexWidth)
      : ImplicitLocOpBuilder(loc, builder), entry(entry),
        indexWidth(indexWidth) {}

  Value lookUp(Value treeValue);
  Values lookUp(mlir::ValueRange treeValues);
  void bind(mlir::ValueRange treeValues, mlir::ValueRange values) {
    mapping.map(treeValues, values);
  }
  void cloneOp(mlir::Operation &op);
  /// What the caller must pass for the arguments that were added.
  llvm::ArrayRef<Value> captured() const { return captures; }

  /// Emits what `emit` does at the top of the function, after earlier such ops.
  void atTop(llvm::function_ref<void()> emit);
  Value array(Value treeTensor, rt::ArrayKind kind,
              std::optional<unsigned> level = {});
  static mlir::MemRefType arrayOf(mlir::Type element) {
    return mlir::MemRefType::get({mlir::ShapedType::kDynamic}, element);
  }
  mlir::Type coordinateType() { return getIntegerType(indexWidth); }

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
  Value equal(Value a, Value b);
  Value both(Value a, Value b) { return fold<mlir::arith::AndIOp>(a, b); }
  Value either(Value a, Value b) { return fold<mlir::arith::OrIOp>(a, b); }
  Value negate(Value a) { return fold<mlir::arith::XOrIOp>(a, truth(true)); }
  Value select(Value condition, Value a, Value b) {
    return fold<mlir::arith::SelectOp>(condition, a, b);
  }
  /// `number`, plus 1 if `condition` holds.
  Value countIf(Value number, Value condition);

  Value load(Value array, Value position);
  Value loadIndex(Value array, Value position);
  /// Converts an index to the array's element type.
  void store(Value value, Value array, Value position);
  Value seek(Value crd, Value begin, Value end, Value target);

  /// An scf.if, or just `then` if the condition is known to hold. Without
  /// `otherwise` it has no results.
  Values branch(Value condition, llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise = {});
  /// An scf.for with step 1.
  Values countedLoop(Value begin, Value end, mlir::ValueRange initial,
                     llvm::function_ref<Values(Value, mlir::ValueRange)> body,
                     bool isIndependent = false);
  Values whileLoop(mlir::ValueRange initial,
                   llvm::function_ref<Value(mlir::ValueRange)> condition,
                   llvm::function_ref<Values(mlir::ValueRange)> body);

private:
  template <typename Op, typename... Arguments>
  Value fold(Arguments... arguments) {
    return createOrFold<Op>(arguments...);
  }

  mlir::Block *entry;
  unsigned indexWidth;
  mlir::IRMapping mapping;
  Values captures;
  mlir::Operation *lastAtTop = nullptr;
  llvm::DenseMap<std::tuple<Value, rt::ArrayKind, unsigned>, Value> arrays;
};

} // namespace halley
