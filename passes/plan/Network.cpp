#include "passes/plan/Network.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

bool isLookup(Term term) {
  Term list = term->is(Match) ? withoutCast(term->operand()) : nullptr;
  return list && list->is(Access) && list->isEverywhere && !list->free.empty();
}

/// `A[p[i], j]` takes any entry that matches. There is one at most, so that is
/// also their sum.
static bool isSparseGather(Term term) {
  if (!term->is(Reduce, Operator::Any))
    return false;
  Indices unmatched(llvm::from_range, term->indices);
  Term body = term->operand();
  for (; body->is(Meet, Operator::First) && isLookup(body->rhs());
       body = body->lhs())
    if (llvm::none_of(term->indices, [&](Index own) {
          return body->rhs()->operand()->free.contains(own);
        }))
      unmatched.remove(body->rhs()->indices.front());
  return unmatched.empty() && body->isSparseAccess();
}

Network::Network(Term term, TermPool &pool, bool opensGathers)
    : pool(&pool), type(term->type), opensGathers(opensGathers) {
  add(term, /*hasDefault=*/false);
}

/// Gives one of the factors of `term`, unless they are all scalars.
std::optional<size_t> Network::add(Term term, bool hasDefault) {
  if (term->defaultsToZero() && term->lhs()->is(Reduce, Operator::Add) &&
      term->lhs()->operand()->isEverywhere)
    return add(term->lhs(), /*hasDefault=*/true);
  if ((term->is(Reduce, Operator::Add) ||
       (opensGathers && isSparseGather(term))) &&
      !summed.contains(term->indices.front())) {
    summed.insert_range(term->indices);
    if (!hasDefault)
      llvm::append_range(mustNotBeEmpty, term->indices);
    return add(term->operand(), false);
  }
  bool isMasked = term->is(Meet, Operator::First) &&
                  (term->rhs()->isSparseAccess() ||
                   (opensGathers && isLookup(term->rhs())));
  if (isMasked || term->is(Meet, Operator::Mul)) {
    std::optional<size_t> left = add(term->lhs(), false);
    std::optional<size_t> right =
        add(isMasked ? pool->ones(term->rhs(), type) : term->rhs(), false);
    if (left && right)
      products.emplace_back(*left, *right);
    return left ? left : right;
  }
  (term->free.empty() ? scalars : factors).push_back(term);
  return term->free.empty() ? std::nullopt : std::optional(factors.size() - 1);
}

void Network::addMask(Term mask) {
  products.emplace_back(0, factors.size());
  factors.push_back(pool->ones(mask, type));
}

static SmallVector<Term> without(ArrayRef<Term> terms,
                                 ArrayRef<size_t> places) {
  SmallVector<Term> rest;
  for (auto [place, term] : llvm::enumerate(terms))
    if (!llvm::is_contained(places, place))
      rest.push_back(term);
  return rest;
}

Term Network::sumPrivate(Term term, ArrayRef<Term> others) const {
  auto own = llvm::filter_to_vector(term->free, [&](Index index) {
    return summed.contains(index) && llvm::none_of(others, [&](Term other) {
             return other->free.contains(index);
           });
  });
  return own.empty() ? term : pool->sum(own, term);
}

bool Network::hasPrivateSum() const {
  return llvm::any_of(llvm::seq(factors.size()), [&](size_t place) {
    return sumPrivate(factors[place], without(factors, place)) !=
           factors[place];
  });
}

