// A tensor expression as an immutable value, in place of a statement's ops.
// Planning tries thousands of rearrangements of a statement, which would be too
// slow on operations. Terms are hash-consed, so comparing two is comparing
// pointers, and their constructors rewrite nothing.
#pragma once

#include "dialects/ta/Operators.h"
#include "dialects/ta/Presence.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace halley {

/// An argument of the region of a statement or a ta.reduce. It is valid for as
/// long as that op is.
using Index = mlir::Value;
using Indices = llvm::SmallSetVector<Index, 8>;

mlir::Value sizeOf(Index index);
std::optional<int64_t> knownSizeOf(Index index);
/// Infinite, in effect, unless it is known.
double largestSizeOf(Index index);
bool mayBeEmpty(Index index);
llvm::StringRef nameOf(Index index);

/// Null for a scalar.
ta::TensorType formatOf(mlir::Value value);

struct TermNode;
/// Equal terms from one TermPool are the same pointer.
using Term = const TermNode *;

/// One kind for each entry op of the ta dialect.
enum class TermKind : uint8_t {
  Access,
  Gather,
  Match,
  Scalar,
  Coordinate,
  Random,
  Map,
  Meet,
  Join,
  Full,
  Nonzero,
  Reduce
};

struct TermNode {
  TermKind kind{};
  mlir::Type type;
  ta::Operator op{};
  bool isZeroFilled = false;
  /// Of a Nonzero: its operand is hardly ever anything but 0.
  bool isRare = false;
  /// The second operand of Full is a Scalar.
  llvm::SmallVector<Term, 2> operands;
  /// An access's subscripts by level, a gather's prefix, a reduction's own
  /// indices from the outermost, or the indices that a coordinate, a match or a
  /// random number names.
  llvm::SmallVector<mlir::Value, 4> indices;
  /// A tensor, a scalar that is not constant, or a random key.
  mlir::Value value;
  mlir::TypedAttr constant;
  ta::TensorType format;
  mlir::StringAttr label;
  mlir::IntegerAttr pattern;
  /// In place of `value`, a temporary that planning has yet to emit.
  const struct Temporary *temporary = nullptr;

  /// Where it was first seen; null if a pass made it. Not part of its identity.
  mlir::LocationAttr loc;

  // The rest follows from the above.
  Indices free;
  /// Has an entry at every point, by its form alone.
  bool isEverywhere = false;
  /// A match counts, as it limits and drives loops as such an access does.
  bool hasSparseAccess = false;
  bool hasMatch = false;
  bool hasReduction = false;

  ta::Presence presence() const;
  mlir::Location locOr(mlir::Location other) const {
    return loc ? mlir::Location(loc) : other;
  }
  bool is(TermKind wanted) const { return kind == wanted; }
  bool is(TermKind wanted, ta::Operator with) const {
    return kind == wanted && op == with;
  }
  bool isSparseAccess() const { return is(TermKind::Access) && !isEverywhere; }
  /// Whether it is an access whose subscripts are all different indices.
  bool isPlainAccess() const {
    return is(TermKind::Access) && free.size() == indices.size();
  }
  bool isZero() const;
  bool isFiniteConstant() const;
  bool defaultsToZero() const { return is(TermKind::Full) && rhs()->isZero(); }
  Term operand() const { return operands.front(); }
  Term lhs() const { return operands.front(); }
  Term rhs() const { return operands.back(); }
  /// Accesses with the same key walk equal pos and crd arrays.
  const void *patternKey() const;
};

class TermPool {
public:
  Term make(TermNode node);

  /// An index that no statement binds yet. It lasts as long as the pool.
  Index newIndex(mlir::Value size, llvm::StringRef name);

  /// The subscripts are by level.
  Term access(mlir::StringAttr label, mlir::Value tensor,
              llvm::ArrayRef<Index> subscripts);
  Term map(ta::Operator op, Term term, mlir::Type type);
  Term cast(Term term, mlir::Type type);
  Term scalar(mlir::Value value, mlir::LocationAttr loc = {});
  Term constant(mlir::TypedAttr value, mlir::LocationAttr loc = {});
  Term number(mlir::Type type, double value);
  Term coordinate(Index index);
  Term meet(ta::Operator op, Term lhs, Term rhs, mlir::Type type);
  Term join(ta::Operator op, Term lhs, Term rhs);
  Term product(Term lhs, Term rhs);
  /// `term` where `filter` has an entry.
  Term filtered(Term term, Term filter);
  /// 1 where `term` has an entry.
  Term ones(Term term, mlir::Type type);
  Term full(Term term, Term otherwise);
  Term orZero(Term term) { return full(term, number(term->type, 0)); }
  Term match(Index index, Term term);
  Term nonzero(Term term, bool isRare = false);
  /// Has an entry where `term` has one that is 0.
  Term zerosOf(Term term);
  /// Has an entry unless the size of `index` is 0.
  Term unlessEmpty(Index index) { return nonzero(scalar(sizeOf(index))); }
  /// Has an entry where `term` is the `extreme` of some values that include it.
  Term attains(Term term, Term extreme);
  Term reduce(ta::Operator op, llvm::ArrayRef<Index> indices, Term body);
  /// It has an entry everywhere if `body` does.
  Term sum(llvm::ArrayRef<Index> indices, Term body);
  Term withOperands(Term term, llvm::ArrayRef<Term> operands);

  /// Rebuilds `term` from the leaves up, passing each node through `change`.
  Term rewrite(Term term, llvm::function_ref<Term(Term)> change);

private:
  struct ByContent : llvm::DenseMapInfo<Term> {
    static unsigned getHashValue(Term term);
    static bool isEqual(Term a, Term b);
  };
  std::deque<TermNode> nodes;
  /// They lend their arguments as indices, and are in no block.
  std::vector<mlir::OwningOpRef<ta::ReduceOp>> binders;
  llvm::DenseSet<Term, ByContent> known;
};

/// Simplifies `full(a, d)` to `a` where `a` has an entry everywhere, and
/// `nonzero(full(a, 0))` to `nonzero(a)`.
Term withoutIdleDefault(Term term, TermPool &pool);

/// The operand whose value a meet passes on, if it ignores the other's.
std::optional<unsigned> passedOperand(Term term);

/// The term that gives `term` its values, beneath any that only limit it.
Term withoutFilters(Term term);

Term withoutCast(Term term);

/// The coordinate in each level, if the position has the form that the frontend
/// gives it: `(c0 * size1 + c1) * size2 + c2`, and so on. Otherwise empty.
llvm::SmallVector<Term> coordinatesOfGather(Term gather);

/// The MAX or MIN whose coordinate an ARGMAX or ARGMIN gives.
ta::Operator extremeOf(Term reduce);

bool haveSameIndices(Term a, Term b);

/// Whether it gives the same bits in any kernel. A sum or a library function
/// may round differently.
bool isRepeatable(Term term);

/// Visits `term` and all beneath it, parents first.
void walk(Term term, llvm::function_ref<void(Term)> visit);

/// The accesses in `term`, from left to right, each once.
llvm::SmallVector<Term> accessesIn(Term term);

} // namespace halley
