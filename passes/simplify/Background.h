// An expression as a sparse part over a background. In `A[i, j] - m[j]`, the
// *support* is where the sparse A has entries, and the *background* is the
// value elsewhere, `0 - m[j]`.
#pragma once

#include "passes/support/Presence.h"

namespace halley {

/// What a term is wherever `support` has no entry.
struct Background {
  /// Null if the term is absent there.
  Term value = nullptr;
  /// Null if it has no entries at all.
  Term support = nullptr;
};

class Backgrounds {
public:
  /// Scalars are worked out at the builder's place.
  Backgrounds(mlir::OpBuilder &builder, mlir::Location loc, TermPool &pool)
      : builder(builder), loc(loc), pool(pool) {}

  /// At worst it is the term itself, with no support.
  Background of(Term term);
  /// The union of two supports.
  Term either(Term a, Term b) {
    return a && b ? eitherOf(a, b, pool) : a ? a : b;
  }

private:
  Background ofBinary(Term term);
  Background ofOperand(Term term, Term operand, Term other);
  Background ofUnary(Term term);
  Term solutionsOf(Term term);
  Term applied(Term term, Term left, Term right);
  std::optional<Background> absorbing(Term term, const Background &zero,
                                      Term other, const Background &ofOther);
  std::optional<Background> intersected(Term term, const Background &lhs,
                                        const Background &rhs);

  mlir::OpBuilder &builder;
  mlir::Location loc;
  TermPool &pool;
};

/// Whether `term` is neither infinite nor NaN, by its form alone.
bool isFinite(Term term);

} // namespace halley
