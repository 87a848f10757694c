// Which indices are reduced where.
//
// What a term leaves unreduced depends on which indices are needed outside it,
// and across a `+` that depends in turn on what the other term leaves. Asked
// recursively this takes exponential time. But no index affects another, so two
// sets per term answer every such question: what it leaves if all indices are
// needed, and if none is.

#include "dialects/ta/Presence.h"
#include "frontend/check/FormulaBuilder.h"

using namespace llvm;

namespace halley::frontend {
namespace {

struct Summary {
  /// The indices that it uses outside SUM and its kin.
  IndexSet used;
  IndexSet leftIfNeeded;
  IndexSet leftOtherwise;
};

/// What a term's surroundings ask of it.
struct Surroundings {
  IndexSet needed;
  /// Needed beyond the chain of products that it is in, and not by the target.
  IndexSet barred;
  /// The target's, and those that enclosing terms reduce.
  IndexSet bound;
};

IndexSet ownIndices(const Term &term) {
  IndexSet own;
  if (term.kind == Term::Coordinate)
    own.set(term.index);
  for (const Subscript &subscript : term.subscripts)
    if (!subscript.fixed)
      own.set(subscript.index);
  return own;
}

ta::Presence presenceOf(Term::Kind kind) {
  switch (kind) {
  case Term::Access:
    return ta::Presence::Stored;
  case Term::Constant:
  case Term::Scalar:
  case Term::Coordinate:
  case Term::Random:
  case Term::Time:
  case Term::Nnz:
  case Term::Dim:
  case Term::Result:
  case Term::Test:
  case Term::Has:
  case Term::Full:
    return ta::Presence::Everywhere;
  case Term::Map:
  case Term::Meet:
  // Along an index of size 0, these two are given their identity.
  case Term::Product:
  case Term::Reduce:
    return ta::Presence::Intersection;
  case Term::Join:
    return ta::Presence::Union;
  case Term::Select:
    return ta::Presence::Tested;
  }
}

bool isEverywhere(const Term &term) {
  return term.isScalar() ||
         ta::isEverywhere(presenceOf(term.kind),
                          term.variable &&
                              term.variable->tensorType().isDense(),
                          term.operands);
}

bool isSumOfProducts(const Term &term) {
  return term.kind == Term::Product && term.fold == ta::Operator::Add &&
         term.op == ta::Operator::Mul;
}

class Placer {
public:
  Placer(const Formula &formula, IndexSet target, Diagnostics &diagnostics)
      : formula(formula), target(target), diagnostics(diagnostics) {}

  LogicalResult run() {
    summarise(*formula.root);
    return place(*formula.root, {.needed = target, .bound = target});
  }

private:
  IndexSet leftBy(const Term *term, IndexSet needed) {
    const Summary &summary = summaries.at(term);
    return (summary.leftIfNeeded & needed) | (summary.leftOtherwise & ~needed);
  }

  IndexSet neededBy(const Term &term, unsigned operand, IndexSet needed) {
    if (term.operands.size() < 2)
      return needed;
    const Term *other = term.operands[1 - operand];
    return needed | (term.kind == Term::Join ? leftBy(other, needed)
                                             : summaries.at(other).used);
  }

  IndexSet leftByOperand(const Term &term, unsigned operand, IndexSet needed) {
    return leftBy(term.operands[operand], neededBy(term, operand, needed));
  }

  IndexSet sharedBy(const Term &product, IndexSet needed) {
    return leftByOperand(product, 0, needed) &
           leftByOperand(product, 1, needed);
  }

  IndexSet reducedBy(const Term &term, IndexSet needed) {
    if (term.kind == Term::Product)
      return sharedBy(term, needed) & ~needed;
    if (term.kind == Term::Reduce)
      return leftByOperand(term, 0, needed) & ~needed;
    return {};
  }

  IndexSet computeLeft(const Term &term, IndexSet needed) {
    IndexSet left = ownIndices(term);
    for (unsigned operand : seq<unsigned>(term.operands.size()))
      left |= leftByOperand(term, operand, needed);
    return left & ~reducedBy(term, needed);
  }