/// Prefers the step that leaves the fewest indices, and then a sparse one.
bool Network::absorbOne() {
  std::optional<std::tuple<size_t, bool, size_t, size_t>> best;
  for (auto [from, small] : llvm::enumerate(factors))
    for (auto [into, large] : llvm::enumerate(factors))
      if (from != into && llvm::set_is_subset(small->free, large->free)) {
        Term sum = sumPrivate(large, without(factors, {from, into}));
        std::tuple rank(sum->free.size(), large->isEverywhere, from, into);
        best = std::min(best.value_or(rank), rank);
      }
  if (!best)
    return false;
  size_t from = get<2>(*best), into = get<3>(*best);
  bool intersects = !factors[into]->isEverywhere &&
                    !factors[from]->isEverywhere &&
                    factors[from]->free.size() > 1;
  factors[into] = pool->product(factors[into], factors[from]);
  // It may be far smaller than either side, and is not to be found again for
  // each value of another index.
  if (intersects && llvm::any_of(factors, [&](Term other) {
        return !llvm::set_is_subset(other->free, factors[into]->free);
      }))
    steps.insert(factors[into]);
  factors.erase(factors.begin() + from);
  for (auto &[left, right] : products)
    for (size_t *place : {&left, &right}) {
      *place = *place == from ? into : *place;
      *place -= *place > from;
    }
  return true;
}

void Network::simplify() {
  do {
    for (auto [place, factor] : llvm::enumerate(factors))
      if (Term sum = sumPrivate(factor, without(factors, place)); sum != factor)
        steps.insert(factor = sum);
  } while (absorbOne());
}

static Indices indicesOf(ArrayRef<Term> terms) {
  Indices all;
  for (Term term : terms)
    all.insert_range(term->free);
  return all;
}

bool Network::needsOrdering() const {
  constexpr double tinyVolume = 512;
  Indices all = indicesOf(factors);
  auto sizes = llvm::map_to_vector(all, largestSizeOf);
  llvm::sort(sizes);
  // One nest over a factor's entries and one more index is as good as any
  // order, unless the others could sum that index away into something smaller.
  auto suitsOneNest = [&](size_t place) {
    const Indices &own = factors[place]->free;
    return own.size() + 1 >= all.size() &&
           (indicesOf(without(factors, place)).size() == all.size() ||
            llvm::all_of(summed, [&](Index index) {
              return own.contains(index) || !all.contains(index);
            }));
  };
  // So is one nest over a batch of tiny products.
  return factors.size() > 2 &&
         llvm::none_of(llvm::seq(factors.size()), suitsOneNest) &&
         llvm::product_of(ArrayRef(sizes).drop_back(), 1.0) > tinyVolume;
}

/// A factor such as `u[i] + v[j]` may be far larger than what it is made of.
static bool isStorable(Term factor) {
  bool hasOperandAsLarge = factor->free.size() == 1 || !factor->isEverywhere;
  walk(factor, [&](Term inner) {
    hasOperandAsLarge |=
        inner->is(Gather) || (inner->is(Access) && inner->isEverywhere &&
                              llvm::set_is_subset(factor->free, inner->free));
  });
  return hasOperandAsLarge && factor->free.size() <= ta::TensorType::maxRank;
}

bool Network::canRun() const {
  Indices all = indicesOf(factors);
  return llvm::all_of(factors, isStorable) &&
         llvm::set_is_subset(summed, all) &&
         factors.size() <= ta::NetworkOp::most &&
         all.size() <= ta::NetworkOp::most &&
         all.size() - summed.size() <= ta::TensorType::maxRank;
}

SmallVector<int64_t> Network::writtenOrder() const {
  // The latest product that each factor is part of.
  auto latest = llvm::to_vector(llvm::seq<int64_t>(std::ssize(factors)));
  SmallVector<int64_t> order;
  for (auto [left, right] : products) {
    int64_t a = latest[left], b = latest[right];
    if (a == b)
      continue;
    for (int64_t &number : latest)
      if (number == a || number == b)
        number = std::ssize(factors) + std::ssize(order) / 2;
    order.append({a, b});
  }
  return order;
}

Term Network::grouped() const {
  SmallVector<Term> made(factors);
  SmallVector<int64_t> order = writtenOrder();
  for (size_t at = 0; at < order.size(); at += 2) {
    Term product = pool->product(std::exchange(made[order[at]], nullptr),
                                 std::exchange(made[order[at + 1]], nullptr));
    made.push_back(
        sumPrivate(product, llvm::filter_to_vector(made, std::identity())));
  }
  return made.back();
}

} // namespace halley
