// Keeps an expression that has an entry everywhere, such as a comparison, from
// being evaluated at every point. If its background (see Background.h) has
// fewer indices than it does, only its support need be visited. The points
// outside that are skipped if the background is 0, and otherwise taken all at
// once.
//
//   SUM(A[i, j] > 2)
//   =>  SUM((A[i, j] > 2) @(first) A[i, j])
//
//   y[j] = SUM(exp(A[i, j] - m[j]))
//   =>  SUM(exp(A[i, j] - m[j]) @(first) A[i, j])
//         + (size(i) - COUNT(A[i, j])) * exp(0 - m[j])
#include "passes/Passes.h"
#include "passes/simplify/RankedBackground.h"
#include "passes/support/Explain.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_LIMITTOSUPPORT
#include "passes/Passes.h.inc"

using enum TermKind;
using ta::Operator;

namespace {
class Limiter {
public:
  Limiter(OpBuilder &builder, const Statement &statement, TermPool &pool)
      : builder(builder), statement(statement), loc(statement.loc),
        label(statement.label), pool(pool), backgrounds(builder, loc, pool) {}

  /// `term` without most of its zeros, for a user that ignores them.
  Term withoutZeros(Term term);
  /// Limits what `reduce` folds, if its user cannot tell no entry from
  /// `absence`.
  Term limitReduction(Term reduce, TypedAttr absence);
  /// Sets the winner on the support against the winner elsewhere.
  Term limitArgReduction(Term reduce);

private:
  std::optional<Background>
  usefulBackgroundOf(Term term, std::optional<Operator> reducer = {});
  Term pointsOf(ArrayRef<Index> indices, Type type);
  Term countRest(Operator op, ArrayRef<Index> indices, Term body,
                 const Background &background);
  Term finitePart(Term value, Term &support);
  Term splitSum(Term reduce, Term body, Background background);
  Term countTruths(Term reduce, const Background &background);
  Term takeRestApart(Term reduce, Term body, const Background &background);
  void report(const Background &background, StringRef rest) {
    explain(loc, "{0}: only the entries of sparse operands{1} are visited, {2}",
            statement.name(),
            background.support->hasMatch ? " and the solutions of equalities"
                                         : "",
            rest);
  }

  OpBuilder &builder;
  const Statement &statement;
  Location loc;
  StringRef label;
  TermPool &pool;
  Backgrounds backgrounds;
};
} // namespace

/// Whether `value` is a product whose every factor lacks an index of `support`.
/// It can then be summed a factor at a time.
static bool separates(Term value, Term support) {
  return value->is(Meet, Operator::Mul)
             ? separates(value->lhs(), support) &&
                   separates(value->rhs(), support)
             : !llvm::set_is_subset(decidingIndices(support), value->free);
}

std::optional<Background>
Limiter::usefulBackgroundOf(Term term, std::optional<Operator> reducer) {
  if (term->free.empty() || skeletonOf(term, pool))
    return std::nullopt;
  Background background = backgrounds.of(term);
  if (!background.value && reducer)
    return std::nullopt;
  if (!background.value)
    background.value = pool.number(term->type, 0);
  bool isUseful = background.support &&
                  (background.value->free.size() < term->free.size() ||
                   (reducer == Operator::Add && term->isEverywhere &&
                    separates(background.value, background.support)));
  return isUseful ? std::optional(background) : std::nullopt;
}

Term Limiter::withoutZeros(Term term) {
  std::optional<Background> background = usefulBackgroundOf(term);
  if (!background ||
      (background->value->constant && !background->value->isZero()))
    return term;
  if (background->value->isZero()) {
    report(*background, "as the value is 0 elsewhere");
    return pool.filtered(term, background->support);
  }
  report(*background, "if the value turns out 0 elsewhere");
  return pool.filtered(term, backgrounds.either(background->support,
                                                pool.nonzero(background->value,
                                                             /*isRare=*/true)));
}

Term Limiter::pointsOf(ArrayRef<Index> indices, Type type) {
  Value points = ta::emitNumber(builder, loc, type, 1);
  for (Index index : indices)
    points = ta::emitBinary(builder, loc, Operator::Mul,
                            ta::emitCast(builder, loc, sizeOf(index), type),
                            points, type);
  return pool.scalar(points);
}

