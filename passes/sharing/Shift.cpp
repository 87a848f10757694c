#include "passes/sharing/Shift.h"

#include "dialects/ta/Levels.h"
#include "passes/sharing/OutputDomain.h"
#include "passes/support/Offset.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

namespace {
/// An access whose coordinate at `level` is that of `index`, less `distance`.
struct Shift {
  Term access;
  unsigned level;
  Index index;
  int64_t distance;
};
} // namespace

static std::optional<Shift> asShift(Term gather) {
  if (!gather->is(Reduce, Operator::Any) || gather->indices.size() != 1 ||
      !gather->operand()->is(Meet, Operator::First))
    return std::nullopt;
  Term access = gather->operand()->lhs(), match = gather->operand()->rhs();
  if (!access->is(Access) || !match->is(Match) ||
      match->indices != gather->indices)
    return std::nullopt;
  Term subscript = match->operand();
  if (!subscript->is(Join, Operator::Sub) &&
      !subscript->is(Join, Operator::Add))
    return std::nullopt;
  auto offset = dyn_cast_or_null<IntegerAttr>(subscript->rhs()->constant);
  const Value *at = llvm::find(access->indices, gather->indices.front());
  if (!offset || !llvm::isInt<32>(offset.getInt()) ||
      !subscript->lhs()->is(Coordinate) || at == access->indices.end())
    return std::nullopt;
  return Shift{access, static_cast<unsigned>(at - access->indices.begin()),
               subscript->lhs()->indices.front(),
               subscript->op == Operator::Sub ? offset.getInt()
                                              : -offset.getInt()};
}

static bool keepsEveryEntry(const Shift &shift) {
  Term access = shift.access;
  std::optional<int64_t> room = distanceBetween(
      sizeOf(shift.index), sizeOf(access->indices[shift.level]));
  return ta::traitsOf(access->format, shift.level).hasCrd &&
         access->free.size() == access->indices.size() && shift.distance >= 0 &&
         room && *room >= shift.distance;
}

void shareThroughShift(OpBuilder &builder, Statement &statement,
                       TermPool &pool) {
  SmallVector<Term> terms;
  walk(statement.root, [&](Term term) { terms.push_back(term); });
  for (Term gather : terms) {
    std::optional<Shift> shift = asShift(gather);
    if (!shift || !keepsEveryEntry(*shift))
      continue;
    auto moved = ta::ShiftOp::create(builder, statement.loc,
                                     shift->access->value, shift->level,
                                     shift->distance, sizeOf(shift->index));
    auto subscripts = shift->access->indices;
    subscripts[shift->level] = shift->index;
    Term access = pool.access(shift->access->label, moved, subscripts);
    Statement shifted = statement;
    shifted.root = pool.rewrite(statement.root, [&](Term term) -> Term {
      return term == gather ? access : term;
    });
    OutputDomain domain = inferOutputDomain(shifted);
    if (domain.access == access && domain.sharing.levels > shift->level) {
      statement = shifted;
      return;
    }
    moved.erase();
  }
}

} // namespace halley
