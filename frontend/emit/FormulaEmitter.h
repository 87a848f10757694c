// Emits the terms of one formula: as arith if they are scalars, and otherwise
// as entries in a ta.compute.
#pragma once

#include "frontend/emit/Emitter.h"

namespace halley::frontend {

class FormulaEmitter {
public:
  using Value = mlir::Value;

  /// Checks that the sizes of the indices agree.
  FormulaEmitter(Emitter &emitter, const Formula &formula)
      : emitter(emitter), builder(emitter.builder), formula(formula),
        sizes(sizeIndices(emitter, formula)), bound(formula.indices.size()) {}

  Value scalar(const Term &term, mlir::Type type);
  Value condition(const Term &term);
  Value tensor(const Compute &statement);
  Value slice(const Update &update);
  Value scatter(const Update &update);
  /// The coordinates at which the formula is not 0, as a dense vector.
  Value find(mlir::Type vector);

private:
  using EmitEntry = llvm::function_ref<Value()>;

  mlir::Type typeOf(const Term &term) { return emitter.typeOf(term.type); }
  mlir::Location locate(const Term &term) { return emitter.locate(term.place); }
  /// The type in which a binary term takes one of its operands.
  mlir::Type operandType(const Term &term, unsigned operand);

  // Scalars.cpp

  Value ownScalar(const Term &term);
  Value binaryScalar(const Term &term);
  Value shortCircuit(const Term &term);
  Value dimension(const Term &term);

  // Statements.cpp

  /// A ta.compute over `indices`, which are the result's dimensions unless `at`
  /// is given.
  ta::ComputeOp compute(mlir::Location loc, mlir::Type type,
                        llvm::StringRef label, llvm::ArrayRef<unsigned> indices,
                        mlir::TypedAttr fill, EmitEntry emitEntry,
                        llvm::ArrayRef<int64_t> at = {});
  /// A ta.reduce, unless there are no indices.
  Value reduce(mlir::Location loc, ta::Operator op, mlir::Type type,
               IndexSet indices, EmitEntry emitEntry);
  /// Fills the region of `op`, which binds `indices`.
  void emitBody(mlir::Operation *op, llvm::ArrayRef<unsigned> indices,
                EmitEntry emitEntry);
  llvm::SmallVector<Value> sizesOf(llvm::ArrayRef<unsigned> indices);
  llvm::SmallVector<llvm::StringRef> namesOf(llvm::ArrayRef<unsigned> indices);
  /// Emits before the enclosing ta.compute, if there is one.
  Value outside(llvm::function_ref<Value()> emitValue);
  /// Likewise, but only the first time for each `key`. A term may be emitted in
  /// several statements, and its calls and random keys must not be.
  Value once(const void *key, llvm::function_ref<Value()> emitValue);
  /// A scalar that looks at entries.
  Value computedScalar(const Term &term);
  /// The root, as a target of this type stores it.
  Value storedValue(ta::TensorType target);

  // Entries.cpp

  Value entry(const Term &term, mlir::Type type);
  /// Like `entry`, but a single entry such as `A[2, 0]` may be absent.
  Value storedEntry(const Term &term, mlir::Type type);
  Value ownEntry(const Term &term);
  Value random(const Term &term);
  Value meet(const Term &term);
  Value truth(const Term &term, mlir::Type type);
  Value reduction(const Term &term);
  Value where(const Term &term);
  Value number(mlir::Location loc, mlir::TypedAttr value);
  /// These make entries of entries.
  Value apply(ta::Operator op, Value left, Value right);
  Value apply(ta::Operator op, Value left, mlir::TypedAttr right);
  Value filtered(Value entry, Value filter) {
    return apply(ta::Operator::First, entry, filter);
  }
  Value nonzero(Value entry) {
    return ta::NonzeroOp::create(builder, entry.getLoc(), entry);
  }
  Value full(Value entry, mlir::TypedAttr otherwise);
  /// Has an entry where `entry` is 0 or has none.
  Value zeroOrAbsent(Value entry);

  // Subscripts.cpp

  Value access(const Term &term);
  Value accessAt(mlir::Location loc, llvm::StringRef name, Value tensor,
                 llvm::ArrayRef<unsigned> indices);
  Value gatherDense(const Term &term);
  Value gatherSparse(const Term &term);
  /// Null for a computed one.
  llvm::SmallVector<Value> plainSubscripts(const Term &access);
  Value fixedCoordinate(const Term &access, unsigned dimension);
  /// Any kind of subscript, as an entry of i64. It is checked if it reads a
  /// tensor.
  Value subscriptEntry(const Term &access, unsigned dimension);
  /// The size of one of the accessed tensor's dimensions, likewise.
  Value sizeEntry(const Term &access, unsigned dimension);
  /// Stops the program if `emitSubscript` has an entry out of range at any
  /// point of `indices`.
  void checkRange(const Term &access, unsigned dimension, IndexSet indices,
                  EmitEntry emitSubscript);

  // Updates.cpp

  Value update(const Update &update, EmitEntry emitEntry);
  /// `entry`, where the target's indices match the left side's subscripts.
  Value landed(const Update &update, Value entry);
  void checkLandings(const Update &update);
  Value refill(const Update &update, Value tensor);
  Value splice(const Update &slice);

  // Along.cpp

  Value along(const Term &term);
  Value storeOperand(const Term &along, llvm::ArrayRef<unsigned> order);

  Emitter &emitter;
  mlir::OpBuilder &builder;
  const Formula &formula;
  /// By index: its size, and the block argument that now stands for it.
  llvm::SmallVector<Value> sizes;
  llvm::SmallVector<Value> bound;
  ta::ComputeOp enclosing;
  llvm::DenseMap<const void *, Value> emitted;
  /// The computed subscripts whose ranges have been checked.
  llvm::SmallPtrSet<const Term *, 4> checked;
};

/// The entry as one of `type`.
mlir::Value castEntry(mlir::OpBuilder &builder, mlir::Value entry,
                      mlir::Type type);

} // namespace halley::frontend
