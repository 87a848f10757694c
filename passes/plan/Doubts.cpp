#include "passes/plan/Doubts.h"

#include "passes/plan/Counts.h"
#include "passes/plan/Spilling.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

/// Any temporary may have this many values, or so many times the operands'.
static constexpr double smallVolume = 1 << 22, timesTheOperands = 4;
/// Loops beat BLAS if a mask leaves them less than this share of a product.
static constexpr double loopsShare = 1.0 / 16;

//===-- Causes ------------------------------------------------------------===//

static bool mayBeLarge(Term access) {
  double volume = 1;
  for (Index index : access->indices)
    volume *= largestSizeOf(index);
  return volume > smallVolume;
}

static bool holdsProduct(Term access) {
  return access->format.isDense() && access->indices.size() > 1 &&
         access->temporary->source->hasReduction;
}

static bool isWholeProduct(Term access, const Statement &nest) {
  if (!holdsProduct(access) ||
      (nest.isDense() && nest.levels.size() >= access->indices.size()))
    return false;
  // Another index would read it many times, and a dense operand may be as
  // large.
  auto allows = [&](Term other) {
    return llvm::set_is_subset(other->free, access->free) &&
           (other->temporary || !other->isEverywhere ||
            !haveSameIndices(other, access));
  };
  return mayBeLarge(access) && llvm::all_of(accessesIn(nest.root), allows);
}

static Term denseMaskOver(Term access, Term root) {
  Term mask = nullptr;
  walk(root, [&](Term term) {
    if (isDenseMask(term) && haveSameIndices(term, access))
      mask = term;
  });
  return mask;
}

static SmallVector<Index> sparseIndicesOf(Term access, const Shape &shape) {
  return llvm::filter_to_vector(
      access->free, [&](Index index) { return shape.isSparse(index); });
}

static bool isCause(Doubt doubt, Term access, const Statement &nest,
                    const Shape &shape) {
  const auto &[source, plan] = *access->temporary;
  switch (doubt) {
  case Doubt::WholeProduct:
    return isWholeProduct(access, nest);
  case Doubt::MaskedProduct:
    return holdsProduct(access) && !source->hasSparseAccess &&
           denseMaskOver(access, nest.root);
  case Doubt::DenseCopy:
    return source->is(Access) && source->isEverywhere && mayBeLarge(access) &&
           !plan.statement.isHoistable &&
           !sparseIndicesOf(access, shape).empty();
  case Doubt::SparseVector:
    return access->indices.size() == 1 && !access->isEverywhere &&
           plan.statement.foldsLoops() && !Shape::isRare(source) &&
           !shape.isWalkable(access->indices.front());
  }
}

Term findCause(Doubt doubt, const Statement &nest, const Shape &shape) {
  for (Term access : accessesIn(nest.root))
    if (const Temporary *temporary = access->temporary)
      if (Term found = isCause(doubt, access, nest, shape)
                           ? access
                           : findCause(doubt, temporary->plan.statement, shape))
        return found;
  return nullptr;
}

StringRef describe(Doubt doubt) {
  switch (doubt) {
  case Doubt::WholeProduct:
    return "its dense product is held whole, unless that turns out large";
  case Doubt::MaskedProduct:
    return "its dense product is made whole, unless the mask turns out to "
           "leave little of it";
  case Doubt::DenseCopy:
    return "a dense operand is copied, unless little of it turns out to be "
           "read";
  case Doubt::SparseVector:
    return "a temporary vector is sparse, unless its size turns out modest";
  }
}

//===-- Tests at run time -------------------------------------------------===//

/// Of the operands in `root`, or of the sparse ones.
static Value emitStored(Counts &count, Term root, bool onlySparse = false) {
  Value total = count.number(0);
  for (Term access : accessesIn(root))
    if (!onlySparse || !access->isEverywhere)
      total = count.apply(Operator::Add, total, count.entries(access->value));
  return total;
}

static Value emitEntriesOf(OpBuilder &builder, Location loc, Term term,
                           TermPool &pool) {
  Term one = pool.filtered(pool.number(builder.getF64Type(), 1), term);
  Statement total = Statement::storing(
      pool.reduce(Operator::Add, term->free.getArrayRef(), one), {}, one->type,
      loc, builder.getStringAttr(""));
  total.isPlanned = true;
  return emitStatement(builder, total);
}

Value emitIsJustified(OpBuilder &builder, Doubt doubt, Term cause,
                      const Statement &statement, TermPool &pool) {
  Counts count(builder, statement.loc);
  Term root = statement.root;
  Value volume = count.volume(doubt == Doubt::DenseCopy
                                  ? sparseIndicesOf(cause, Shape(statement))
                                  : llvm::to_vector(cause->free));
  switch (doubt) {
  case Doubt::WholeProduct: {
    Value allowed = count.times(timesTheOperands, emitStored(count, root));
    return count.less(
        count.apply(Operator::Max, allowed, count.number(smallVolume)), volume);
  }
  case Doubt::MaskedProduct: {
    Term mask = denseMaskOver(cause, root);
    Value kept =
        mask ? emitEntriesOf(builder, statement.loc, mask, pool) : volume;
    return count.less(kept, count.times(loopsShare, volume));
  }
  case Doubt::DenseCopy:
    return count.less(emitStored(count, root, /*onlySparse=*/true), volume);
  case Doubt::SparseVector:
    return count.less(volume,
                      count.times(timesTheOperands, emitStored(count, root)));
  }
}

} // namespace halley
