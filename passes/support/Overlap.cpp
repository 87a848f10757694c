#include "passes/support/Overlap.h"

#include "passes/support/Offset.h"
#include "passes/support/Presence.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace halley {

/// The scalar that `index` must equal for `term` to have an entry, if any.
static Term pinOf(Index index, Term term) {
  for (Term limit : limitsOf(term))
    if (limit->is(TermKind::Match) && limit->indices.front() == index &&
        limit->operand()->is(TermKind::Scalar))
      return limit->operand();
  return nullptr;
}

static bool isKnownToDiffer(Value coordinate, Term pin) {
  if (pin->value)
    return distanceBetween(coordinate, pin->value).value_or(0) != 0;
  std::optional<int64_t> known = getConstantIntValue(coordinate);
  return known && known != getConstantIntValue(pin->constant);
}

/// A read at another fixed coordinate than a slice's own lies either beside the
/// place that is about to be written, or on it.
static bool survivesOverwriting(Term read, const Statement &update) {
  bool isInStep = read->is(TermKind::Access) && !update.foldsLoops();
  for (auto [subscript, index] : llvm::zip(read->indices, update.levels)) {
    Term pin = ta::isBoundIndex(subscript) || !update.into
                   ? nullptr
                   : pinOf(index, update.root);
    if (pin && isKnownToDiffer(subscript, pin))
      return true;
    isInStep &= pin || subscript == index;
  }
  return isInStep;
}

/// Visits the terms whose values are used. A mask's are not.
static void walkValues(Term term, bool isUsed, function_ref<void(Term)> visit) {
  if (isUsed)
    visit(term);
  bool testsValues =
      term->presence() == ta::Presence::Tested || term->is(TermKind::Gather);
  std::optional<unsigned> passed = passedOperand(term);
  for (auto [which, operand] : llvm::enumerate(term->operands))
    walkValues(operand,
               testsValues || (isUsed && passed.value_or(which) == which),
               visit);
}

SmallVector<Term> strayReadsOf(Value tensor, const Statement &statement) {
  SmallVector<Term> reads;
  walkValues(statement.root, /*isUsed=*/true, [&](Term term) {
    if (term->value == tensor && !survivesOverwriting(term, statement))
      reads.push_back(term);
  });
  return reads;
}

} // namespace halley
