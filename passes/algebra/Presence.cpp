#include "passes/algebra/Presence.h"

using namespace mlir;

namespace halley {

using enum TermKind;

void addLimitingAccesses(Term term, SmallVectorImpl<Term> &accesses) {
  if (term->isSparseAccess() && !llvm::is_contained(accesses, term))
    accesses.push_back(term);
  if (!term->is(Join) && !term->is(Full))
    for (Term operand : term->operands)
      addLimitingAccesses(operand, accesses);
}

Indices decidingIndices(Term term) {
  Indices deciding;
  walk(term, [&](Term inner) {
    if (inner->is(Nonzero))
      deciding.insert_range(inner->free);
    if (inner->is(Access))
      deciding.insert_range(
          ArrayRef(inner->indices)
              .take_front(inner->format.getNumSparseLevels()));
  });
  return deciding;
}

SmallVector<ta::LevelKind> exactKindsFor(Term term, ArrayRef<Index> levels) {
  Indices deciding = decidingIndices(term);
  SmallVector<ta::LevelKind> kinds(levels.size(), ta::LevelKind::CU);
  for (size_t level = levels.size() - 1;
       level > 0 && !deciding.contains(levels[level]); --level)
    kinds[level] = ta::LevelKind::D;
  return kinds;
}

} // namespace halley
