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
  /// Those that count as on the left side.
  IndexSet left;
  bool isInSubscript = false;
};

IndexSet ownIndices(const Term &term) {
  IndexSet own;
  if (term.kind == Term::Coordinate)
    own.set(term.index);
  for (const Subscript &subscript : term.subscripts)
    if (subscript.isBare())
      own.set(subscript.index);
  return own;
}

ta::Presence presenceOf(const Term &term) {
  switch (term.kind) {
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
  case Term::Where:
    return ta::Presence::Tested;
  case Term::Along:
    return term.along == ta::Along::Top ? ta::Presence::Tested
                                        : ta::Presence::Intersection;
  }
}

/// Sets `isEverywhere` and `dropsZeros`.
void notePresence(Term &term) {
  auto byForm = [&](bool Term::*property) {
    return term.isScalar() ||
           ta::isEverywhere(presenceOf(term),
                            term.variable &&
                                term.variable->tensorType().isDense(),
                            term.operands, std::mem_fn(property));
  };
  term.isEverywhere = byForm(&Term::isEverywhere);
  term.dropsZeros = byForm(&Term::dropsZeros);
  for (const Subscript &subscript : term.subscripts)
    if (const Term *computed = subscript.computed) {
      term.isEverywhere &= computed->isEverywhere && computed->readsTensor();
      term.dropsZeros &= computed->dropsZeros;
    }
  if (term.kind == Term::Where) {
    term.isEverywhere |=
        term.operands[1]->isEverywhere && term.operands[2]->isEverywhere;
    term.dropsZeros |=
        term.operands[1]->dropsZeros || term.operands[2]->dropsZeros;
  }
}

bool isSumOfProducts(const Term &term) {
  return term.kind == Term::Product && term.fold == ta::Operator::Add &&
         term.op == ta::Operator::Mul;
}

/// What each term leaves unreduced.
class Summaries {
public:
  explicit Summaries(const Term &root) { summarise(root); }

  IndexSet usedBy(const Term *term) const { return summaries.at(term).used; }

  IndexSet leftBy(const Term *term, IndexSet needed) {
    const Summary &summary = summaries.at(term);
    return (summary.leftIfNeeded & needed) | (summary.leftOtherwise & ~needed);
  }

  IndexSet neededBy(const Term &term, unsigned operand, IndexSet outside) {
    IndexSet needed = outside;
    if (term.kind == Term::Along)
      needed.set(term.index);
    bool addsUp = term.kind == Term::Join || term.kind == Term::Where;
    for (auto [number, other] : enumerate(term.operands))
      if (number != operand)
        needed |= addsUp ? leftBy(other, outside) : usedBy(other);
    return needed;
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

private:
  IndexSet computeLeft(const Term &term, IndexSet own, IndexSet needed) {
    for (unsigned operand : seq<unsigned>(term.operands.size()))
      own |= leftByOperand(term, operand, needed);
    return own & ~reducedBy(term, needed);
  }

  void summarise(const Term &term) {
    for (const Term *inner : term.inner())
      summarise(*inner);
    // An access has all the indices of its computed subscripts.
    IndexSet own = ownIndices(term);
    for (const Subscript &subscript : term.subscripts)
      if (subscript.computed)
        own |= usedBy(subscript.computed);
    IndexSet used = own;
    for (const Term *operand : term.operands)
      if (term.kind != Term::Reduce)
        used |= usedBy(operand);
    summaries.try_emplace(&term, used, computeLeft(term, own, ~IndexSet()),
                          computeLeft(term, own, {}));
  }

  SmallDenseMap<const Term *, Summary> summaries;
};

class Placer : Summaries {
public:
  Placer(const Formula &formula, const Term &root, Diagnostics &diagnostics)
      : Summaries(root), formula(formula), diagnostics(diagnostics) {}

  LogicalResult place(Term &term, Surroundings around) {
    if (term.kind == Term::Reduce && around.isInSubscript)
      return diagnostics.error(term.place,
                               "a computed subscript cannot hold {0}; assign "
                               "it to a tensor or a scalar first",
                               term.place);
    term.reduced = reducedBy(term, around.needed);
    if (term.kind == Term::Product && failed(checkProduct(term, around)))
      return failure();
    if (term.kind == Term::Along)
      around.left.set(term.index);
    term.free = term.kind == Term::Random ? around.bound : ownIndices(term);
    for (auto [number, inner] : enumerate(term.inner())) {
      Surroundings inside = {
          ~IndexSet(), {}, around.bound | term.reduced, ~IndexSet(), true};
      if (number < term.operands.size()) {
        IndexSet needed = neededBy(term, number, around.needed);
        inside = {needed, inner->isLink ? around.barred : needed & ~around.left,
                  inside.bound, around.left, around.isInSubscript};
      }
      if (failed(place(*inner, inside)))
        return failure();
      term.free |= inner->free & ~term.reduced;
    }
    notePresence(term);
    if (term.kind == Term::Full)
      return checkFull(term);
    if (term.kind == Term::Along)
      return checkAlong(term);
    return term.kind == Term::Reduce ? checkReduction(term) : success();
  }

private:
  LogicalResult checkAlong(const Term &along);
  LogicalResult checkProduct(const Term &product, const Surroundings &around);
  LogicalResult checkReduction(const Term &reduction);
  LogicalResult checkFull(const Term &full);

  StringRef firstName(IndexSet set) const {
    return formula.indices[membersOf(set).front()].name;
  }

  const Formula &formula;
  Diagnostics &diagnostics;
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
  if (product.place == "*" && product.isEnclosed && !around.isInSubscript &&
      left == right && left.any() && product.reduced.none())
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
  if (IndexSet kept = operand.free & usedBy(&operand); kept.any())
    return diagnostics.error(name,
                             "{0} has no index to reduce: '{1}' is needed "
                             "outside it; use another name inside",
                             name, firstName(kept));
  if (usedBy(&operand).any())
    return diagnostics.error(name,
                             "{0} has no index to reduce: a product inside has "
                             "already reduced '{1}'; write .* to keep it",
                             name, firstName(usedBy(&operand)));
  return diagnostics.error(
      name, "{0} has no index to reduce; give it a tensor, as in {0}(x[i])",
      name);
}

LogicalResult Placer::checkAlong(const Term &along) {
  if (!along.free[along.index])
    return diagnostics.error(along.place,
                             "{0} cannot go along '{1}', which is not an index "
                             "of its first argument",
                             along.place, formula.indices[along.index].name);
  if (along.free.count() > ta::TensorType::maxRank)
    return diagnostics.error(
        along.place, "the first argument of {0} has more than {1} indices",
        along.place, ta::TensorType::maxRank);
  return success();
}

LogicalResult Placer::checkFull(const Term &full) {
  if (full.operands[1]->isScalar())
    return success();
  return diagnostics.error(full.operands[1]->place,
                           "the second argument of full must be a scalar; to "
                           "fill from a tensor, write 'a @|(first) b'");
}

} // namespace

LogicalResult placeReductions(const Formula &formula, Term &root,
                              IndexSet target, Diagnostics &diagnostics) {
  return Placer(formula, root, diagnostics)
      .place(root, {.needed = target, .bound = target, .left = target});
}

bool leavesAnIndex(const Term &term) {
  return Summaries(term).leftBy(&term, {}).any();
}

} // namespace halley::frontend
