// The search for a statement's cheapest plan.
#pragma once

#include "passes/plan/Contraction.h"
#include "passes/plan/Doubts.h"
#include "passes/plan/Spilling.h"
#include "passes/support/Target.h"

#include <map>

namespace halley {

/// A plan is a grouping of the root's product, an order of the loops, and a
/// choice of temporaries, each of which is planned in turn. Every plan is
/// correct, so the search decides only the cost.
class Search {
public:
  /// Unless it `optimizes`, it keeps the written grouping and uses only loops.
  /// `block` holds the statement, and copies leave it only if it `mayHoist`.
  Search(mlir::Block *block, const Statement &statement, TermPool &pool,
         bool optimizes, bool mayHoist)
      : block(block), target(TargetDescription::of(block->getParentOp())),
        pool(pool), shape(statement), optimizes(optimizes), mayHoist(mayHoist) {
  }

  Plan plan(Statement statement) { return plan(std::move(statement), true); }

  /// From now on it avoids what causes this doubt.
  void shun(Doubt doubt) {
    shunned = doubt;
    shape.hasModestVectors = doubt == Doubt::SparseVector;
  }

private:
  /// A statement with one grouping of its root.
  struct Problem {
    const Statement &statement;
    Contraction contraction;
    bool maySpillRoot;
  };

  Plan plan(Statement statement, bool maySpillRoot);
  void searchOrders(const Problem &problem, Plan &best);
  bool tryOrder(const Problem &problem, llvm::ArrayRef<Index> order,
                Plan &best);
  Plan chooseTemporaries(const Statement &nest, bool maySpillRoot);
  Plan refine(const Statement &nest, Choices choices, bool maySpillRoot);
  Plan evaluate(Statement nest, const Choices &choices, bool maySpillRoot,
                llvm::SmallSetVector<Term, 4> &candidates);
  const Temporary *planTemporary(Statement statement, bool isWholeRoot);
  bool wouldVectorizeTransposed(const Statement &dense) const;
  bool hasBudget() const { return budget > 0; }

  mlir::Block *block;
  TargetDescription target;
  TermPool &pool;
  Shape shape;
  bool optimizes, mayHoist;
  std::optional<Doubt> shunned;
  /// Terms that may still be visited. After that only first guesses are tried,
  /// so that huge statements compile in bounded time.
  int64_t budget = 30'000;
  std::map<llvm::SmallVector<const void *>, Temporary> temporaries;
};

} // namespace halley
