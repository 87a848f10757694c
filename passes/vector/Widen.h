// Several iterations of a loop's body, as one on vectors.
#pragma once

#include "dialects/ta/Operators.h"
#include "passes/support/IndexBuilder.h"
#include "passes/vector/Lanes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

namespace halley {

class Widener {
public:
  Widener(IndexBuilder &builder, mlir::scf::ForOp loop, const Lanes &lanes,
          int64_t width)
      : builder(builder), loop(loop), lanes(lanes), width(width) {}

  /// Vectors to carry in place of the loop's values, which fold to nothing.
  llvm::SmallVector<mlir::Value> start(mlir::ValueRange carried);
  /// Runs the iterations from `first`; if `count` is given, only so many of
  /// them.
  llvm::SmallVector<mlir::Value> emit(mlir::Value first, mlir::Value count,
                                      mlir::ValueRange vectors);
  /// Likewise, where so many of the first lanes are iterations that are `done`.
  llvm::SmallVector<mlir::Value> emitOverlapping(mlir::Value first,
                                                 mlir::Value done,
                                                 mlir::ValueRange vectors);
  /// Folds the vectors into what was carried before them.
  llvm::SmallVector<mlir::Value> finish(mlir::ValueRange carried,
                                        mlir::ValueRange vectors);

private:
  /// Complex numbers lie in a vector as in memory, with their parts in turn.
  mlir::VectorType widen(mlir::Type type) const {
    return mlir::VectorType::get(llvm::isa<mlir::ComplexType>(type) ? 2 * width
                                                                    : width,
                                 ta::partTypeOf(type));
  }

  /// Where a vector is loaded or stored, and which of its items are.
  struct Place {
    mlir::Value array, position, mask;
  };
  Place placeOf(mlir::Value array, mlir::Value position, mlir::Value laneMask);
  mlir::Value emitComplex(mlir::Operation &op);
  mlir::Type typeFor(mlir::Value value) const;
  mlir::Value laneNumbers(mlir::Type type);
  mlir::Value compareLanes(mlir::arith::CmpIPredicate predicate,
                           mlir::Value limit);
  llvm::SmallVector<mlir::Value> emitBody(mlir::Value first,
                                          mlir::ValueRange vectors);
  mlir::Value vectorOf(mlir::Value value);
  void emitOp(mlir::Operation &op);
  void emitControl(mlir::Operation &op);
  void emitStore(mlir::memref::StoreOp store);
  mlir::Value emitLoad(mlir::memref::LoadOp load);
  mlir::Value emitLaneByLane(mlir::Value loaded);
  mlir::Value emitLane(mlir::Value value, int64_t lane);

  IndexBuilder &builder;
  mlir::scf::ForOp loop;
  const Lanes &lanes;
  int64_t width;
  /// To a vector for what varies, and otherwise to the first lane's value.
  mlir::IRMapping mapping;
  /// The lanes that count, and those that may load. Null means all.
  mlir::Value mask, loadMask;
};

} // namespace halley