/// For a background that is the same at all points of `indices`.
Term Limiter::countRest(Operator op, ArrayRef<Index> indices, Term body,
                        const Background &background) {
  auto [value, support] = background;
  Type type = body->type;
  // A sum of integers wraps as their count does.
  Type counter = op == Operator::Add && !ta::isInexact(type)
                     ? Type(builder.getI64Type())
                     : builder.getF64Type();
  Term visited = pool.orZero(
      pool.reduce(Operator::Add, indices, pool.ones(support, counter)));
  Term rest = pool.nonzero(
      pool.meet(Operator::Sub, pointsOf(indices, counter), visited, counter));
  if (ta::traitsOf(op).givesTruth)
    value = pool.meet(Operator::Ne, value, pool.number(type, 0), type);
  return pool.join(op, pool.reduce(op, indices, pool.filtered(body, support)),
                   op == Operator::Add
                       ? pool.product(pool.cast(rest, type), value)
                       : pool.filtered(value, rest));
}

static bool isNeverNegative(Term term) {
  auto power = dyn_cast_or_null<FloatAttr>(
      term->is(Meet, Operator::Pow) ? term->rhs()->constant : nullptr);
  return isa<FloatType>(term->type) &&
         (withoutCast(term)->is(Map, Operator::Abs) ||
          term->is(Map, Operator::Exp) ||
          (term->is(Meet, Operator::Mul) && term->lhs() == term->rhs()) ||
          (power && std::fmod(power.getValueAsDouble(), 2) == 0));
}

/// An infinity could not be taken away again, so its points join the support.
Term Limiter::finitePart(Term value, Term &support) {
  if (isFinite(value))
    return value;
  if (value->is(Meet, Operator::Mul)) {
    Term left = finitePart(value->lhs(), support);
    return pool.withOperands(value, {left, finitePart(value->rhs(), support)});
  }
  Term difference = pool.meet(Operator::Sub, value, value, value->type);
  support =
      backgrounds.either(support, pool.nonzero(difference, /*isRare=*/true));
  return pool.orZero(pool.filtered(value, pool.zerosOf(difference)));
}

/// Sums the background everywhere, and on the support what the body adds to it.
Term Limiter::splitSum(Term reduce, Term body, Background background) {
  Type type = body->type;
  Term zero = pool.number(type, 0), support = background.support;
  Term value = finitePart(background.value, support);
  Term excess =
      pool.filtered(pool.meet(Operator::Sub, body, value, type), support);
  Term sum = pool.join(Operator::Add, pool.withOperands(reduce, excess),
                       pool.full(pool.withOperands(reduce, value), zero));
  // Rounding must not give a distance's square root a negative number.
  return isNeverNegative(body) ? pool.meet(Operator::Max, sum, zero, type)
                               : sum;
}

/// The MAX or MIN of a comparison follows from how often it holds.
Term Limiter::countTruths(Term reduce, const Background &background) {
  Type counter = builder.getF64Type(), type = reduce->type;
  Term body = pool.cast(reduce->operand(), counter);
  Term truths =
      splitSum(pool.reduce(Operator::Add, reduce->indices, body), body,
               {pool.cast(background.value, counter), background.support});
  Term points = pointsOf(reduce->indices, counter);
  return pool.filtered(
      reduce->op == Operator::Max
          ? pool.meet(Operator::Gt, truths, pool.number(counter, 0), type)
          : pool.meet(Operator::Eq, truths, points, type),
      pool.nonzero(points));
}

static bool canRank(const Background &background, Index index) {
  auto [value, support] = background;
  return value->free.size() == 1 && value->isEverywhere &&
         support->free.contains(index) && support->free.size() > 1 &&
         support->free.size() <= ta::TensorType::maxRank;
}

/// For a background that varies along every reduced index. Null if no rule
/// applies.
Term Limiter::takeRestApart(Term reduce, Term body,
                            const Background &background) {
  Operator op = reduce->op;
  auto [value, support] = background;
  bool isExtreme = op == Operator::Max || op == Operator::Min;
  bool isComparison = body->is(Meet) && ta::traitsOf(body->op).givesTruth;
  if (!body->isEverywhere || (op != Operator::Add && !isExtreme))
    return nullptr;
  if (!isExtreme || isComparison) {
    report(background, "and the value elsewhere is summed apart");
    return isExtreme ? countTruths(reduce, background)
                     : splitSum(reduce, body, background);
  }
  Index index = reduce->indices.front();
  if (!canRank(background, index))
    return nullptr;
  report(background, "and the values elsewhere are ranked");
  return pool.join(
      op, pool.withOperands(reduce, pool.filtered(body, support)),
      RankedBackground(builder, statement, pool, op, index, background)
          .atBest(value));
}

