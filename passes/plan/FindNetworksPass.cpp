// Leaves the order of a product of several tensors to run time, when their
// sizes and entry counts are known. No order that is fixed here could suit both
// a tall and a wide U below. A product of three sparse tensors still gets
// generated loops, for when its written order turns out to be good.
//
//   Y[i, l] = U[i, r] * U[j, r] * U[j, l]
//   =>  %Y = ta.network (%U, %U, %U)
#include "passes/Passes.h"
#include "passes/plan/Network.h"
#include "passes/support/Absence.h"
#include "passes/support/Explain.h"
#include "passes/support/Presence.h"
#include "passes/support/Target.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_FINDNETWORKS
#include "passes/Passes.h.inc"

using enum TermKind;
using ta::LevelKind;

/// Whether planning, which knows no sizes, can be trusted to group the product.
/// Its loops may then beat the stored steps of `simplified`.
static bool suitsPlanning(const Network &written, const Network &simplified) {
  constexpr size_t mostIfPlain = 5, mostOtherwise = 3, mostSteps = 2;
  bool hasHighRank = llvm::any_of(
      written.factors, [](Term factor) { return factor->free.size() > 2; });
  if (simplified.steps.size() > mostSteps ||
      (hasHighRank &&
       (simplified.factors.size() > 1 || written.hasPrivateSum())))
    return false;
  return written.factors.size() <=
         (hasHighRank || written.hasPrivateSum() ? mostOtherwise : mostIfPlain);
}

/// A product of sparse tensors that is worth loops in its written order, if
/// `root` has no other sparse operand. Loops need not hold their last step
/// whole for a filter or a reduction around it, as a network must.
static Term sparseProductIn(Term root, TermPool &pool) {
  auto sparse = llvm::filter_to_vector(
      accessesIn(root), [](Term access) { return access->isSparseAccess(); });
  Term outermost = nullptr;
  walk(root, [&](Term term) {
    if (outermost || !term->hasReduction)
      return;
    if (Network network(term, pool);
        !network.summed.empty() && network.factors.size() > 2)
      outermost = term;
  });
  if (!outermost || outermost->free.empty())
    return nullptr;
  Network network(outermost, pool);
  if ((outermost == root && network.factors.size() > 3) ||
      !network.scalars.empty() || !network.canRun() ||
      !std::ranges::is_permutation(network.factors, sparse) ||
      !llvm::all_of(sparse, std::mem_fn(&TermNode::isPlainAccess)))
    return nullptr;
  network.simplify();
  return network.steps.empty() && network.needsOrdering() ? outermost : nullptr;
}

namespace {
class NetworkFinder {
public:
  NetworkFinder(OpBuilder &builder, const Statement &statement, TermPool &pool)
      : builder(builder), statement(statement), pool(pool) {}

  /// Null if the statement has no network.
  Value rewrite();

private:
  Term visit(Term term, TypedAttr absence);
  Term visitOperands(Term term, TypedAttr absence);
  Term visitFactors(Term term, ArrayRef<Term> factors);
  void addMasks(Network &network, Term term);
  Term store(Term term);
  Term run(Network &network, Term term, bool isAbsenceZero);
  Term emitNetwork(const Network &network, Term term, bool isAbsenceZero);
  template <typename Op>
  Op create(Type type, const Network &network, ArrayRef<Index> levels);
  Value finish(Term root, bool isGrouped);

  Value emitRepeats(const Network &network);

  StringAttr nextLabel() {
    return builder.getStringAttr(statement.label.getValue() + "#n" +
                                 Twine(++count));
  }

  OpBuilder &builder;
  const Statement &statement;
  TermPool &pool;
  /// The terms without whose entries the current one's are not used.
  SmallVector<Term> limits;
  /// Masks reduced over indices that enclosing loops bind, so they must be
  /// stored.
  SmallPtrSet<Term, 4> projections;
  unsigned count = 0;
  /// A network whose result is the statement's.
  Term whole = nullptr;
};
} // namespace

/// A null index is a level of size 1.
template <typename Op>
Op NetworkFinder::create(Type type, const Network &network,
                         ArrayRef<Index> levels) {
  Indices all;
  SmallVector<int64_t> numbers;
  auto number = [&](ArrayRef<Index> indices) {
    for (Index index : indices) {
      if (index)
        all.insert(index);
      numbers.push_back(index ? llvm::find(all, index) - all.begin() : -1);
    }
  };
  for (Term factor : network.factors)
    number(factor->indices);
  number(levels);
  auto each = [&](auto get) {
    return llvm::map_to_vector(network.factors, get);
  };
  return Op::create(builder, statement.loc, type,
                    each([](Term factor) { return factor->value; }),
                    llvm::map_to_vector(all, sizeOf),
                    builder.getStrArrayAttr(each(
                        [](Term factor) { return factor->label.getValue(); })),
                    numbers, network.writtenOrder());
}

