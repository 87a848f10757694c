// What is known at one depth of an index tree that is being built.
#pragma once

#include "dialects/it/IT.h"
#include "passes/support/Term.h"

namespace halley {

/// A term's value at one point.
struct Entry {
  mlir::Value value;
  /// Null if the entry is sure to be present.
  mlir::Value present;
  /// What `value` is when the entry is absent, if that is known.
  mlir::TypedAttr absence;
};

/// A loop's body gets a copy of the scope around it.
class Scope {
public:
  Scope(mlir::OpBuilder &builder, mlir::Location loc)
      : builder(&builder), loc(loc) {}

  /// The scope of `loop`'s body, in which `index` is bound.
  Scope enter(it::ForOp loop, Index index) const;

  /// A subscript's value here; null for an index that is not bound yet.
  mlir::Value coordinateOf(mlir::Value subscript) const;
  bool binds(Term term) const;

  /// Descends `access` as far as its subscripts are bound. Accesses with one
  /// pattern and the same subscripts get the same cursor.
  mlir::TypedValue<it::CursorType> cursorOf(Term access);
  /// The domain of the level beneath `cursor`.
  mlir::Value levelBeneath(mlir::Value cursor);

  /// These three take and give null for a condition that is sure to hold.
  mlir::Value presenceOf(mlir::Value cursor);
  mlir::Value both(mlir::Value a, mlir::Value b);
  mlir::Value either(mlir::Value a, mlir::Value b);

  std::optional<Entry> entryOf(Term term) const;
  void setEntry(Term term, Entry entry) { entries[term] = entry; }

private:
  void assume(mlir::Value conditionOrCursor);
  mlir::Value sizeOfLevel(Term access, unsigned level);

  mlir::OpBuilder *builder;
  mlir::Location loc;
  llvm::SmallDenseMap<Index, mlir::Value> coordinates;
  llvm::SmallDenseMap<const void *, mlir::Value> roots;
  /// By parent and coordinate.
  llvm::DenseMap<std::pair<mlir::Value, mlir::Value>, mlir::Value> children;
  llvm::DenseMap<mlir::Value, mlir::Value> levels, presences;
  llvm::DenseSet<mlir::Value> assumed;
  llvm::DenseMap<Term, Entry> entries;
};

} // namespace halley
