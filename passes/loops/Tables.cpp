#include "passes/loops/Tables.h"

#include "dialects/it/Domain.h"

using namespace mlir;

namespace halley {

/// The size of the level's dimension, and the cursor that the table gives.
static std::pair<Value, Value> useOf(it::LevelOp level) {
  Operation *user = *level->user_begin();
  if (auto locate = dyn_cast<it::LocateOp>(user))
    return {locate.getSize(), locate};
  while (!isa<it::ForOp>(user))
    user = *user->user_begin();
  auto loop = cast<it::ForOp>(user);
  bool isFirst = it::levelsOf(loop.getDomain()).front() == level;
  return {loop.getSize(), loop.getCursors()[isFirst ? 0 : 1]};
}

std::optional<Table> Tables::of(it::LevelOp op) const {
  auto found = tables.find(op);
  return found == tables.end() ? std::nullopt : std::optional(found->second);
}

Table Tables::request(it::LevelOp op, Value size) {
  if (std::optional<Table> known = of(op))
    return *known;
  bool needsPositions =
      !llvm::all_of(useOf(op).second.getUsers(), llvm::IsaPred<it::PresentOp>);
  Type slot = needsPositions ? op.getCursorType().getFormat().getIndexType()
                             : frame.getI8Type();
  rt::TableOp table;
  frame.atTop([&] {
    table = rt::TableOp::create(frame, frame.getI1Type(), Frame::arrayOf(slot),
                                tables.size(), frame.add(size, 1));
  });
  return tables[op] = {table.getExists(), table.getTable()};
}

Values Tables::fill(Table table, const Level &level, bool clears) {
  bool holdsPositions = !getElementTypeOrSelf(table.slots).isInteger(8);
  Span positions = level.positions();
  return frame.countedLoop(
      positions.begin, positions.end, {}, [&](Value position, ValueRange) {
        Value slot = clears           ? frame.index(0)
                     : holdsPositions ? frame.add(position, 1)
                                      : frame.index(1);
        frame.store(slot, table.slots, frame.loadIndex(level.crd(), position));
        return Values();
      });
}

/// A table that no loop changes is filled once per thread, which the slot past
/// its last coordinate records.
void Tables::open(it::LevelOp op, const Level &level) {
  Value size = frame.lookUp(useOf(op).first);
  Table table = request(op, size);
  auto enter = [&] { return fill(table, level, /*clears=*/false); };
  frame.branch(table.exists, [&] {
    if (!isa<it::KernelOp>(op->getParentOp()))
      return enter();
    Value isFilled = frame.loadIndex(table.slots, size);
    frame.store(frame.index(1), table.slots, size);
    return frame.branch(frame.equal(isFilled, frame.index(0)), enter);
  });
}

Cursor Tables::locate(it::LevelOp op, const Level &level, Value coordinate) {
  Table table = tables.at(op);
  Value slot =
      frame
          .branch(
              table.exists,
              [&] { return Values{frame.loadIndex(table.slots, coordinate)}; },
              [&] {
                Cursor found = level.locate(coordinate, {});
                return Values{frame.countIf(found.position, found.present)};
              })
          .front();
  return level.at(frame.add(slot, -1), {}, coordinate,
                  frame.less(frame.index(0), slot));
}

void Tables::close(it::LevelOp op, const Level &level) {
  Table table = tables.at(op);
  frame.branch(table.exists,
               [&] { return fill(table, level, /*clears=*/true); });
}

} // namespace halley
