// The tables of the levels that it-tabulate marked.
#pragma once

#include "passes/loops/Levels.h"

namespace halley {

/// A fibre's coordinates, entered at their own places in a table.
struct Table {
  mlir::Value exists;
  /// 0 for a missing coordinate, else its position plus 1, or just 1 in bytes.
  mlir::Value slots;
};

class Tables {
public:
  explicit Tables(Frame &frame) : frame(frame) {}

  /// Enters the fibre's coordinates, if the runtime grants a table.
  void open(it::LevelOp op, const Level &level);
  /// Takes them out again, which costs less than clearing the table.
  void close(it::LevelOp op, const Level &level);
  /// Searches the level if there is no table.
  Cursor locate(it::LevelOp op, const Level &level, mlir::Value coordinate);
  /// Empty unless `op` has been opened.
  std::optional<Table> of(it::LevelOp op) const;

private:
  Table request(it::LevelOp op, mlir::Value size);
  Values fill(Table table, const Level &level, bool clears);

  Frame &frame;
  llvm::DenseMap<it::LevelOp, Table> tables;
};

} // namespace halley
