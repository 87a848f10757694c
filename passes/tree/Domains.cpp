#include "passes/tree/Domains.h"

#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"

using namespace mlir;

namespace halley {

namespace {

/// `set` when `guard` holds. A null set is everything, and a null guard true.
struct Domain {
  Value set, guard;
};

class DomainBuilder {
public:
  DomainBuilder(OpBuilder &builder, Location loc, Scope &scope, Index index,
                const Solutions &solutions, const Probes &probes)
      : builder(builder), loc(loc), scope(scope), index(index),
        solutions(solutions), probes(probes) {}

  Domain of(Term term);
  Value levelOf(Term access);
  Value emit(Domain domain);

private:
  Domain intersect(Domain a, Domain b);
  Domain unite(Domain a, Domain b);

  OpBuilder &builder;
  Location loc;
  Scope &scope;
  Index index;
  const Solutions &solutions;
  const Probes &probes;
};

} // namespace

/// The level that `access` would drive this loop with, if it can.
Value DomainBuilder::levelOf(Term access) {
  auto cursor = scope.cursorOf(access);
  unsigned next = cursor.getType().getDepth();
  if (cursor.getType().isLeaf() || access->indices[next] != index ||
      !ta::traitsOf(access->format, next).canDrive())
    return {};
  return scope.levelBeneath(cursor);
}

Value DomainBuilder::emit(Domain domain) {
  Value set = domain.set ? domain.set : it::RangeOp::create(builder, loc);
  return domain.guard ? it::WhenOp::create(builder, loc, domain.guard, set)
                      : set;
}

/// Whether `a` is within `b` by the laws of sets alone.
static bool isSubset(Value a, Value b) {
  if (!a || !b)
    return !b;
  auto either = b.getDefiningOp<it::UnionOp>();
  return it::isWithin(a, b) || (either && (isSubset(a, either.getLhs()) ||
                                           isSubset(a, either.getRhs())));
}

Domain DomainBuilder::intersect(Domain a, Domain b) {
  Value set = isSubset(a.set, b.set) ? a.set
              : isSubset(b.set, a.set)
                  ? b.set
                  : it::IntersectOp::create(builder, loc, a.set, b.set);
  return {set, scope.both(a.guard, b.guard)};
}

Domain DomainBuilder::unite(Domain a, Domain b) {
  if (!a.guard && isSubset(b.set, a.set))
    return a;
  if (!b.guard && isSubset(a.set, b.set))
    return b;
  if (a.set == b.set)
    return {a.set, scope.either(a.guard, b.guard)};
  return {it::UnionOp::create(builder, loc, emit(a), emit(b))};
}

Domain DomainBuilder::of(Term term) {
  if (term->isEverywhere)
    return {};
  if (std::optional<Entry> entry = scope.entryOf(term))
    return {.guard = entry->present};
  if (Value found = probes.lookup(term))
    return {.guard = found};
  if (auto solved = solutions.find(term); solved != solutions.end())
    return {it::PointOp::create(builder, loc,
                                ta::emitCast(builder, loc, solved->second.value,
                                             builder.getIndexType())),
            solved->second.present};
  switch (term->presence()) {
  case ta::Presence::Stored: {
    // A level beneath an absent cursor is empty, so it needs no guard.
    Value level = levelOf(term);
    return {level, level ? Value() : scope.presenceOf(scope.cursorOf(term))};
  }
  case ta::Presence::Everywhere:
    return {};
  case ta::Presence::Intersection:
  case ta::Presence::Tested:
  case ta::Presence::Projected: {
    Domain lhs = of(term->lhs());
    return term->operands.size() == 1 ? lhs : intersect(lhs, of(term->rhs()));
  }
  case ta::Presence::Union:
    Domain lhs = of(term->lhs());
    return unite(lhs, of(term->rhs()));
  }
}

Value emitDomain(OpBuilder &builder, Location loc, Scope &scope, Term term,
                 Index index, Value guard, const Solutions &solutions,
                 const Probes &probes) {
  DomainBuilder domains(builder, loc, scope, index, solutions, probes);
  Domain domain = domains.of(term);
  domain.guard = scope.both(domain.guard, guard);
  // Along a whole range, following a level is cheaper than searching it.
  if (!domain.set)
    for (Term access : accessesIn(term))
      if (Value level = domains.levelOf(access);
          level && !(domain.set && isSubset(level, domain.set)))
        domain.set = it::UnionOp::create(builder, loc,
                                         domains.emit({domain.set}), level);
  return domains.emit(domain);
}

} // namespace halley
