// The chain rule, from the root of a statement's expression to its leaves.
#include "passes/gradient/Step.h"
#include "passes/support/Presence.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

bool Step::isActive(Term term) {
  if (auto known = activeTerms.find(term); known != activeTerms.end())
    return known->second;
  bool found = backward.activity.has(term->value);
  for (auto [number, operand] : llvm::enumerate(term->operands))
    found |= passesGradient(term, number) && isActive(operand);
  return activeTerms[term] = found;
}

/// For an adjoint that several leaves will read. It is stored if that takes no
/// more room than one of its operands does.
Term Step::keptIfCheap(Term adjoint) {
  if (Term sums = adjoint->is(Reduce) && !adjoint->hasMatch
                      ? storeDensely(adjoint)
                      : nullptr)
    return sums;
  SmallVector<Term> operands = accessesIn(adjoint), bounds;
  addLimitingAccesses(adjoint, bounds);
  bool fits =
      llvm::any_of(adjoint->isEverywhere ? operands : bounds, [&](Term access) {
        return (access->isEverywhere || !adjoint->isEverywhere) &&
               llvm::set_is_subset(adjoint->free, access->free);
      });
  bool isWork = operands.size() > 1 || adjoint->hasReduction;
  return isWork && (fits || adjoint->free.empty()) ? store(adjoint) : adjoint;
}

void Step::propagate(Term term, Flow flow) {
  if (!isActive(term))
    return;
  if (isa<ComplexType>(term->type))
    return backward.refuse(term->locOr(loc), "a complex value");
  // A term that lacks an index was broadcast along it.
  auto lacked = std::ranges::stable_partition(
      flow.scope, [&](Index index) { return term->free.contains(index); });
  flow.adjoint = sumOver(IndexList(lacked.begin(), lacked.end()), flow.adjoint);
  flow.scope.pop_back_n(lacked.size());
  flow.isWithin |= term->isEverywhere;
  if (flow.stored && !haveSameIndices(flow.stored, term))
    flow.stored = nullptr;

  switch (term->kind) {
  case Access:
  case Gather:
  case Scalar:
    return throughLeaf(term, flow);
  case Map:
  case Meet:
  case Join:
    return throughOperator(term, flow);
  case Full:
    if (Term presence =
            isActive(term->rhs()) ? presenceOf(term->lhs()) : nullptr)
      propagate(term->rhs(), {outside(flow.adjoint, presence), flow.scope});
    flow.isWithin = false;
    return propagate(term->lhs(), flow);
  case Nonzero:
    flow.adjoint = within(flow.adjoint, flow.isWithin ? nullptr : term);
    flow.isWithin = true;
    return propagate(term->operand(), flow);
  case Reduce:
    return throughReduction(term, flow);
  case Match:
  case Coordinate:
  case Random:
    llvm_unreachable("these are never active");
  }
}

void Step::throughLeaf(Term term, const Flow &flow) {
  auto coordinates =
      term->is(Gather)
          ? coordinatesOfGather(term)
          : llvm::map_to_vector(term->indices, [&](Value subscript) {
              return coordinateOf(subscript);
            });
  send(term->value, coordinates, flow.adjoint, flow.scope);
}

/// A reduction along rows, such as a softmax's total, is computed once.
Term Step::valueOfOperand(Term term, Term operand) {
  Term inner = operand->is(Full) ? operand->lhs() : operand;
  if (term->is(Join))
    operand = withoutIdleDefault(pool.full(operand, pool.number(term->type, 0)),
                                 pool);
  bool isAlongRows = inner->is(Reduce) && !inner->hasMatch &&
                     inner->free.size() < term->free.size();
  Term stored = isAlongRows ? storeDensely(operand) : nullptr;
  return stored ? stored : operand;
}

void Step::throughOperator(Term term, const Flow &given) {
  ta::OperatorTraits traits = ta::traitsOf(term->op);
  if (!traits.slopes && !traits.givesTruth)
    return backward.refuse(
        term->locOr(loc), "'" + traits.symbol + "', whose choice is arbitrary");
  auto sides = llvm::filter_to_vector(
      llvm::seq<unsigned>(term->operands.size()), [&](unsigned side) {
        return passesGradient(term, side) && isActive(term->operands[side]);
      });
  Flow flow = given;
  if (sides.size() > 1 && term->lhs() != term->rhs())
    flow.adjoint = keptIfCheap(flow.adjoint);
  if (term->is(Join) && !term->isZeroFilled)
    return throughLoneSides(term, flow);

  for (unsigned side : sides) {
    Term operand = term->operands[side];
    ta::Slope formula = traits.slopes()[side];
    auto operands = llvm::map_to_vector<2>(term->operands, [&](Term each) {
      return formula.kind == ta::Slope::Number ? each
                                               : valueOfOperand(term, each);
    });
    Term slope =
        slopeOf(formula, operands.front(), operands.back(),
                flow.stored ? flow.stored : pool.withOperands(term, operands));
    Term adjoint =
        pool.cast(apply(Operator::Mul, flow.adjoint, slope), operand->type);
    if (term->is(Meet) && !flow.isWithin && slope != term->operands[1 - side])
      adjoint = within(adjoint, presenceOf(term->operands[1 - side]));
    propagate(operand, {adjoint, flow.scope, flow.isWithin && !term->is(Join),
                        passedOperand(term) ? flow.stored : nullptr});
  }
}

