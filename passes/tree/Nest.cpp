#include "passes/tree/Nest.h"

#include "dialects/it/Domain.h"
#include "passes/support/Match.h"
#include "passes/tree/Broadcast.h"
#include "passes/tree/Domains.h"
#include "passes/tree/Entries.h"
#include "passes/tree/Reductions.h"

using namespace mlir;

namespace halley {

using enum TermKind;

namespace {

class NestBuilder {
public:
  NestBuilder(OpBuilder &builder, const Statement &statement, TermPool &pool)
      : builder(builder), loc(statement.loc), statement(statement), pool(pool),
        pattern(accessToPattern(statement, pool)) {}

  void emitLoops(Scope scope, ArrayRef<Index> loops);

private:
  static Term accessToPattern(const Statement &statement, TermPool &pool);

  void evaluateReady(Term body, Scope &scope);
  void evaluate(Term term, Scope &scope, std::optional<Value> reductionGuard);
  Value guardOf(Term body, Scope &scope);
  Solutions solveMatches(Term body, Index index, Scope &scope);
  Value domainOf(Term body, Index index, Scope &scope, Value guard = {});
  Entry emitReduction(Term reduce, ArrayRef<Index> indices, Scope &scope,
                      Value guard);
  void emitResult(Scope &scope);

  OpBuilder &builder;
  Location loc;
  const Statement &statement;
  TermPool &pool;
  /// Walks the result's shared levels, if it has no others.
  Term pattern;
};

} // namespace

Term NestBuilder::accessToPattern(const Statement &statement, TermPool &pool) {
  Value source = statement.sharing.source;
  if (!source || !statement.knowsPositions())
    return nullptr;
  TermNode access = {
      .kind = Access,
      .type = ta::elementTypeOf(source.getType()),
      .indices = llvm::to_vector<4>(
          ArrayRef(statement.levels).take_front(statement.sharing.levels)),
      .value = source,
      .format = cast<ta::TensorType>(source.getType())};
  for (Term other : accessesIn(statement.root))
    if (other->value == source)
      access.pattern = other->pattern;
  return pool.make(access);
}

/// Reductions are left out unless `reductionGuard` is given, and are then
/// skipped where it does not hold.
void NestBuilder::evaluate(Term term, Scope &scope,
                           std::optional<Value> reductionGuard) {
  if (scope.entryOf(term))
    return;
  if (term->is(Access))
    scope.cursorOf(term);
  SmallVector<Entry, 2> operands;
  for (Term operand : term->operands) {
    evaluate(operand, scope, reductionGuard);
    if (std::optional<Entry> entry = scope.entryOf(operand))
      operands.push_back(*entry);
  }
  if (!scope.binds(term))
    return;
  if (term->is(Reduce)) {
    if (reductionGuard)
      scope.setEntry(
          term, emitReduction(term, term->indices, scope, *reductionGuard));
  } else if (operands.size() == term->operands.size()) {
    scope.setEntry(term,
                   emitEntry(builder, term->locOr(loc), scope, term, operands));
  }
}

/// What must hold, by the terms evaluated so far, for `body` to have an entry.
Value NestBuilder::guardOf(Term body, Scope &scope) {
  if (std::optional<Entry> entry = scope.entryOf(body))
    return entry->present;
  Value guard;
  if (ta::needsEveryOperand(body->presence()))
    for (Term operand : body->operands)
      guard = scope.both(guard, guardOf(operand, scope));
  return guard;
}

void NestBuilder::evaluateReady(Term body, Scope &scope) {
  evaluate(body, scope, std::nullopt);
  if (body->hasReduction)
    evaluate(body, scope, guardOf(body, scope));
}

Solutions NestBuilder::solveMatches(Term body, Index index, Scope &scope) {
  Solutions solutions;
  walk(body, [&](Term match) {
    if (!match->is(Match) || !isSolvable(match, index))
      return;
    Term solution = solve(match, index, pool);
    evaluate(solution, scope, std::nullopt);
    if (std::optional<Entry> entry = scope.entryOf(solution))
      solutions[match] = *entry;
  });
  return solutions;
}

Value NestBuilder::domainOf(Term body, Index index, Scope &scope, Value guard) {
  Solutions solutions = solveMatches(body, index, scope);
  Value domain = emitDomain(builder, loc, scope, body, index, guard, solutions);
  if (!it::isUnbounded(domain) || isPaidFor(index, statement))
    return domain;
  Probes probes;
  for (Term any : broadcastTerms(body, index, scope, pool))
    if (!probes.contains(any->operand())) {
      Value found = emitReduction(any, any->indices, scope, guard).present;
      probes[any->operand()] = found;
    }
  return probes.empty() ? domain
                        : emitDomain(builder, loc, scope, body, index, guard,
                                     solutions, probes);
}

Entry NestBuilder::emitReduction(Term reduce, ArrayRef<Index> indices,
                                 Scope &scope, Value guard) {
  Index index = indices.front();
  Term body = reduce->operand();
  it::ForOp loop = createReducingLoop(builder, loc, reduce, index,
                                      domainOf(body, index, scope, guard));
  OpBuilder::InsertionGuard outside(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Scope inner = scope.enter(loop, index);
  evaluateReady(body, inner);
  Entry term = indices.size() > 1
                   ? emitReduction(reduce, indices.drop_front(), inner, {})
                   : inner.entryOf(body).value_or(Entry());
  yieldEntry(builder, loop, reduce->op, term);
  return {loop.getResult(0), loop.getResult(1),
          ta::identityOf(reduce->op, reduce->type)};
}

void NestBuilder::emitResult(Scope &scope) {
  Entry entry = scope.entryOf(statement.root).value_or(Entry());
  // Where something is stored anyway, a value is cheaper than a branch.
  TypedAttr absence = statement.valueOfAbsence();
  if (!absence && statement.knowsPositions() && !statement.combiner)
    absence = statement.fill;
  if (absence)
    entry = {valueOr(builder, loc, entry, absence)};
  if (statement.format())
    it::WriteOp::create(builder, loc, it::WriteKind::Insert, entry.value,
                        llvm::map_to_vector(statement.levels,
                                            [&](Index index) {
                                              return scope.coordinateOf(index);
                                            }),
                        pattern ? scope.cursorOf(pattern) : Value(),
                        entry.present);
  it::YieldOp::create(builder, loc,
                      statement.format() ? ValueRange()
                                         : ValueRange(entry.value));
}

void NestBuilder::emitLoops(Scope scope, ArrayRef<Index> loops) {
  if (pattern)
    scope.cursorOf(pattern);
  evaluateReady(statement.root, scope);
  if (loops.empty())
    return emitResult(scope);
  Index index = loops.front();
  Term driver = pattern && !statement.into && pattern->free.contains(index)
                    ? pattern
                    : statement.root;
  auto loop = it::ForOp::create(builder, loc, sizeOf(index),
                                domainOf(driver, index, scope), nameOf(index));
  it::YieldOp::create(builder, loc, ValueRange());
  builder.setInsertionPointToStart(loop.getBody());
  emitLoops(scope.enter(loop, index), loops.drop_front());
}

void emitNest(OpBuilder &builder, const Statement &statement, TermPool &pool) {
  NestBuilder(builder, statement, pool)
      .emitLoops(Scope(builder, statement.loc), statement.loops);
}

} // namespace halley
