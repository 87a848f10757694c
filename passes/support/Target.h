// What the passes know of the machine that the code is for.
#pragma once

#include "dialects/ta/TA.h"

#include "mlir/IR/BuiltinOps.h"

namespace halley {

/// Whether it has the attribute `ta.gpu`.
inline bool isOnGpu(mlir::Operation *op) {
  return op->hasAttr(ta::TADialect::GpuAttrHelper::getNameStr());
}
inline void putOnGpu(mlir::Operation *op) {
  op->setAttr(ta::TADialect::GpuAttrHelper::getNameStr(),
              mlir::UnitAttr::get(op->getContext()));
}

/// The defaults describe a CPU. Costs are rough cycles, and only their ratios
/// matter.
struct TargetDescription {
  bool hasGpu = false, hasRanks = false;
  /// The size of a vector register.
  int64_t vectorBytes = 32;

  // For each evaluation of a term.
  double arithmetic = 0.5, costlyArithmetic = 20;
  double load = 1, stridedLoad = 4, search = 12;
  // For each entry that reaches the result, by its kind of it.write.
  double store = 1, accumulate = 2, append = 2, workspace = 4, collect = 40;
  // For each entry that the runtime reorders: of a dense tensor, of a sparse
  // matrix, and of any other.
  double tiledTranspose = 8, transpose = 25, sort = 100;
  /// A typical innermost iteration, with its loads.
  double iteration = 4;
  /// How much faster than scalar loops vectors are, and BLAS than vectors.
  double vectorSpeedUp = 4, blasSpeedUp = 8;
  /// The factor for threads that share no outer index of the result, and so
  /// must combine what they make.
  double combining = 1.3;

  /// Up to this many innermost iterations are not worth a launch.
  int64_t serialWork = 1 << 14;

  /// For the module around `op`.
  static TargetDescription of(mlir::Operation *op) {
    TargetDescription target;
    auto module = op->getParentOfType<mlir::ModuleOp>();
    if (auto bytes = vectorBytesOf(op).getAttr(module))
      target.vectorBytes = bytes.getInt();
    target.hasRanks =
        module->hasAttr(ta::TADialect::RanksAttrHelper::getNameStr());
    // There, what threads combine is sorted.
    target.hasGpu = isOnGpu(module);
    if (target.hasGpu)
      target.combining = 40;
    return target;
  }

  static ta::TADialect::VectorBytesAttrHelper
  vectorBytesOf(mlir::Operation *op) {
    return op->getContext()
        ->getLoadedDialect<ta::TADialect>()
        ->getVectorBytesAttrHelper();
  }
};

} // namespace halley