  void summarise(const Term &term) {
    IndexSet used = ownIndices(term);
    for (const Term *operand : term.operands) {
      summarise(*operand);
      if (term.kind != Term::Reduce)
        used |= summaries.at(operand).used;
    }
    summaries.try_emplace(&term, used, computeLeft(term, ~IndexSet()),
                          computeLeft(term, {}));
  }

  LogicalResult place(Term &term, const Surroundings &around) {
    term.reduced = reducedBy(term, around.needed);
    if (term.kind == Term::Product && failed(checkProduct(term, around)))
      return failure();
    term.free = term.kind == Term::Random ? around.bound : ownIndices(term);
    for (auto [number, operand] : enumerate(term.operands)) {
      IndexSet needed = neededBy(term, number, around.needed);
      IndexSet barred = operand->isLink ? around.barred : needed & ~target;
      if (failed(
              place(*operand, {needed, barred, around.bound | term.reduced})))
        return failure();
      term.free |= operand->free & ~term.reduced;
    }
    term.isEverywhere = isEverywhere(term);
    if (term.kind == Term::Full)
      return checkFull(term);
    return term.kind == Term::Reduce ? checkReduction(term) : success();
  }

  LogicalResult checkProduct(const Term &product, const Surroundings &around);
  LogicalResult checkReduction(const Term &reduction);
  LogicalResult checkFull(const Term &full);

  StringRef firstName(IndexSet set) const {
    return formula.indices[membersOf(set).front()].name;
  }

  const Formula &formula;
  IndexSet target;
  Diagnostics &diagnostics;
  SmallDenseMap<const Term *, Summary> summaries;
};

LogicalResult Placer::checkProduct(const Term &product,
                                   const Surroundings &around) {
  IndexSet left = leftByOperand(product, 0, around.needed);
  IndexSet right = leftByOperand(product, 1, around.needed);
  if (IndexSet kept = left & right & around.barred; kept.any())
    return diagnostics.error(
        product.place,
        "this product is ambiguous: both sides have index '{0}', which is also "
        "used outside it; to reduce '{0}' here, give it another name, and to "
        "keep it, write {1}",
        firstName(kept), product.place == "*" ? ".*" : ".* or @(op)");
  if (product.place == "*" && product.isEnclosed && left == right &&
      left.any() && product.reduced.none())
    diagnostics.warning(product.place,
                        "this * is element-wise, because index '{0}' is needed "
                        "outside it; write .* if that is meant, or use another "
                        "name for '{0}' to sum over it",
                        firstName(left));
  return success();
}

LogicalResult Placer::checkReduction(const Term &reduction) {
  const Term &operand = *reduction.operands[0];
  Span name = reduction.place;
  if (ta::traitsOf(reduction.fold).givesCoordinate &&
      reduction.reduced.count() > 1)
    return diagnostics.error(name,
                             "{0} gives one coordinate, but has {1} indices to "
                             "reduce; reduce the others first, as with {2}",
                             name, reduction.reduced.count(),
                             name.drop_front(StringRef("ARG").size()));
  if (reduction.reduced.any() ||
      (isSumOfProducts(operand) && operand.reduced.any() && name == "SUM"))
    return success();
  if (IndexSet kept = operand.free & summaries.at(&operand).used; kept.any())
    return diagnostics.error(name,
                             "{0} has no index to reduce: '{1}' is needed "
                             "outside it; use another name inside",
                             name, firstName(kept));
  if (summaries.at(&operand).used.any())
    return diagnostics.error(name,
                             "{0} has no index to reduce: a product inside has "
                             "already reduced '{1}'; write .* to keep it",
                             name, firstName(summaries.at(&operand).used));
  return diagnostics.error(
      name, "{0} has no index to reduce; give it a tensor, as in {0}(x[i])",
      name);
}

LogicalResult Placer::checkFull(const Term &full) {
  if (full.operands[1]->isScalar())
    return success();
  return diagnostics.error(full.operands[1]->place,
                           "the second argument of full must be a scalar; to "
                           "fill from a tensor, write 'a @|(first) b'");
}

} // namespace

LogicalResult placeReductions(const Formula &formula, IndexSet target,
                              Diagnostics &diagnostics) {
  return Placer(formula, target, diagnostics).run();
}

} // namespace halley::frontend
