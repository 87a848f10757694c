// Output-domain inference: finds the levels of a result that are sure to equal
// an operand's. The result then shares those pos and crd arrays, and only what
// lies beneath them is computed. OutputDomain.cpp has the proof.
//
//   ta.compute "C" { A[i, j] * d[i] }
//   =>  ta.compute "C" shares(A) {sharedLevels = 2} { A[i, j] * d[i] }
#include "dialects/ta/Levels.h"
#include "passes/Passes.h"
#include "passes/sharing/OutputDomain.h"
#include "passes/sharing/Shift.h"
#include "passes/support/Explain.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_INFEROUTPUTDOMAIN
#include "passes/Passes.h.inc"

static std::string whyAssembled(const Statement &statement,
                                const OutputDomain &domain, unsigned level) {
  if (domain.sharing.sharesLeaves)
    return llvm::formatv("{0} delimits the same entries in another way",
                         domain.access->label.getValue());
  if (domain.access)
    return llvm::formatv("{0} has other coordinates or kinds from level {1} on",
                         domain.access->label.getValue(),
                         domain.sharing.levels);
  if (!statement.root->hasSparseAccess)
    return "no operand is sparse";
  bool hasLikeLevel = llvm::any_of(accessesIn(statement.root), [&](Term input) {
    return input->isSparseAccess() && level < input->indices.size() &&
           ArrayRef(input->indices).take_front(level + 1) ==
               ArrayRef(statement.levels).take_front(level + 1);
  });
  return hasLikeLevel ? "the entries may differ from each operand's"
                      : "no operand stores these indices in this order";
}

static void explainArrays(const Statement &statement,
                          const OutputDomain &domain) {
  ta::TensorType format = statement.format();
  auto explainArray = [&](StringRef array, unsigned level, bool isShared) {
    explain(statement.loc, "{0}.{1}{2}: {3}", statement.label.getValue(), array,
            level,
            isShared
                ? llvm::formatv("shared with {0}.{1}{2}",
                                domain.access->label.getValue(), array, level)
                      .str()
                : "assembled, " + whyAssembled(statement, domain, level));
  };
  for (unsigned level : llvm::seq(format.getRank())) {
    bool isShared = level < domain.sharing.levels;
    bool isLeaf = level + 1 == format.getRank();
    if (ta::traitsOf(format, level).hasPos)
      explainArray("pos", level, isShared);
    auto shift = isShared ? domain.sharing.source.getDefiningOp<ta::ShiftOp>()
                          : ta::ShiftOp();
    if (shift && shift.getLevel() == level)
      explain(statement.loc, "{0}.crd{1}: assembled, as {2}.crd{1} plus {3}",
              statement.label.getValue(), level,
              domain.access->label.getValue(), shift.getDistance());
    else if (ta::traitsOf(format, level).hasCrd)
      explainArray("crd", level,
                   isShared || (isLeaf && domain.sharing.sharesLeaves));
  }
}

/// Sharing only the outer levels of a product would have it held whole.
static bool holdsProductForLittle(const OutputDomain &domain) {
  auto product = domain.access
                     ? domain.sharing.source.getDefiningOp<ta::NestOp>()
                     : ta::NestOp();
  return product && product.getCombiner() && !domain.sharing.sharesLeaves &&
         domain.sharing.levels < domain.access->format.getNumSparseLevels();
}

namespace {
struct InferOutputDomain : impl::InferOutputDomainBase<InferOutputDomain> {
  using InferOutputDomainBase::InferOutputDomainBase;

  void runOnOperation() override {
    rewriteStatements<ta::StatementOp>(
        getOperation(),
        [&](OpBuilder &builder, Statement &statement, TermPool &pool) -> Value {
          if (!statement.format() || statement.sharing.source)
            return {};
          if (share && !statement.isPlanned &&
              !inferOutputDomain(statement).access)
            shareThroughShift(builder, statement, pool);
          if (!infer(statement))
            return {};
          return emitStatement(builder, statement);
        });
  }

  /// Returns whether the statement now shares anything.
  bool infer(Statement &statement) const {
    OutputDomain domain = share ? inferOutputDomain(statement) : OutputDomain();
    statement.sharing = domain.sharing;
    size_t followed = statement.levelsFollowed();
    if (statement.isPlanned &&
        (holdsProductForLittle(domain) ||
         ArrayRef(statement.loops).take_front(followed) !=
             ArrayRef(statement.levels).take_front(followed)))
      domain = {};
    if (domain.access || statement.isPlanned)
      explainArrays(statement, domain);
    statement.sharing = domain.sharing;
    return domain.access != nullptr;
  }
};

} // namespace
} // namespace halley