/// The indices of `term`, in the order of the result's levels as far as that
/// goes.
static SmallVector<Index> indicesInOrder(Term term,
                                         const Statement &statement) {
  Indices indices(llvm::from_range, statement.levels);
  indices.insert_range(term->free);
  return llvm::filter_to_vector(
      indices, [&](Index index) { return term->free.contains(index); });
}

Term NetworkFinder::emitNetwork(const Network &network, Term term,
                                bool isAbsenceZero) {
  SmallVector<Index> levels = indicesInOrder(term, statement);
  // It may be dense if it is then no larger than the statement's result.
  bool isDense = isAbsenceZero && statement.isDense() &&
                 llvm::all_of(levels, [&](Index index) {
                   return llvm::is_contained(statement.levels, index);
                 });
  bool isWhole = isDense && term == statement.root && !statement.into &&
                 network.scalars.empty() && levels == statement.levels;
  Indices sparse;
  for (Term factor : network.factors)
    sparse.insert_range(decidingIndices(factor));
  size_t sparseLevels =
      levels.size() - std::ranges::stable_partition(levels, [&](Index index) {
                        return !isDense && sparse.contains(index);
                      }).size();
  // With no sparse index left, either all the entries are there or none is.
  bool mayHaveNone = sparseLevels == 0 && !sparse.empty() && !isAbsenceZero;
  if (levels.empty() || mayHaveNone)
    levels.insert(levels.begin(), Index());
  SmallVector<LevelKind> kinds(levels.size(), LevelKind::D);
  std::fill_n(kinds.begin(), sparseLevels, LevelKind::S);
  if (sparseLevels > 0 || mayHaveNone)
    kinds.front() = sparseLevels > 1 ? LevelKind::CN : LevelKind::CU;

  StringAttr label = isWhole ? statement.label : nextLabel();
  auto op = create<ta::NetworkOp>(
      isWhole ? statement.format() : statement.temporaryType(term->type, kinds),
      network, levels);
  explain(statement.loc,
          "{0}: {1:$[, ]} are multiplied two at a time, in the order that "
          "costs least for their sizes and entries",
          label,
          llvm::iterator_range(
              llvm::to_vector(op.getLabels().getAsValueRange<StringAttr>())));
  if (!levels.front())
    levels.front() = arith::ConstantIndexOp::create(builder, statement.loc, 0);
  Term access = pool.access(label, op, levels);
  return isWhole ? whole = access : access;
}

Term NetworkFinder::store(Term term) {
  return term->isPlainAccess() || term->free.empty()
             ? term
             : storeTerm(builder, term, nextLabel(), statement, pool);
}

/// Gives what stands for `term`, whose network has been simplified.
Term NetworkFinder::run(Network &network, Term term, bool isAbsenceZero) {
  bool isOrdered = network.needsOrdering();
  for (Term &factor : network.factors) {
    std::function<Term(Term)> storeSteps = [&](Term inner) {
      Term rebuilt = pool.withOperands(
          inner, llvm::map_to_vector<2>(inner->operands, storeSteps));
      return network.steps.contains(inner) || projections.contains(inner)
                 ? store(rebuilt)
                 : rebuilt;
    };
    factor = isOrdered ? store(storeSteps(factor)) : storeSteps(factor);
  }
  Term result =
      isOrdered ? emitNetwork(network, term, isAbsenceZero) : network.grouped();
  for (Term scalar : network.scalars)
    result = pool.product(scalar, result);
  for (Index index : network.mustNotBeEmpty)
    if (!isAbsenceZero && mayBeEmpty(index))
      result = pool.filtered(result, pool.unlessEmpty(index));
  return term->isEverywhere && !result->isEverywhere && result != whole
             ? pool.orZero(result)
             : result;
}

/// A sparse mask around a product spares it the entries that nothing will read.
void NetworkFinder::addMasks(Network &network, Term term) {
  for (Term limit : limits)
    if (Term mask = limit->hasReduction ? nullptr : skeletonOf(limit, pool)) {
      auto others = llvm::filter_to_vector(
          mask->free, [&](Index index) { return !term->free.contains(index); });
      if (mask->free.size() < others.size() + 2)
        continue;
      if (!others.empty())
        projections.insert(mask = pool.reduce(ta::Operator::Any, others, mask));
      network.addMask(mask);
    }
}

Term NetworkFinder::visitFactors(Term term, ArrayRef<Term> factors) {
  DenseMap<Term, Term> changes;
  for (Term factor : factors) {
    size_t outer = limits.size();
    llvm::copy_if(factors, std::back_inserter(limits),
                  [&](Term other) { return other != factor; });
    changes[factor] = visitOperands(factor, {});
    limits.truncate(outer);
  }
  return pool.rewrite(
      term, [&](Term inner) { return changes.lookup_or(inner, inner); });
}

Term NetworkFinder::visitOperands(Term term, TypedAttr absence) {
  if (!term->hasReduction)
    return term;
  return mapOperands(
      term, absence, limits, pool,
      [&](Term operand, TypedAttr its) { return visit(operand, its); });
}

