// Finds the tensors that are sure to have the same *pattern*, that is, equal
// pos and crd arrays. This is optimistic value numbering: a loop is assumed to
// keep each pattern until its body refutes that. Accesses with one number are
// then walked together, with no merge.
//
//   B[i, j] = 2 * A[i, j];  C[i, j] = A[i, j] + B[i, j]
//   =>  ta.access "A" {pattern = 0}, ta.access "B" {pattern = 0}
#include "passes/Passes.h"
#include "passes/sharing/OutputDomain.h"

#include <map>

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_NUMBERPATTERNS
#include "passes/Passes.h.inc"

namespace {

/// Optimistic value numbering. A number is the name of a recipe, so that two
/// tensors with the same recipe have equal pos and crd arrays.
class Numbering {
public:
  void visit(Block &block);

private:
  using Recipe = SmallVector<const void *, 4>;

  void visit(Operation *op);
  void visitStatement(ta::StatementOp op);
  void visitFor(scf::ForOp loop);
  void visitWhile(scf::WhileOp loop);
  void choose(Value result, Operation *choice, Value a, Value b);
  void carry(Block &entry, ValueRange initial, ValueRange next,
             function_ref<void()> visitOnce);

  IntegerAttr numberFor(const Recipe &recipe, MLIRContext *context) {
    auto number = recipes.try_emplace(recipe, recipes.size()).first->second;
    return Builder(context).getI64IntegerAttr(number);
  }
  IntegerAttr ownNumber(Value tensor) {
    return numberFor({tensor.getAsOpaquePointer()}, tensor.getContext());
  }
  IntegerAttr numberOf(Value tensor) {
    IntegerAttr number = numbers.lookup(tensor);
    return number ? number : ownNumber(tensor);
  }
  void copy(ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip(from, to))
      if (isSparse(target))
        numbers[target] = numberOf(source);
  }
  static bool isSparse(Value value) {
    auto type = dyn_cast<ta::TensorType>(value.getType());
    return type && !type.isDense();
  }

  std::map<Recipe, int64_t> recipes;
  DenseMap<Value, IntegerAttr> numbers;
  /// For a carried tensor that changes its pattern, the first one that always
  /// has the same. Kept between visits, so that nested loops settle quickly.
  DenseMap<Value, Value> leaders;
};

} // namespace

void Numbering::visitStatement(ta::StatementOp op) {
  Value result = op.getResult();
  op.walk([&](ta::AccessOp access) {
    if (isSparse(access.getTensor()))
      access.setPatternAttr(numberOf(access.getTensor()));
  });
  if (!isSparse(result))
    return;
  TermPool pool;
  Statement statement = readStatement(op, pool);
  OutputDomain domain = inferOutputDomain(statement);
  if (statement.sharing.source)
    domain.sharing = statement.sharing;
  statement.sharing = domain.sharing;
  if (statement.into)
    return copy(statement.into, result);
  numbers.erase(result);
  if (!statement.knowsPositions() || !domain.sharing.unlessZero.empty())
    return;
  IntegerAttr source = numberOf(domain.sharing.source);
  if (domain.access && domain.access->pattern == source &&
      domain.access->format.getLevels() == statement.format().getLevels() &&
      domain.access->indices == statement.levels) {
    numbers[result] = source;
    return;
  }
  Recipe recipe = {source.getAsOpaquePointer()};
  for (auto [level, index] : llvm::enumerate(statement.levels))
    recipe.push_back(level < domain.sharing.levels
                         ? nullptr
                         : sizeOf(index).getAsOpaquePointer());
  numbers[result] = numberFor(recipe, op.getContext());
}

void Numbering::choose(Value result, Operation *choice, Value a, Value b) {
  if (!isSparse(result))
    return;
  IntegerAttr first = numberOf(a), second = numberOf(b);
  numbers[result] = first == second
                        ? first
                        : numberFor({choice, first.getAsOpaquePointer(),
                                     second.getAsOpaquePointer()},
                                    result.getContext());
}

/// Assumes that each carried tensor keeps its first pattern, and gives up the
/// assumptions that one visit of the loop refutes, until none is.
void Numbering::carry(Block &entry, ValueRange initial, ValueRange next,
                      function_ref<void()> visitOnce) {
  auto carried = llvm::filter_to_vector(entry.getArguments(), isSparse);
  for (bool changed = true; std::exchange(changed, false);) {
    for (BlockArgument tensor : carried) {
      Value leader = leaders.lookup(tensor);
      numbers[tensor] =
          leader ? ownNumber(leader) : numberOf(initial[tensor.getArgNumber()]);
    }
    visitOnce();
    std::map<Recipe, Value> groups;
    for (BlockArgument tensor : carried) {
      IntegerAttr after = numberOf(next[tensor.getArgNumber()]);
      if (!leaders.contains(tensor) && after == numberOf(tensor))
        continue;
      Recipe history = {
          numberOf(initial[tensor.getArgNumber()]).getAsOpaquePointer(),
          numberOf(tensor).getAsOpaquePointer(), after.getAsOpaquePointer()};
      Value leader = groups.try_emplace(history, tensor).first->second;
      changed |= std::exchange(leaders[tensor], leader) != leader;
    }
  }
}

void Numbering::visitFor(scf::ForOp loop) {
  // Block arguments are numbered from the loop's counter.
  SmallVector<Value> initial = {Value()}, next = {Value()};
  llvm::append_range(initial, loop.getInitArgs());
  llvm::append_range(next, loop.getYieldedValues());
  carry(*loop.getBody(), initial, next, [&] { visit(*loop.getBody()); });
  copy(loop.getRegionIterArgs(), loop.getResults());
}

void Numbering::visitWhile(scf::WhileOp loop) {
  ValueRange forwarded = loop.getConditionOp().getArgs();
  carry(*loop.getBeforeBody(), loop.getInits(), loop.getYieldedValues(), [&] {
    visit(*loop.getBeforeBody());
    copy(forwarded, loop.getAfterArguments());
    visit(*loop.getAfterBody());
  });
  copy(forwarded, loop.getResults());
}

void Numbering::visit(Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](ta::StatementOp statement) { visitStatement(statement); })
      .Case([&](ta::AlongOp along) {
        if (along.getKind() != ta::Along::Top)
          copy(along.getSource(), along.getResult());
      })
      .Case([&](scf::ForOp loop) { visitFor(loop); })
      .Case([&](scf::WhileOp loop) { visitWhile(loop); })
      .Case([&](arith::SelectOp select) {
        choose(select, op, select.getTrueValue(), select.getFalseValue());
      })
      .Case([&](scf::IfOp branch) {
        for (Region &region : op->getRegions())
          for (Block &block : region)
            visit(block);
        for (auto [n, result] : llvm::enumerate(op->getResults()))
          choose(result, op, branch.thenYield().getOperand(n),
                 branch.elseYield().getOperand(n));
      });
}

void Numbering::visit(Block &block) {
  for (Operation &op : block)
    visit(&op);
}

namespace {
struct NumberPatterns : impl::NumberPatternsBase<NumberPatterns> {
  void runOnOperation() override {
    for (Block &block : getOperation().getBody())
      Numbering().visit(block);
  }
};
} // namespace
} // namespace halley
