#include "passes/plan/Contraction.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

/// Bounds the search; the reductions beyond keep their written grouping.
static constexpr size_t maxIndices = 8;

static bool isReorderable(Term term) {
  return term->is(Reduce) && !ta::traitsOf(term->op).givesCoordinate;
}

Contraction Contraction::asWritten(Term root, TermPool &pool) {
  Contraction contraction(pool, /*isAbsenceZero=*/false);
  root = contraction.absorbFilters(root);
  if (isReorderable(root)) {
    contraction.op = root->op;
    contraction.reduced.assign(root->indices);
    root = root->operand();
  }
  contraction.factors = {root};
  return contraction;
}

Contraction Contraction::regrouped(Term root, bool isAbsenceZero,
                                   TermPool &pool) {
  Contraction contraction(pool, isAbsenceZero);
  if (Term core = withoutFilters(root); isReorderable(core))
    contraction.op = core->op;
  contraction.absorb(root);
  return contraction;
}

bool Contraction::canAbsorb(Term reduce) const {
  return reduce->is(Reduce, op) &&
         (reduced.empty() ||
          reduced.size() + reduce->indices.size() <= maxIndices) &&
         !llvm::is_contained(reduced, reduce->indices.front());
}

Term Contraction::absorbFilters(Term term) {
  while (std::optional<unsigned> passed = passedOperand(term)) {
    if (Term filter = term->operands[1 - *passed]; !filter->isEverywhere)
      filters.insert(filters.begin(), filter);
    term = term->operands[*passed];
  }
  return term;
}

void Contraction::absorb(Term term) {
  term = absorbFilters(term);
  if (term->defaultsToZero() && isAbsenceZero && op == Operator::Add &&
      canAbsorb(term->lhs()) && term->lhs()->operand()->isEverywhere)
    term = term->lhs();
  if (canAbsorb(term)) {
    llvm::append_range(reduced, term->indices);
    absorb(term->operand());
  } else if (term->is(Meet) && ta::distributes(term->op, op)) {
    absorb(term->lhs());
    absorb(term->rhs());
  } else {
    factors.push_back(term);
  }
}

namespace {

/// Factors and filters that are multiplied inside the same reductions.
struct Group {
  SmallVector<Term> factors, filters;

  /// Removes those that `leaves` accepts.
  Group take(function_ref<bool(Term)> leaves) {
    Group taken = {llvm::filter_to_vector(factors, leaves),
                   llvm::filter_to_vector(filters, leaves)};
    llvm::erase_if(factors, leaves);
    llvm::erase_if(filters, leaves);
    return taken;
  }
};

class Nester {
public:
  Nester(TermPool &pool, const Depths &depths, Operator op, bool isAbsenceZero)
      : pool(pool), depths(depths), op(op), isAbsenceZero(isAbsenceZero) {}

  Term multiply(Group group);
  Term reduce(Index index, Group group);

private:
  Term asFactor(Term factor, SmallVectorImpl<Term> &filters);
  unsigned depthOf(Term term) const;

  TermPool &pool;
  const Depths &depths;
  Operator op;
  bool isAbsenceZero;
  SmallVector<Term> ownReductions;
};

} // namespace

unsigned Nester::depthOf(Term term) const {
  unsigned deepest = 0;
  for (Index index : term->free)
    deepest = std::max(deepest, depths.lookup(index));
  return deepest;
}

/// A sum of dense factors has an entry everywhere unless its range is empty.
/// Saying so lets it be stored densely.
Term Nester::asFactor(Term factor, SmallVectorImpl<Term> &filters) {
  if (op != Operator::Add || !llvm::is_contained(ownReductions, factor) ||
      !factor->operand()->isEverywhere)
    return factor;
  for (Index index : factor->indices)
    if (!isAbsenceZero && mayBeEmpty(index))
      filters.push_back(pool.unlessEmpty(index));
  return pool.orZero(factor);
}

/// Outer factors come first, so that their product leaves the inner loops, and
/// those with the same indices together, so that theirs can be stored.
Term Nester::multiply(Group group) {
  SmallVector<Term> products;
  for (Term factor : group.factors) {
    if (group.factors.size() > 1)
      factor = asFactor(factor, group.filters);
    auto *alike = llvm::find_if(products, [&](Term other) {
      return factor->isEverywhere && other->isEverywhere &&
             haveSameIndices(factor, other);
    });
    if (alike == products.end())
      products.push_back(factor);
    else
      *alike = pool.product(*alike, factor);
  }
  llvm::stable_sort(products,
                    [&](Term a, Term b) { return depthOf(a) < depthOf(b); });
  Term result = products.front();
  for (Term factor : llvm::drop_begin(products))
    result = pool.product(result, factor);
  for (Term filter : group.filters)
    result = pool.filtered(result, filter);
  return result;
}

Term Nester::reduce(Index index, Group group) {
  Term body = multiply(std::move(group));
  SmallVector<Index> indices = {index};
  if (llvm::is_contained(ownReductions, body)) {
    llvm::append_range(indices, body->indices);
    body = body->operand();
  }
  return ownReductions.emplace_back(pool.reduce(op, indices, body));
}

Term Contraction::nest(ArrayRef<Index> nested, const Depths &depths) const {
  Nester nester(*pool, depths, op, isAbsenceZero);
  Group rest = {factors, filters};
  for (Index index : llvm::reverse(nested)) {
    // A scalar's threads divide its outermost reduction, which must be all.
    bool takesAll = index == nested.front() && nested.size() == depths.size();
    Group inner = rest.take(
        [&](Term term) { return takesAll || term->free.contains(index); });
    if (inner.factors.empty())
      std::swap(inner.factors, rest.factors);
    rest.factors.push_back(nester.reduce(index, std::move(inner)));
  }
  return nester.multiply(std::move(rest));
}

} // namespace halley