Term Limiter::limitArgReduction(Term reduce) {
  Term body = reduce->operand();
  Operator extreme = extremeOf(reduce);
  std::optional<Background> background =
      body->isEverywhere ? usefulBackgroundOf(body, extreme) : std::nullopt;
  if (!background)
    return reduce;
  auto [value, support] = *background;
  Index index = reduce->indices.front();
  Term coordinate = pool.coordinate(index);
  // Where the values are all alike, the first is the best.
  bool varies = value->free.contains(index);
  Background order{varies ? value : coordinate, support};
  if (!value->isEverywhere || !canRank(order, index))
    return reduce;
  report(*background, "and the values elsewhere are ranked");
  RankedBackground ranked(builder, statement, pool,
                          varies ? extreme : Operator::Min, index, order);
  Term inside = pool.filtered(body, support);
  Term placeOutside = ranked.atBest(coordinate);
  Term bestInside =
      storeTerm(builder, pool.reduce(extreme, index, inside),
                builder.getStringAttr(label + "#best"), statement, pool);
  Term bestOutside =
      varies ? ranked.atBest(value) : pool.filtered(value, placeOutside);
  Term best = pool.join(extreme, bestInside, bestOutside);
  return pool.join(
      Operator::Min,
      pool.filtered(pool.withOperands(reduce, inside),
                    pool.attains(bestInside, best)),
      pool.filtered(placeOutside, pool.attains(bestOutside, best)));
}

Term Limiter::limitReduction(Term reduce, TypedAttr absence) {
  Operator op = reduce->op;
  if (!reduce->is(Reduce) || !ta::foldsFromIdentity(op) ||
      op == Operator::Mul || absence != ta::identityOf(op, reduce->type))
    return reduce;
  // A sum of sums, each present everywhere, is one sum.
  Term body = reduce->operand();
  if (op == Operator::Add && body->defaultsToZero())
    body = body->lhs();
  std::optional<Background> background = usefulBackgroundOf(body, op);
  bool ignoresZeros = pool.constant(absence)->isZero();
  if (!background || (ignoresZeros && background->value->isZero()))
    return ignoresZeros ? pool.withOperands(reduce, withoutZeros(body))
                        : reduce;

  SmallVector<Index> alike, varying;
  for (Index index : reduce->indices)
    (background->value->free.contains(index) ? varying : alike)
        .push_back(index);
  if (alike.empty()) {
    if (Term apart = takeRestApart(reduce, body, *background))
      return apart;
    return ignoresZeros ? pool.withOperands(reduce, withoutZeros(body))
                        : reduce;
  }
  report(*background, "and the other points are counted");
  Term inner = countRest(op, alike, body, *background);
  return varying.empty() ? inner : pool.reduce(op, varying, inner);
}

/// Whether `term` needs no more points of `indices` than its sparse operands
/// have entries.
static bool confines(Term term, const Indices &indices) {
  if (term->isSparseAccess())
    return llvm::set_is_subset(indices, term->free);
  auto does = [&](Term operand) { return confines(operand, indices); };
  return term->presence() == ta::Presence::Union
             ? llvm::all_of(term->operands, does)
             : ta::needsEveryOperand(term->presence()) &&
                   llvm::any_of(term->operands, does);
}

static Value limitStatement(OpBuilder &builder, Statement &statement,
                            TermPool &pool) {
  Limiter limiter(builder, statement, pool);
  Term root = pool.rewrite(statement.root, [&](Term term) {
    return withoutIdleDefault(term, pool);
  });
  root = pool.rewrite(root, [&, whole = root](Term term) {
    if (term->is(Nonzero) && !confines(whole, term->free))
      return pool.withOperands(
          term, limiter.withoutZeros(limiter.limitReduction(
                    term->operand(), ta::numberAttr(term->type, 0))));
    if (term->is(Reduce) && ta::traitsOf(term->op).givesCoordinate)
      return limiter.limitArgReduction(term);
    if (term->is(Full))
      return pool.withOperands(
          term, {limiter.limitReduction(term->lhs(), term->rhs()->constant),
                 term->rhs()});
    return term;
  });
  if (statement.storesEveryPoint())
    root = limiter.limitReduction(root, statement.fill);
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
