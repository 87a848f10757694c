// One rank's share of a nest: its terms and operands, with the shared index
// counting from the start of this rank's block.
#pragma once

#include "passes/ranks/Layout.h"
#include "passes/ranks/Needs.h"

namespace halley {

/// The operands of a ta.halo or a ta.combine.
struct RowLists {
  mlir::Value begin, count;
  llvm::SmallVector<mlir::Value> lists;
  llvm::SmallVector<int64_t> levels;
};

class Share {
public:
  /// If `shared` is null, every rank does all of the nest.
  Share(mlir::OpBuilder &builder, const Statement &nest, Index shared,
        Layout &layout, TermPool &pool);

  Term localise(Term term);
  llvm::SmallVector<Index> localise(llvm::ArrayRef<Index> indices) const;
  mlir::Value blockOf(mlir::Value tensor, unsigned level = 0);
  /// Terms that are localised later read this too.
  mlir::Value wholeOf(mlir::Value tensor);
  /// For rows below `size`.
  RowLists list(const Need &need, mlir::Value size);

  mlir::Value begin() { return split.getBegin(); }
  mlir::Value cut() { return split.getCut(); }
  /// Whether an operand so far has needed another rank's data.
  bool receives = false;

private:
  Term localiseNode(Term term);
  Term localiseAccess(Term access);
  Term localiseDiagonal(Term access);
  mlir::Value fetch(mlir::Value tensor);
  mlir::Value listValues(Term row, mlir::Value size);

  mlir::OpBuilder &builder;
  const Statement &nest;
  Layout &layout;
  TermPool &pool;
  Index shared, local;
  ta::SplitOp split;
  llvm::MapVector<mlir::Value, Need> needs;
  llvm::DenseMap<mlir::Value, mlir::Value> fetched;
  llvm::DenseMap<std::pair<mlir::Value, unsigned>, mlir::Value> blocks;
};

} // namespace halley
