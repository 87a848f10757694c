// Keeps an expression that has an entry everywhere, such as a comparison, from
// being evaluated at every point. Its *support* is where its sparse operands
// have entries, and its *background* is its value elsewhere. If that is 0, and
// the expression is summed or stored sparse, the support alone need be visited.
//
//   SUM(A[i, j] > 2)
//   =>  SUM((A[i, j] > 2) @(first) A[i, j])
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Presence.h"
#include "passes/support/Statement.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_LIMITTOSUPPORT
#include "passes/Passes.h.inc"

using enum TermKind;
using ta::Operator;

namespace {

/// What a term is wherever `support` has no entry.
struct Background {
  /// A scalar, or null if the term is absent there.
  Term value = nullptr;
  /// Null if it has no entries at all.
  Term support = nullptr;
};

class Limiter {
public:
  Limiter(OpBuilder &builder, const Statement &statement, TermPool &pool)
      : builder(builder), loc(statement.loc), label(statement.label),
        pool(pool) {}

  /// `term` without most of its zeros, for a user that ignores them.
  Term withoutZeros(Term term);
  /// Limits what `reduce` sums, if its absence means 0.
  Term limitSum(Term reduce);

private:
  std::optional<Background> backgroundOf(Term term);
  std::optional<Background> ofBinary(Term term);
  std::optional<Background> ofUnary(Term term);
  Term solutionsOf(Term term);
  std::optional<Background> absorbing(Term term, const Background &zero,
                                      Term other,
                                      const std::optional<Background> &ofOther);
  std::optional<Background> intersected(Term term, const Background &lhs,
                                        const Background &rhs);

  Term either(Term a, Term b) {
    return a && b ? eitherOf(a, b, pool) : a ? a : b;
  }
  Value valueOf(Term scalar) { return emitScalar(builder, loc, scalar); }

  OpBuilder &builder;
  Location loc;
  StringRef label;
  TermPool &pool;
};

} // namespace

