// Warns of a scalar that reads as a product's shared index. If `k` is a scalar,
// `A[i, k] * B[k, j]` is one column times one row, and sums over nothing.

#include "frontend/check/FormulaBuilder.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace halley::frontend {

using Scalars = SmallSetVector<const Variable *, 2>;

/// `k` and `k2` are, but `pivot` is not.
static bool isNamedLikeIndex(const Variable &scalar) {
  return all_of(StringRef(scalar.name).drop_front(), isDigit);
}

/// Those that are a whole subscript, outside SUM and its kin.
static Scalars scalarSubscripts(const Term &term) {
  Scalars found;
  for (const Subscript &subscript : term.subscripts)
    if (term.kind == Term::Access && subscript.fixed &&
        subscript.fixed->root->kind == Term::Scalar)
      found.insert(subscript.fixed->root->variable);
  if (term.kind != Term::Reduce)
    for (const Term *operand : term.operands)
      found.set_union(scalarSubscripts(*operand));
  return found;
}

/// Whether `term` is the target's old value, or a sum with that as a term.
static bool addsTo(const Variable *target, const Term &term) {
  if (term.kind == Term::Access)
    return term.variable == target;
  return term.kind == Term::Join && any_of(term.operands, [&](const Term *of) {
           return addsTo(target, *of);
         });
}

/// Null if `product` shares no scalar that could be mistaken for an index.
static const Variable *findFalseIndex(const Term &product, const Term *assigned,
                                      bool isAccumulated) {
  for (const Variable *scalar : scalarSubscripts(*product.operands[1])) {
    bool isRunThrough =
        scalar->isCounter && (product.isScalar() || isAccumulated);
    bool isKept = assigned && scalarSubscripts(*assigned).contains(scalar);
    if (isNamedLikeIndex(*scalar) && !isRunThrough && !isKept &&
        scalarSubscripts(*product.operands[0]).contains(scalar))
      return scalar;
  }
  return nullptr;
}

void warnOfFalseIndices(const Term &term, const Term *assigned,
                        Diagnostics &diagnostics, bool isAccumulated) {
  isAccumulated |= assigned && addsTo(assigned->variable, term);
  for (const Term *operand : term.operands)
    warnOfFalseIndices(*operand, assigned, diagnostics, isAccumulated);
  if (term.kind != Term::Product || term.reduced.any())
    return;
  if (const Variable *scalar = findFalseIndex(term, assigned, isAccumulated))
    diagnostics
        .warning(term.place,
                 "this product does not reduce '{0}', because '{0}' is a "
                 "scalar and picks one coordinate; to reduce, give the index "
                 "another name, and if one coordinate is meant, write {1}",
                 scalar->name, term.place == "*" ? ".*" : "@(op)")
        .note(scalar->place, "'{0}' is declared here", scalar->name);
}

} // namespace halley::frontend
