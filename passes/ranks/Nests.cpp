#include "passes/ranks/Nests.h"

#include "passes/ranks/Share.h"
#include "passes/support/Absence.h"
#include "passes/support/Explain.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

namespace {

class NestDistributor {
public:
  NestDistributor(OpBuilder &builder, const Statement &nest, Layout &layout,
                  TermPool &pool)
      : builder(builder), nest(nest), layout(layout), pool(pool) {}

  Value emitScalar();
  /// If `shared` is null, every rank does all of it.
  Value emitTensor(Index shared);

private:
  template <typename... Arguments>
  void say(const char *format, Arguments &&...arguments) {
    explain(nest.loc, "{0}: {1}", nest.name(),
            llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
  }

  Statement scalarOf(Term term, TypedAttr fill) const;
  Term foldReductions(Term term, TypedAttr absence);
  Term foldReduction(Term reduce, TypedAttr absence);
  Statement localised(Share &share) const;
  Value emitEverywhere();
  Value emitPartials(Index shared);

  OpBuilder &builder;
  const Statement &nest;
  Layout &layout;
  TermPool &pool;
};

} // namespace

Statement NestDistributor::localised(Share &share) const {
  Statement local = nest;
  local.root = share.localise(nest.root);
  local.loops = share.localise(nest.loops);
  local.levels = share.localise(nest.levels);
  return local;
}

//===-- Scalars -----------------------------------------------------------===//

Statement NestDistributor::scalarOf(Term term, TypedAttr fill) const {
  return {.loc = nest.loc,
          .label = nest.label,
          .type = term->type,
          .fill = fill,
          .root = term,
          .isPlanned = true};
}

/// `absence` is a value that would do as well as no entry, if there is one.
Term NestDistributor::foldReduction(Term reduce, TypedAttr absence) {
  bool givesCoordinate = ta::traitsOf(reduce->op).givesCoordinate;
  Term folded = reduce;
  if (givesCoordinate)
    folded = pool.reduce(extremeOf(reduce), reduce->indices, reduce->operand());
  TypedAttr identity = ta::identityOf(folded->op, folded->type);
  Statement whole = scalarOf(folded, identity);
  Index shared = isSerial(whole) ? Index() : chooseSharedIndex(whole);
  if (!shared)
    return reduce;
  Share share(builder, whole, shared, layout, pool);
  say("ranks take blocks of {0}, and their results are folded in order",
      nameOf(shared));
  auto compute = [&](Term term, TypedAttr fill) {
    return emitStatement(builder, scalarOf(term, fill));
  };
  auto fold = [&](Operator op, Value value, Value present = {}) {
    return pool.scalar(ta::FoldRanksOp::create(builder, nest.loc, op, value,
                                               share.cut(), present));
  };
  Term local = share.localise(folded);
  Value own = compute(local, identity);
  if (absence == identity && !givesCoordinate && folded->op != Operator::Any)
    return fold(folded->op, own);

  Term one = pool.number(builder.getI64Type(), 1);
  TypedAttr zero = ta::numberAttr(one->type, 0);
  Value present = compute(pool.reduce(Operator::Any, local->indices,
                                      pool.filtered(one, local->operand())),
                          zero);
  Term result = fold(folded->op, own, present);
  if (givesCoordinate) {
    // Of the ranks that have the best value, the first has the answer.
    Term place = pool.meet(Operator::Add, share.localise(reduce),
                           pool.scalar(share.begin()), one->type);
    Term wins = pool.filtered(pool.scalar(present),
                              pool.attains(pool.scalar(own), result));
    result = fold(Operator::Min, compute(place, zero), compute(wins, zero));
  }
  return pool.filtered(result, pool.nonzero(fold(Operator::Max, present)));
}

Term NestDistributor::foldReductions(Term term, TypedAttr absence) {
  if (term->is(Reduce))
    return foldReduction(term, absence);
  SmallVector<Term> operands;
  for (auto [which, operand] : llvm::enumerate(term->operands))
    operands.push_back(
        operand->hasReduction
            ? foldReductions(operand, absenceIn(term, which, absence))
            : operand);
  return pool.withOperands(term, operands);
}

Value NestDistributor::emitScalar() {
  Statement rest = nest;
  rest.root = foldReductions(nest.root, nest.fill);
  if (rest.root->is(Scalar) && rest.root->type == nest.type)
    return halley::emitScalar(builder, nest.loc, rest.root);
  Share share(builder, rest, Index(), layout, pool);
  rest.root = share.localise(rest.root);
  return emitStatement(builder, rest);
}

//===-- Tensors -----------------------------------------------------------===//

Value NestDistributor::emitEverywhere() {
  say("every rank computes all of it");
  Share share(builder, nest, Index(), layout, pool);
  Statement local = nest;
  if (nest.into)
    local.into = share.wholeOf(nest.into);
  if (nest.sharing.source)
    local.sharing.source = share.wholeOf(nest.sharing.source);
  local.root = share.localise(nest.root);
  return layout.markWhole(emitStatement(builder, local));
}

/// The result's first level does not have the shared index. So each rank
/// computes entries that belong to others.
Value NestDistributor::emitPartials(Index shared) {
  Share share(builder, nest, shared, layout, pool);
  Statement partial = localised(share);
  partial.into = {};
  const auto *level = llvm::find(nest.levels, shared);
  bool folds = level == nest.levels.end();
  if (nest.into && !ta::traitsOf(*nest.combiner).fold)
    partial.combiner = Operator::Any;
  if (nest.into && !nest.foldsLoops())
    partial.combiner.reset();
  Operator op =
      folds ? partial.combiner.value_or(nest.root->op) : Operator::Any;
  TypedAttr neutral = ta::neutralOf(op, nest.root->type);
  ta::TensorType format = nest.format();
  if (nest.into)
    format = format.withElementType(nest.root->type);
  bool staysDense =
      format.isDense() &&
      (nest.into ? neutral && folds : !folds || nest.fill == neutral);
  if (nest.into)
    partial.fill = staysDense ? neutral : ta::numberAttr(nest.root->type, 0);
  auto exact = ta::TensorType::get(
      format.getContext(), format.getElementType(),
      SmallVector<ta::LevelKind>(format.getRank(), ta::LevelKind::CU),
      format.getDimensions(), format.getIndexWidth());
  partial.type = staysDense ? format : exact;

  Need reach = findReach(nest.root, nest.levels.front(), shared, pool);
  bool hasHalo = staysDense && folds && !reach.isEverything;
  RowLists rows = share.list(hasHalo ? reach : Need(), sizeOf(nest.levels[0]));
  say("ranks take blocks of {0}, and send {1} to the owners{2}", nameOf(shared),
      hasHalo ? "a halo of what they make" : "what they make all-to-all",
      folds ? ", who fold it in order" : "");
  Value made = emitStatement(builder, partial);
  Value combined = ta::CombineOp::create(
      builder, nest.loc, nest.into ? partial.type : nest.type, op, made,
      share.cut(), ta::emitConstant(builder, nest.loc, partial.fill),
      folds ? nullptr : builder.getI64IntegerAttr(level - nest.levels.begin()),
      rows.begin, rows.count, rows.lists, rows.levels);
  if (!nest.into)
    return combined;
  Statement update = nest;
  update.loops = llvm::to_vector(Indices(llvm::from_range, nest.levels));
  update.root = pool.access(nest.label, combined, nest.levels);
  Index first = nest.levels.front();
  return NestDistributor(builder, update, layout, pool)
      .emitTensor(llvm::count(nest.levels, first) == 1 ? first : Index());
}

Value NestDistributor::emitTensor(Index shared) {
  if (!shared)
    return emitEverywhere();
  if (shared != nest.levels.front())
    return emitPartials(shared);
  Share share(builder, nest, shared, layout, pool);
  Statement local = localised(share);
  if (nest.into)
    local.into = share.blockOf(nest.into);
  if (nest.sharing.source)
    local.sharing.source = share.blockOf(nest.sharing.source);
  say("blocked on {0}{1}", nameOf(shared),
      share.receives ? "" : ", and nothing is sent");
  return ta::OwnOp::create(builder, nest.loc, emitStatement(builder, local),
                           share.cut());
}

Value distributeNest(OpBuilder &builder, const Statement &nest, Layout &layout,
                     TermPool &pool) {
  NestDistributor distributor(builder, nest, layout, pool);
  if (!nest.format())
    return distributor.emitScalar();
  // An update of one fibre is left to its owner.
  return distributor.emitTensor(
      isSerial(nest) && !nest.into ? Index() : chooseSharedIndex(nest));
}

} // namespace halley