Term NetworkFinder::visit(Term term, TypedAttr absence) {
  Network written(term, pool);
  if (written.summed.empty() || written.factors.size() < 3)
    return visitOperands(term, absence);
  Term visited = visitFactors(term, written.factors);
  Network network(visited, pool);
  addMasks(network, visited);
  bool isAbsenceZero = absence == ta::numberAttr(term->type, 0);
  if (!network.canRun() || (term->free.size() == ta::TensorType::maxRank &&
                            !isAbsenceZero && term->hasSparseAccess))
    return visited;
  network.simplify();
  if (!network.needsOrdering() &&
      (suitsPlanning(written, network) || network.steps.empty()))
    return visited;
  return run(network, visited, isAbsenceZero);
}

Value NetworkFinder::finish(Term root, bool isGrouped) {
  if (root == whole)
    return whole->value;
  Statement changed = statement;
  changed.root = root;
  changed.isGrouped = isGrouped;
  return emitStatement(builder, changed);
}

/// Whether one walk of a factor reads all the others, as in `C[p[e], q[e]] +=
/// x[e]`.
static bool isPlainScatter(const Network &opened) {
  return llvm::all_of(opened.factors,
                      [&](Term factor) {
                        return factor->hasMatch ||
                               llvm::set_is_subset(factor->free, opened.summed);
                      }) &&
         llvm::any_of(opened.factors, [&](Term factor) {
           return llvm::set_is_subset(opened.summed, factor->free);
         });
}

/// Whether some list of subscripts is so long that it must name its coordinates
/// many times each. Null if there is no list.
Value NetworkFinder::emitRepeats(const Network &network) {
  constexpr int64_t manyTimes = 8;
  Location loc = statement.loc;
  Value any;
  for (Term factor : network.factors) {
    if (!factor->is(Meet, ta::Operator::Pair) || !isLookup(factor->lhs()))
      continue;
    Term match = factor->lhs();
    Value length = arith::ConstantIndexOp::create(builder, loc, 1);
    for (Index index : match->operand()->free)
      length = builder.createOrFold<arith::MulIOp>(loc, length, sizeOf(index));
    Value repeats = builder.createOrFold<arith::CmpIOp>(
        loc, arith::CmpIPredicate::sgt,
        builder.createOrFold<arith::DivSIOp>(
            loc, length,
            arith::ConstantIndexOp::create(builder, loc, manyTimes)),
        sizeOf(match->indices.front()));
    any = any ? arith::OrIOp::create(builder, loc, any, repeats) : repeats;
  }
  return any;
}

Value NetworkFinder::rewrite() {
  auto withNetworks = [&] {
    return visit(statement.root, statement.valueOfAbsence());
  };
  // Opened, a gather reads all of its tensor, but no part of it twice.
  Network opened(statement.root, pool, /*opensGathers=*/true);
  if (Value repeats = !Network(statement.root, pool).summed.empty() &&
                              opened.canRun() && !isPlainScatter(opened)
                          ? emitRepeats(opened)
                          : Value()) {
    explain(statement.loc,
            "{0}: if subscripts repeat many times, each part that they name is "
            "read once",
            statement.label);
    opened.simplify();
    bool isAbsenceZero =
        statement.valueOfAbsence() == ta::numberAttr(statement.root->type, 0);
    return emitChoice(
        builder, statement, repeats,
        [&] {
          return finish(run(opened, statement.root, isAbsenceZero),
                        /*isGrouped=*/false);
        },
        [&] { return finish(withNetworks(), /*isGrouped=*/false); });
  }
  Term product = sparseProductIn(statement.root, pool);
  if (!product) {
    Term root = withNetworks();
    return root == statement.root ? Value() : finish(root, /*isGrouped=*/false);
  }

  explain(statement.loc,
          "{0}: multiplied by loops in the written order, unless another turns "
          "out cheaper",
          statement.label);
  Network written(product, pool);
  written.simplify();
  Value keepsOrder = create<ta::KeepsOrderOp>(
      builder.getI1Type(), written, indicesInOrder(product, statement));
  Term grouped = pool.rewrite(statement.root, [&](Term term) {
    return term == product ? written.grouped() : term;
  });
  return emitChoice(
      builder, statement, keepsOrder,
      [&] { return finish(grouped, /*isGrouped=*/true); },
      [&] { return finish(withNetworks(), /*isGrouped=*/false); });
}

namespace {
struct FindNetworks : impl::FindNetworksBase<FindNetworks> {
  void runOnOperation() override {
    // The runtime multiplies networks only on one process's CPU.
    if (auto target = TargetDescription::of(getOperation());
        target.hasGpu || target.hasRanks)
      return;
    rewriteStatements<ta::ComputeOp>(
        getOperation(),
        [](OpBuilder &builder, Statement &statement, TermPool &pool) {
          return NetworkFinder(builder, statement, pool).rewrite();
        });
  }
};
} // namespace
} // namespace halley
