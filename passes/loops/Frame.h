// The function that a kernel's loops are being emitted into.
#pragma once

#include "dialects/it/IT.h"
#include "dialects/rt/RT.h"
#include "passes/support/IndexBuilder.h"

#include "mlir/IR/IRMapping.h"

namespace halley {

/// A builder with a map from the index tree's values to the function's.
class Frame : public IndexBuilder {
public:
  /// Values from outside `kernel` become arguments of `function`. Without one,
  /// the kernel's ops go where it stands.
  Frame(mlir::Operation *kernel, rt::KernelOp function)
      : IndexBuilder(kernel), kernel(kernel), function(function) {
    if (function)
      setInsertionPointToEnd(&function.front());
  }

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
  /// The caller takes it from the tensor, and passes it in.
  Value array(Value tensor, rt::ArrayKind kind,
              std::optional<unsigned> level = {});
  static mlir::MemRefType arrayOf(mlir::Type element) {
    return mlir::MemRefType::get({mlir::ShapedType::kDynamic}, element);
  }

  Value seek(Value crd, Value begin, Value end, Value target);

private:
  mlir::Operation *kernel;
  rt::KernelOp function;
  mlir::IRMapping mapping;
  Values captures;
  mlir::Operation *lastAtTop = nullptr;
  llvm::DenseMap<std::tuple<Value, rt::ArrayKind, unsigned>, Value> arrays;
  llvm::DenseMap<std::pair<Value, unsigned>, int64_t> levelNumbers;
};

} // namespace halley
