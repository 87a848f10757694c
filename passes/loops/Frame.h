// The function that a kernel's loops are being emitted into.
#pragma once

#include "dialects/it/IT.h"
#include "dialects/rt/RT.h"
#include "passes/loops/IndexBuilder.h"

#include "mlir/IR/IRMapping.h"

namespace halley {

/// A builder with a map from the index tree's values to the function's.
class Frame : public IndexBuilder {
public:
  /// Values from outside the kernel become arguments of `entry`, if given.
  Frame(mlir::Location loc, const mlir::OpBuilder &builder, mlir::Block *entry,
        unsigned indexWidth)
      : IndexBuilder(loc, builder), entry(entry), indexWidth(indexWidth) {}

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
  mlir::Type indexArrayElement() { return getIntegerType(indexWidth); }

  Value seek(Value crd, Value begin, Value end, Value target);

private:
  mlir::Block *entry;
  unsigned indexWidth;
  mlir::IRMapping mapping;
  Values captures;
  mlir::Operation *lastAtTop = nullptr;
  llvm::DenseMap<std::tuple<Value, rt::ArrayKind, unsigned>, Value> arrays;
};

} // namespace halley
