#include "frontend/check/Checker.h"

#include "frontend/check/Sizes.h"

namespace halley::frontend {

Block Checker::checkBlock(llvm::function_ref<void()> checkStatements) {
  Span enclosing = statement;
  scope.enter();
  openBlocks.emplace_back();
  function.depth = std::max(function.depth, scope.depth());
  checkStatements();
  reportMissingReads(*this);
  Block block = std::move(openBlocks.back());
  openBlocks.pop_back();
  scope.leave();
  statement = enclosing;
  return block;
}

void Checker::append(Statement::Action action) {
  ++function.size;
  openBlocks.back().statements.push_back({statement, std::move(action)});
}

void Checker::noteAssigned(const Variable *variable) {
  for (Block &block : llvm::drop_begin(openBlocks, variable->depth))
    block.assigned.insert(variable);
}

Variable *Checker::makeScalar(Span name, NumberKind kind) {
  return program.keep(
      Variable{name.str(), name, scope.depth(), kind, typeOf(kind, &context)});
}

Label *Checker::makeLabel(llvm::StringRef name, Span place) {
  return program.keep(Label{name, place, scope.depth()});
}

} // namespace halley::frontend
