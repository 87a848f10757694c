// Emits the terms of one formula: as arith if they are scalars, and otherwise
// as entries in a ta.compute.
#pragma once

#include "frontend/emit/Emitter.h"

namespace halley::frontend {

class FormulaEmitter {
public:
  /// Checks that the sizes of the indices agree.
  FormulaEmitter(Emitter &emitter, const Formula &formula)
      : emitter(emitter), builder(emitter.builder), formula(formula),
        sizes(sizeIndices(emitter, formula)), bound(formula.indices.size()) {}

  mlir::Value scalar(const Term &term, mlir::Type type);
  mlir::Value condition(const Term &term);
  mlir::Value tensor(const Compute &statement);

private:
  mlir::Type typeOf(const Term &term) { return emitter.typeOf(term.type); }
  mlir::Location locate(const Term &term) { return emitter.locate(term.place); }
  /// The type in which a binary term takes one of its operands.
  mlir::Type operandType(const Term &term, unsigned operand);

  // Scalars.cpp

  mlir::Value ownScalar(const Term &term);
  mlir::Value binaryScalar(const Term &term);
  mlir::Value shortCircuit(const Term &term);
  mlir::Value dimension(const Term &term);

  // Entries.cpp

  /// A scalar that looks at entries.
  mlir::Value computedScalar(const Term &term);
  /// Fills the region of `op`, which binds `indices`.
  void emitBody(mlir::Operation *op, llvm::ArrayRef<unsigned> indices,
                llvm::function_ref<mlir::Value()> emitEntry);
  llvm::SmallVector<mlir::Value> sizesOf(llvm::ArrayRef<unsigned> indices);
  llvm::SmallVector<llvm::StringRef> namesOf(llvm::ArrayRef<unsigned> indices);
  /// Emits before the enclosing ta.compute.
  mlir::Value outside(llvm::function_ref<mlir::Value()> emitValue);
  mlir::Value number(const Term &term, mlir::TypedAttr value);

  mlir::Value entry(const Term &term, mlir::Type type);
  /// Like `entry`, but a single entry such as `A[2, 0]` may be absent.
  mlir::Value storedEntry(const Term &term, mlir::Type type);
  mlir::Value ownEntry(const Term &term);
  mlir::Value access(const Term &term);
  mlir::Value random(const Term &term);
  mlir::Value meet(const Term &term);
  mlir::Value truth(const Term &term, mlir::Type type);
  mlir::Value reduction(const Term &term);

  Emitter &emitter;
  mlir::OpBuilder &builder;
  const Formula &formula;
  /// By index: its size, and the block argument that now stands for it.
  llvm::SmallVector<mlir::Value> sizes;
  llvm::SmallVector<mlir::Value> bound;
  ta::ComputeOp enclosing;
};

/// The entry as one of `type`.
mlir::Value castEntry(mlir::OpBuilder &builder, mlir::Value entry,
                      mlir::Type type);

} // namespace halley::frontend