static bool isFinite(Term term) {
  if (!isa<FloatType>(term->type))
    return true;
  if (auto real = dyn_cast_or_null<FloatAttr>(term->constant))
    return real.getValue().isFinite();
  if (term->is(Full))
    return llvm::all_of(term->operands, isFinite);
  if (term->is(Map, Operator::Cast))
    return !isa<FloatType>(term->operand()->type);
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
std::optional<Background>
Limiter::absorbing(Term term, const Background &zero, Term other,
                   const std::optional<Background> &ofOther) {
  if (!term->is(Meet) || !term->isEverywhere || !zero.value ||
      !zero.value->isZero())
    return std::nullopt;
  Background result = {pool.number(term->type, 0), zero.support};
  if (term->op == Operator::And ||
      (term->op == Operator::Mul && isFinite(other)))
    return result;
  if (term->op != Operator::Mul)
    return std::nullopt;
  if (ofOther && ofOther->support && ofOther->value &&
      isFinite(ofOther->value) && isSmallEnoughToRepeat(ofOther->support))
    other = pool.filtered(other, ofOther->support);
  else if (other->free.size() >= term->free.size())
    return std::nullopt;
  result.support =
      either(zero.support,
             pool.nonzero(pool.product(zero.value, other), /*isRare=*/true));
  return result;
}

/// The union of supports with different indices would be broadcast, so there it
/// pays to keep only the sides whose zero decides the result.
std::optional<Background> Limiter::intersected(Term term, const Background &lhs,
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
Term Limiter::solutionsOf(Term term) {
  if (!term->is(Meet, Operator::Eq) || !term->isEverywhere ||
      !term->lhs()->type.isInteger(64))
    return nullptr;
  for (auto [bare, other] : {std::pair(term->lhs(), term->rhs()),
                             std::pair(term->rhs(), term->lhs())})
    if (bare->is(Coordinate) && !other->free.contains(bare->indices.front()))
      return pool.match(bare->indices.front(), other);
  return nullptr;
}

std::optional<Background> Limiter::ofBinary(Term term) {
  if (Term solutions = solutionsOf(term))
    return Background{pool.number(term->type, 0), solutions};
  std::optional<Background> lhs = backgroundOf(term->lhs());
  std::optional<Background> rhs = backgroundOf(term->rhs());
  if (!lhs || !rhs)
    return lhs   ? absorbing(term, *lhs, term->rhs(), rhs)
           : rhs ? absorbing(term, *rhs, term->lhs(), lhs)
                 : std::nullopt;
  if (std::optional<Background> narrower = intersected(term, *lhs, *rhs))
    return narrower;
  Term support = either(lhs->support, rhs->support);
  Term left = lhs->value, right = rhs->value;
  if (term->is(Meet) && !(left && right))
    return Background{nullptr, support};
  if (!(left || right) || (!term->isZeroFilled && !(left && right)))
    return Background{left ? left : right, support};
  Term zero = pool.number(term->type, 0);
  return Background{pool.scalar(ta::emitBinary(
                        builder, loc, term->op, valueOf(left ? left : zero),
                        valueOf(right ? right : zero), term->type)),
                    support};
}

std::optional<Background> Limiter::ofUnary(Term term) {
  std::optional<Background> inner = backgroundOf(term->lhs());
  if (inner && term->is(Full) && !inner->value)
    inner->value = term->rhs();
  else if (inner && inner->value && term->is(Map))
    inner->value = pool.scalar(ta::emitUnary(
        builder, loc, term->op, valueOf(inner->value), term->type));
  else if (inner && inner->value && term->is(Nonzero) &&
           !inner->value->constant)
    return std::nullopt;
  else if (inner && inner->value && term->is(Nonzero) && inner->value->isZero())
    inner->value = nullptr;
  return inner;
}

std::optional<Background> Limiter::backgroundOf(Term term) {
  if (Term skeleton = skeletonOf(term, pool))
    return Background{nullptr, skeleton};
  switch (term->kind) {
  case Scalar:
    return Background{term};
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
  case Coordinate:
  case Random:
  case Reduce:
    return std::nullopt;
  }
}

Term Limiter::withoutZeros(Term term) {
  if (term->free.empty() || skeletonOf(term, pool))
    return term;
  std::optional<Background> background = backgroundOf(term);
  if (!background || !background->support)
    return term;
  Term value =
      background->value ? background->value : pool.number(term->type, 0);
  if (value->constant && !value->isZero())
    return term;
  explain(loc, "{0}: only the entries of sparse operands{1} are visited{2}",
          label.empty() ? "scalar" : label,
          background->support->hasMatch ? " and the solutions of equalities"
                                        : "",
          value->constant ? ", as the value is 0 elsewhere"
                          : ", if the value turns out 0 elsewhere");
  return pool.filtered(
      term,
      either(background->support,
             value->constant ? nullptr : pool.nonzero(value, /*isRare=*/true)));
}

Term Limiter::limitSum(Term reduce) {
  if (!reduce->is(Reduce, Operator::Add))
    return reduce;
  // A sum of sums, each present everywhere, is one sum.
  Term body = reduce->operand();
  if (body->defaultsToZero())
    body = body->lhs();
  return pool.withOperands(reduce, withoutZeros(body));
}

static Value limitStatement(OpBuilder &builder, Statement &statement,
                            TermPool &pool) {
  Limiter limiter(builder, statement, pool);
  Term root = pool.rewrite(statement.root, [&](Term term) {
    return withoutIdleDefault(term, pool);
  });
  SmallVector<Term> limits;
  addLimitingAccesses(root, limits);
  auto isLimited = [&](Term term) {
    return llvm::any_of(limits, [&](Term access) {
      return llvm::set_is_subset(term->free, access->free);
    });
  };
  root = pool.rewrite(root, [&](Term term) {
    if (term->is(Nonzero) && !isLimited(term))
      return pool.withOperands(
          term, limiter.withoutZeros(limiter.limitSum(term->operand())));
    if (term->defaultsToZero())
      return pool.withOperands(term,
                               {limiter.limitSum(term->lhs()), term->rhs()});
    return term;
  });
  if (statement.storesEveryPoint() && pool.constant(statement.fill)->isZero())
    root = limiter.limitSum(root);
  if (std::exchange(statement.root, root) == root)
    return {};
  return emitStatement(builder, statement);
}

namespace {
struct LimitToSupport : impl::LimitToSupportBase<LimitToSupport> {
  void runOnOperation() override {
    rewriteStatements<ta::ComputeOp>(getOperation(), limitStatement);
  }
};
} // namespace
} // namespace halley
