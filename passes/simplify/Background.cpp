#include "passes/simplify/Background.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

bool isFinite(Term term) {
  if (!ta::isInexact(term->type) || term->isFiniteConstant())
    return true;
  if (term->is(Full))
    return llvm::all_of(term->operands, isFinite);
  if (term->is(Map, Operator::Cast))
    return !ta::isInexact(term->operand()->type);
  return term->is(Random) ||
         (term->is(Meet) && ta::traitsOf(term->op).givesTruth);
}

/// A support that is repeated at each link of a chain would double each time.
static bool isSmallEnoughToRepeat(Term support) {
  constexpr int maxTerms = 32;
  int terms = 0;
  walk(support, [&](Term) { ++terms; });
  return terms <= maxTerms;
}

/// A zero decides `and`, and a product unless the other side is not finite.
/// Finding where it is not must be cheap: among its own operands' entries, or
/// over fewer indices.
std::optional<Background> Backgrounds::absorbing(Term term,
                                                 const Background &zero,
                                                 Term other,
                                                 const Background &ofOther) {
  if (!term->is(Meet) || !term->isEverywhere || !zero.value ||
      !zero.value->isZero())
    return std::nullopt;
  Background result = {pool.number(term->type, 0), zero.support};
  if (term->op == Operator::And ||
      (term->op == Operator::Mul && isFinite(other)))
    return result;
  if (term->op != Operator::Mul)
    return std::nullopt;
  if (ofOther.support && ofOther.value && isFinite(ofOther.value) &&
      isSmallEnoughToRepeat(ofOther.support))
    other = pool.filtered(other, ofOther.support);
  else if (other->free.size() >= term->free.size())
    return std::nullopt;
  result.support =
      either(zero.support,
             pool.nonzero(pool.product(zero.value, other), /*isRare=*/true));
  return result;
}

/// The union of supports with different indices would be broadcast, so there it
/// pays to keep only the sides whose zero decides the result.
std::optional<Background> Backgrounds::intersected(Term term,
                                                   const Background &lhs,
                                                   const Background &rhs) {
  if (!lhs.support || !rhs.support || haveSameIndices(lhs.support, rhs.support))
    return std::nullopt;
  std::optional<Background> left = absorbing(term, lhs, term->rhs(), rhs);
  std::optional<Background> right = absorbing(term, rhs, term->lhs(), lhs);
  if (left && right)
    left->support = pool.filtered(left->support, right->support);
  return left ? left : right;
}

/// For `j == e`, where `e` lacks `j`: its solutions.
Term Backgrounds::solutionsOf(Term term) {
  if (!term->is(Meet, Operator::Eq) || !term->isEverywhere ||
      !term->lhs()->type.isInteger(64))
    return nullptr;
  for (auto [bare, other] : {std::pair(term->lhs(), term->rhs()),
                             std::pair(term->rhs(), term->lhs())})
    if (bare->is(Coordinate) && !other->free.contains(bare->indices.front()))
      return pool.match(bare->indices.front(), other);
  return nullptr;
}

/// A sparse `m[j]` beside `A[i, j]` belongs to the background, as its support
/// would be broadcast. A factor's is worth more, since it limits the product.
Background Backgrounds::ofOperand(Term term, Term operand, Term other) {
  bool isFactor =
      term->is(Meet, Operator::Mul) || term->is(Meet, Operator::And);
  if (!isFactor && other->hasSparseAccess &&
      operand->free.size() < other->free.size() &&
      llvm::set_is_subset(operand->free, other->free))
    return Background{operand};
  return of(operand);
}

/// A meet or a join, of operands that may be missing altogether.
Term Backgrounds::applied(Term term, Term left, Term right) {
  if (!left && !right)
    return nullptr;
  if ((!left || !right) && !term->isZeroFilled)
    return term->is(Meet) ? nullptr : left ? left : right;
  if (left && right && !(left->is(Scalar) && right->is(Scalar)))
    return pool.withOperands(term, {left, right});
  Term zero = pool.number(term->type, 0);
  left = left ? left : zero;
  right = right ? right : zero;
  if (!left->is(Scalar) || !right->is(Scalar))
    return pool.meet(term->op, left, right, term->type);
  Value first = emitScalar(builder, loc, left);
  return pool.scalar(ta::emitBinary(builder, loc, term->op, first,
                                    emitScalar(builder, loc, right),
                                    term->type));
}

Background Backgrounds::ofBinary(Term term) {
  if (Term solutions = solutionsOf(term))
    return Background{pool.number(term->type, 0), solutions};
  Background lhs = ofOperand(term, term->lhs(), term->rhs());
  Background rhs = ofOperand(term, term->rhs(), term->lhs());
  auto hasIndices = [](Term value) { return value && !value->is(Scalar); };
  std::optional<Background> zero = intersected(term, lhs, rhs);
  if (!zero && hasIndices(rhs.value))
    zero = absorbing(term, lhs, term->rhs(), rhs);
  if (!zero && hasIndices(lhs.value))
    zero = absorbing(term, rhs, term->lhs(), lhs);
  return zero ? *zero
              : Background{applied(term, lhs.value, rhs.value),
                           either(lhs.support, rhs.support)};
}

Background Backgrounds::ofUnary(Term term) {
  Background inner = of(term->lhs());
  Term &value = inner.value;
  if (term->is(Full))
    value = value ? withoutIdleDefault(pool.full(value, term->rhs()), pool)
                  : term->rhs();
  else if (value && term->is(Map) && value->is(Scalar))
    value = pool.scalar(ta::emitUnary(
        builder, loc, term->op, emitScalar(builder, loc, value), term->type));
  else if (value && term->is(Nonzero) && value->constant)
    value = value->isZero() ? nullptr : value;
  else if (value)
    value = pool.withOperands(term, value);
  return inner;
}

Background Backgrounds::of(Term term) {
  if (Term skeleton = skeletonOf(term, pool))
    return Background{nullptr, skeleton};
  switch (term->kind) {
  case Meet:
  case Join:
    return ofBinary(term);
  case Map:
  case Full:
  case Nonzero:
    return ofUnary(term);
  case Access:
  case Gather:
  case Match:
  case Scalar:
  case Coordinate:
  case Random:
  case Reduce:
    return Background{term};
  }
}

} // namespace halley
