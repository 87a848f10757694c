// Tells the user what each nest costs. --explain and --stats get the formula. A
// nest that walks whole ranges which no dense tensor pays for may take hours,
// so it first weighs that formula, and warns if it is vast.
//
//   ta.nest "s" for (i, j) { exp(x[i] - y[j]) }
//   =>  ta.weigh size(i) * size(j), nnz(x) + nnz(y);  ta.nest "s" ...
#include "passes/Passes.h"
#include "passes/plan/Steps.h"
#include "passes/support/Explain.h"
#include "passes/support/Presence.h"

#include <set>

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_WEIGH
#include "passes/Passes.h.inc"

/// Whether the steps could be vastly more than the entries of the nest's
/// tensors.
static bool mayBeVast(const Steps &steps, const Statement &nest) {
  constexpr double smallSize = 1000;
  auto ranges = llvm::filter_to_vector(steps.ranges, [](Index index) {
    return largestSizeOf(index) > smallSize;
  });
  auto paysForRanges = [&](ArrayRef<Index> dense) {
    return llvm::all_of(
        ranges, [&](Index index) { return llvm::is_contained(dense, index); });
  };
  bool isPaidFor =
      ranges.empty() || (nest.isDense() && paysForRanges(nest.levels));
  for (Term access : accessesIn(nest.root))
    isPaidFor |= (access->isEverywhere && paysForRanges(access->indices)) ||
                 (ranges.size() == 1 &&
                  access->format.getLevels().front() == ta::LevelKind::D &&
                  access->indices.front() == ranges.front());
  Indices sparse = decidingIndices(nest.root);
  return !isPaidFor ||
         (!steps.walks.empty() && llvm::any_of(ranges, [&](Index index) {
           return sparse.contains(index);
         }));
}

static Value emitEntries(Counts &count, const Statement &nest) {
  llvm::SetVector<Value> tensors;
  walk(nest.root, [&](Term term) {
    if (term->is(TermKind::Access) || term->is(TermKind::Gather))
      tensors.insert(term->value);
  });
  Value total = count.volume(nest.isDense() ? nest.levels : ArrayRef<Index>());
  for (Value tensor : tensors)
    total = count.apply(ta::Operator::Add, total, count.entries(tensor));
  return total;
}

/// Gives the formula.
static std::string weigh(OpBuilder &builder, const Statement &nest) {
  llvm::SetVector<std::string, SmallVector<std::string>, std::set<std::string>>
      terms;
  for (const Steps &steps : stepsOf(nest)) {
    if (!terms.insert(steps.describe()) || !mayBeVast(steps, nest))
      continue;
    Counts count(builder, nest.loc);
    Value points = steps.emit(count);
    auto names = llvm::map_to_vector(steps.ranges, nameOf);
    ta::WeighOp::create(
        builder, nest.loc, points, emitEntries(count, nest),
        llvm::formatv("it takes {0} steps, as no sparse operand limits {1}",
                      terms.back(), llvm::join(names, " or "))
            .str());
  }
  return llvm::join(terms, " + ");
}

namespace {
struct Weigh : impl::WeighBase<Weigh> {
  void runOnOperation() override {
    bool keepsStatistics = !opsIn<ta::BeginStatementOp>(getOperation()).empty();
    auto note = [&](Operation *op, StringRef label, const Twine &text) {
      OpBuilder builder(op);
      if (keepsStatistics)
        ta::NoteOp::create(builder, op->getLoc(), (label + ": " + text).str());
    };
    getOperation().walk(
        [&](ta::ConvertOp op) { note(op, op.getLabel(), "converted"); });
    getOperation().walk([&](ta::ContractOp op) {
      note(op, op.getLabel(), "a matrix product");
    });
    getOperation().walk([](ta::FactoriseOp op) {
      explain(op.getLoc(), "{0}: by {1}{2}", stringifyEnum(op.getKind()),
              cast<ta::TensorType>(op.getTensors().front().getType()).isDense()
                  ? "LAPACK, a matrix to a thread"
                  : "substitution if the matrix is triangular, else by SuperLU",
              op.getKind() == ta::Factorisation::Solve
                  ? "; its factors are kept until it changes"
                  : "");
    });
    getOperation().walk([&](ta::NestOp op) {
      TermPool pool;
      OpBuilder builder(op);
      Statement nest = readStatement(op, pool);
      std::string formula = weigh(builder, nest);
      if (formula.empty())
        return;
      StringRef label = nest.name();
      explain(op.getLoc(), "{0}: costs {1}", label, formula);
      note(op, label,
           Twine(nest.foldsLoops() ? "pushed, " : "") + "in " + formula +
               " steps");
    });
  }
};
} // namespace
} // namespace halley
