#include "passes/ranks/Share.h"

#include "passes/support/Explain.h"
#include "passes/support/Random.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

/// The shared index's size, and the others that are sure to multiply the work.
static SmallVector<Value> sizesOfWork(const Statement &nest, Index shared) {
  Indices indices;
  indices.insert(shared);
  if (nest.isDense())
    indices.insert_range(nest.levels);
  if (!nest.root->hasSparseAccess)
    walk(nest.root, [&](Term term) { indices.insert_range(term->free); });
  return llvm::map_to_vector(indices, sizeOf);
}

Share::Share(OpBuilder &builder, const Statement &nest, Index shared,
             Layout &layout, TermPool &pool)
    : builder(builder), nest(nest), layout(layout), pool(pool), shared(shared),
      needs(findNeeds(nest.root, shared, pool)) {
  if (!shared)
    return;
  llvm::SetVector<Value> tensors;
  for (Term access : accessesIn(nest.root))
    if (llvm::is_contained(access->indices, shared))
      tensors.insert(access->value);
  if (nest.into && nest.levels.front() == shared)
    tensors.insert(nest.into);
  split = ta::SplitOp::create(builder, nest.loc, sizesOfWork(nest, shared),
                              tensors.getArrayRef());
  local = pool.newIndex(split.getCount(), nameOf(shared));
}

SmallVector<Index> Share::localise(ArrayRef<Index> indices) const {
  return llvm::map_to_vector(
      indices, [&](Index index) { return index == shared ? local : index; });
}

//===-- Operands ----------------------------------------------------------===//

Value Share::blockOf(Value tensor, unsigned level) {
  Value &block = blocks[{tensor, level}];
  if (!block)
    block = ta::BlockOp::create(builder, nest.loc, tensor, level, cut());
  return block;
}

/// A sparse vector with an entry at each value of `row`, but for those in this
/// rank's own share.
Value Share::listValues(Term row, Value size) {
  Type whole = builder.getI64Type();
  Indices loops;
  if (row->free.contains(shared))
    loops.insert(shared);
  for (Term access : accessesIn(row))
    loops.insert_range(
        llvm::make_filter_range(access->indices, ta::isBoundIndex));
  loops.insert_range(row->free);
  Term value = localise(row);
  if (!loops.empty()) {
    Term offset =
        pool.meet(Operator::Sub, value, pool.scalar(split.getBegin()), whole);
    Term isOwn =
        pool.meet(Operator::Ult, offset, pool.scalar(split.getCount()), whole);
    value = pool.filtered(value, pool.zerosOf(isOwn));
  }
  Index listed = pool.newIndex(size, "row");
  Term mark = pool.number(builder.getI32Type(), 1);
  Statement list{
      .loc = nest.loc,
      .label = builder.getStringAttr(nest.name() + "#rows"),
      .type = ta::TensorType::inOrder(mark->type, ta::LevelKind::CU, 64),
      .fill = ta::numberAttr(mark->type, 0),
      .loops = localise(loops.getArrayRef()),
      .levels = {listed},
      .root = pool.filtered(mark, pool.match(listed, value)),
      .combiner = loops.empty() ? std::nullopt : std::optional(Operator::Any),
      .isPlanned = true};
  list.loops.push_back(listed);
  return emitStatement(builder, list);
}

RowLists Share::list(const Need &need, Value size) {
  Value zero = arith::ConstantIndexOp::create(builder, nest.loc, 0);
  RowLists rows{zero, zero};
  for (auto [access, level] : need.levels) {
    rows.lists.push_back(localiseAccess(access)->value);
    rows.levels.push_back(level);
  }
  for (Term row : need.rows) {
    rows.lists.push_back(listValues(row, size));
    rows.levels.push_back(0);
    if (!row->free.empty())
      std::tie(rows.begin, rows.count) =
          std::pair(split.getBegin(), split.getCount());
  }
  return rows;
}

Value Share::wholeOf(Value tensor) {
  needs[tensor].isEverything = true;
  return fetch(tensor);
}

Value Share::fetch(Value tensor) {
  if (layout.isWhole(tensor))
    return tensor;
  if (Value known = fetched.lookup(tensor))
    return known;
  Need need = needs[tensor];
  receives = true;
  explain(nest.loc, "{0}: a rank {1} of {2}", nest.name(),
          need.isEverything ? "gathers all" : "receives a halo",
          nameOfTensor(tensor));
  if (need.isEverything)
    return fetched[tensor] = layout.whole(builder, nest.loc, tensor);
  RowLists rows = list(need, layout.size(builder, nest.loc, tensor, 0));
  return fetched[tensor] =
             ta::HaloOp::create(builder, nest.loc, tensor, rows.begin,
                                rows.count, rows.lists, rows.levels);
}

//===-- Terms -------------------------------------------------------------===//

Term Share::localiseAccess(Term access) {
  TermNode node = *access;
  if (isCrosswise(access, shared) && !layout.isWhole(node.value)) {
    receives = true;
    explain(nest.loc, "{0}: the ranks exchange {1} all-to-all, to align it",
            nest.name(), access->label.getValue());
  } else if (!isAligned(access, shared)) {
    node.value = fetch(node.value);
  }
  for (auto [level, index] : llvm::enumerate(access->indices))
    if (index == shared)
      node.value = blockOf(node.value, level);
  // Equal patterns have equal wholes, and equal blocks, whose number must
  // differ.
  bool isBlock =
      isAligned(access, shared) && llvm::count(access->indices, shared) == 1;
  if (node.pattern && !layout.isWhole(node.value))
    node.pattern = isBlock
                       ? builder.getI64IntegerAttr(-1 - node.pattern.getInt())
                       : IntegerAttr();
  node.indices.assign(localise(access->indices));
  return pool.make(node);
}

/// `A[i, i]` reads a rank's own rows, at the one column that matches.
Term Share::localiseDiagonal(Term access) {
  TermNode node = *access;
  node.indices.back() = pool.newIndex(sizeOf(shared), nameOf(shared));
  Term row = localiseNode(pool.coordinate(shared));
  return pool.reduce(Operator::Any, node.indices.back(),
                     pool.filtered(localiseAccess(pool.make(node)),
                                   pool.match(node.indices.back(), row)));
}

/// Its operands are local already.
Term Share::localiseNode(Term term) {
  if (term->isSparseAccess() && term->indices.size() > 1 &&
      isAligned(term, shared) && term->indices.back() == shared)
    return localiseDiagonal(term);
  if (term->is(Access))
    return localiseAccess(term);
  TermNode node = *term;
  if (term->is(Gather))
    node.value = fetch(term->value);
  if (!shared || !llvm::is_contained(term->indices, shared))
    return pool.make(node);
  node.indices.assign(localise(term->indices));
  if (term->is(Random))
    node.value = emitKeyFrom(builder, nest.loc, node.value, split.getBegin());
  if (term->is(Random) || term->is(Reduce))
    return pool.make(node);
  Term begin = pool.scalar(split.getBegin());
  if (term->is(Match))
    node.operands = {
        pool.meet(Operator::Sub, term->operand(), begin, term->type)};
  return pool.meet(Operator::Add, pool.make(node), begin, term->type);
}

Term Share::localise(Term term) {
  return pool.rewrite(term, [&](Term node) { return localiseNode(node); });
}

} // namespace halley