/// Where the other side is missing, the slope is 1.
void Step::throughLoneSides(Term term, const Flow &flow) {
  ta::OperatorTraits traits = ta::traitsOf(term->op);
  for (auto [side, operand] : llvm::enumerate(term->operands)) {
    if (!isActive(operand))
      continue;
    ta::Slope slope = traits.slopes ? traits.slopes()[side] : ta::Slope(0);
    Term adjoint = flow.adjoint, other = presenceOf(term->operands[1 - side]);
    if (slope.is(0)) {
      if (!other)
        continue;
      // In the first form, it is an update in place.
      adjoint =
          adjoint->isEverywhere && other->hasMatch
              ? pool.join(Operator::Second, adjoint,
                          pool.filtered(pool.number(term->type, 0), other))
              : outside(adjoint, other);
    } else if (!slope.is(1)) {
      Term both = within(slopeOf(slope, term->lhs(), term->rhs(), term), other);
      adjoint = apply(Operator::Mul, adjoint,
                      withoutIdleDefault(
                          pool.full(both, pool.number(term->type, 1)), pool));
    }
    propagate(operand, {adjoint, flow.scope});
  }
}

//===-- Reductions --------------------------------------------------------===//

Term Step::shareAmongTies(Term reduce, const Flow &flow) {
  Term needed = presenceOf(flow.adjoint), body = reduce->operand();
  auto kept = [&](Operator op, Term each) {
    Term all = pool.reduce(op, reduce->indices, each);
    Term filled = pool.full(all, pool.constant(ta::identityOf(op, all->type)));
    Term dense = all->hasMatch ? nullptr : storeDensely(filled);
    return dense ? dense
                 : store(within(body->isEverywhere ? filled : all, needed));
  };
  if (!isRepeatable(body))
    body = store(within(body, needed));
  Term best = flow.stored && body == reduce->operand() ? flow.stored
                                                       : kept(reduce->op, body);
  Term wins = pool.attains(body, best);
  Term ties = kept(Operator::Add, pool.ones(wins, body->type));
  return pool.filtered(apply(Operator::Div, flow.adjoint, ties), wins);
}

/// A factor of 0 cannot be divided out, so those are counted apart.
Term Step::productOfOthers(Term reduce) {
  Term isZero = apply(Operator::Eq, reduce->operand(), 0.0);
  Term factor = apply(Operator::Add, reduce->operand(), isZero);
  Term zeros = pool.reduce(Operator::Add, reduce->indices, isZero);
  return apply(Operator::Mul,
               apply(Operator::Div, pool.withOperands(reduce, factor), factor),
               apply(Operator::Eq, zeros, isZero));
}

/// `any` is also what a sparse gather, and a scatter with `=`, are made of.
void Step::requireOneEach(Term reduce, Term adjoint) {
  Indices matched;
  for (Term term = reduce->operand(); term->is(Meet, Operator::First);
       term = term->lhs())
    if (term->rhs()->is(Match))
      matched.insert(term->rhs()->indices[0]);
  if (llvm::set_is_subset(Indices(llvm::from_range, reduce->indices), matched))
    return;
  if (matched.empty())
    return backward.refuse(reduce->locOr(loc),
                           "'any', whose choice is arbitrary");
  Type whole = builder.getI64Type();
  Term sent = presenceOf(reduce->operand());
  Term count = within(sumOver(reduce->indices, pool.ones(sent, whole)),
                      presenceOf(adjoint));
  Value most =
      make(whole, subject, {},
           pool.reduce(Operator::Max, count->free.getArrayRef(), count));
  Value isAlone =
      arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::sle, most,
                            ta::emitNumber(builder, loc, whole, 1));
  ta::CheckOp::create(
      builder, loc, isAlone,
      "no gradient goes through a scatter with '=' that sends {0} "
      "entries to one place; to add them, write '+='",
      most, nullptr, nullptr);
}

void Step::throughReduction(Term reduce, Flow flow) {
  flow.adjoint = keptIfCheap(flow.adjoint);
  if (reduce->op == Operator::Any)
    requireOneEach(reduce, flow.adjoint);
  else if (reduce->op == Operator::Mul)
    flow.adjoint = apply(Operator::Mul, flow.adjoint, productOfOthers(reduce));
  else if (reduce->op != Operator::Add)
    flow.adjoint = shareAmongTies(reduce, flow);
  llvm::append_range(flow.scope, reduce->indices);
  propagate(reduce->operand(), {flow.adjoint, flow.scope});
}

} // namespace halley
