// Blocks, loops and branches. A variable that a block assigns becomes an
// argument and a result of the scf op around it.

#include "frontend/emit/FormulaEmitter.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace halley::frontend {

using arith::CmpIPredicate;
using Variables = ArrayRef<const Variable *>;

static SmallVector<Value> valuesOf(Emitter &emitter, Variables variables) {
  return llvm::map_to_vector(variables, [&](const Variable *variable) {
    return emitter.values.at(variable);
  });
}

static void setValues(Emitter &emitter, Variables variables,
                      ValueRange values) {
  for (auto [variable, value] : llvm::zip_equal(variables, values))
    emitter.values[variable] = value;
}

static void emitBranch(Emitter &emitter, Value condition, Variables carried,
                       function_ref<void()> emitThen,
                       function_ref<void()> emitElse) {
  SmallVector<Value> before = valuesOf(emitter, carried);
  auto side = [&](function_ref<void()> emitSide) {
    return [&, emitSide](OpBuilder &builder, Location loc) {
      setValues(emitter, carried, before);
      emitSide();
      scf::YieldOp::create(builder, loc, valuesOf(emitter, carried));
    };
  };
  auto op =
      scf::IfOp::create(emitter.builder, emitter.locate(emitter.statement),
                        condition, side(emitThen), side(emitElse));
  setValues(emitter, carried, op.getResults());
}

static Value jumpNumber(Emitter &emitter, Jump jump) {
  return arith::ConstantIntOp::create(emitter.builder,
                                      emitter.locate(emitter.statement),
                                      llvm::to_underlying(jump), 64);
}

static Value compareJump(Emitter &emitter, CmpIPredicate predicate,
                         const Variable *variable, Jump jump) {
  return emitter.compare(emitter.statement, predicate,
                         emitter.values.at(variable),
                         jumpNumber(emitter, jump));
}

/// `rest` is the end of `block`.
static void emitStatements(Emitter &emitter, const Block &block,
                           ArrayRef<Statement> rest) {
  while (!rest.empty()) {
    const auto &[place, action, jump] = rest.consume_front();
    if (emitter.options.marksStatements &&
        place.data() != emitter.statement.data())
      ta::BeginStatementOp::create(emitter.builder, emitter.locate(place));
    emitter.statement = place;
    std::visit([&](const auto &each) { emit(emitter, each); }, action);
    if (!jump || rest.empty())
      continue;
    llvm::SetVector<const Variable *> carried = block.assigned;
    carried.insert(jump);
    return emitBranch(
        emitter, compareJump(emitter, CmpIPredicate::eq, jump, Jump::None),
        carried.getArrayRef(), [&] { emitStatements(emitter, block, rest); },
        [] {});
  }
}

void emitBlock(Emitter &emitter, const Block &block) {
  llvm::SaveAndRestore enclosing(emitter.statement);
  // Only a label's own block sets it, so no outer tensor is made in here.
  llvm::SaveAndRestore outerTensors(emitter.unsized, {});
  emitStatements(emitter, block, block.statements);
}

/// Ends the current block of a loop.
static void emitLoopBody(Emitter &emitter, const Block &body,
                         Variables carried) {
  Location loc = emitter.locate(emitter.statement);
  if (emitter.options.polls)
    ta::PollOp::create(emitter.builder, loc);
  emitBlock(emitter, body);
  scf::YieldOp::create(emitter.builder, loc, valuesOf(emitter, carried));
}

/// An scf.while that also carries `extra`. `enter` starts each iteration.
static void emitWhile(Emitter &emitter, const Block &body, const Variable *jump,
                      Variables extra, function_ref<Value()> emitTest,
                      function_ref<void()> enter) {
  auto carried = llvm::to_vector(
      llvm::concat<const Variable *const>(body.assigned, extra));
  if (jump) {
    emitter.values[jump] = jumpNumber(emitter, Jump::None);
    carried.push_back(jump);
  }
  SmallVector<Value> initial = valuesOf(emitter, carried);
  auto op = scf::WhileOp::create(
      emitter.builder, emitter.locate(emitter.statement),
      ValueRange(initial).getTypes(), initial,
      [&](OpBuilder &builder, Location loc, ValueRange arguments) {
        setValues(emitter, carried, arguments);
        // After a break, the condition is not evaluated again.
        Variable goesOn{};
        auto test = [&] { emitter.values[&goesOn] = emitTest(); };
        if (jump) {
          Value isUnbroken =
              compareJump(emitter, CmpIPredicate::ne, jump, Jump::Break);
          emitter.values[&goesOn] = isUnbroken;
          emitBranch(emitter, isUnbroken, &goesOn, test, [] {});
        } else {
          test();
        }
        scf::ConditionOp::create(builder, loc, emitter.values.at(&goesOn),
                                 arguments);
        emitter.values.erase(&goesOn);
      },
      [&](OpBuilder &, Location, ValueRange arguments) {
        setValues(emitter, carried, arguments);
        if (jump)
          emitter.values[jump] = jumpNumber(emitter, Jump::None);
        enter();
        emitLoopBody(emitter, body, carried);
      });
  setValues(emitter, carried, op.getResults());
}

/// How many values `range(begin, end, step)` has. The distance is unsigned,
/// since it may exceed the largest long.
static Value countIterations(Emitter &emitter, Value begin, Value end,
                             Value step) {
  Span place = emitter.statement;
  ImplicitLocOpBuilder b(emitter.locate(place), emitter.builder);
  auto number = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(b, value, 64);
  };
  Value ascends = emitter.compare(place, CmpIPredicate::sgt, step, number(0));
  Value low = b.createOrFold<arith::SelectOp>(ascends, begin, end);
  Value high = b.createOrFold<arith::SelectOp>(ascends, end, begin);
  Value stride = b.createOrFold<arith::MaxUIOp>(
      b.createOrFold<math::AbsIOp>(step), number(1));
  Value lastOffset = b.createOrFold<arith::SubIOp>(
      b.createOrFold<arith::SubIOp>(high, low), number(1));
  Value iterations = b.createOrFold<arith::SelectOp>(
      emitter.compare(place, CmpIPredicate::slt, low, high),
      b.createOrFold<arith::AddIOp>(
          b.createOrFold<arith::DivUIOp>(lastOffset, stride), number(1)),
      number(0));
  return b.createOrFold<arith::MinUIOp>(iterations, number(INT64_MAX));
}

/// Counts from `begin` to `end`. `counterAt` gives the program's counter for
/// each.
static void emitCounted(Emitter &emitter, const For &loop, Value begin,
                        Value end, function_ref<Value(Value)> counterAt) {
  Location loc = emitter.locate(emitter.statement);
  Value one = arith::ConstantIntOp::create(emitter.builder, loc, 1, 64);
  auto enter = [&](Value count) {
    Value counter = counterAt(count);
    emitter.values[loop.counter] = counter;
  };
  if (loop.jump) {
    Variable next{};
    emitter.values[&next] = begin;
    emitWhile(
        emitter, loop.body, loop.jump, &next,
        [&] {
          return emitter.compare(emitter.statement, CmpIPredicate::slt,
                                 emitter.values.at(&next), end);
        },
        [&] {
          Value count = emitter.values.at(&next);
          emitter.values[&next] =
              arith::AddIOp::create(emitter.builder, loc, count, one);
          enter(count);
        });
    emitter.values.erase(&next);
    return;
  }
  Variables carried = loop.body.assigned.getArrayRef();
  auto op = scf::ForOp::create(
      emitter.builder, loc, begin, end, one, valuesOf(emitter, carried),
      [&](OpBuilder &, Location, Value count, ValueRange arguments) {
        enter(count);
        setValues(emitter, carried, arguments);
        emitLoopBody(emitter, loop.body, carried);
      });
  setValues(emitter, carried, op.getResults());
}

/// The coordinates are found before the loop.
static void emitOverFound(Emitter &emitter, const For &loop, Value zero) {
  OpBuilder &builder = emitter.builder;
  Span place = emitter.statement;
  Location loc = emitter.locate(place);
  Value found = FormulaEmitter(emitter, *loop.condition)
                    .find(denseTypeOf(zero.getType(), 1));
  emitCounted(
      emitter, loop, zero, ta::NnzOp::create(builder, loc, found),
      [&](Value count) -> Value {
        Value at = emitter.cast(place, count, builder.getIndexType());
        auto load = ta::ComputeOp::create(builder, loc, zero.getType(), "",
                                          ValueRange(), ArrayRef<StringRef>(),
                                          ArrayRef<int64_t>());
        auto inside = OpBuilder::atBlockEnd(load.getBody());
        ta::YieldOp::create(
            inside, loc, ta::AccessOp::create(inside, loc, "find", found, at));
        return load;
      });
}

void emit(Emitter &emitter, const For &loop) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(emitter.statement);
  Value zero = arith::ConstantIntOp::create(builder, loc, 0, 64);
  if (loop.condition)
    return emitOverFound(emitter, loop, zero);
  Value begin =
      loop.begin ? emitWhole(emitter, *loop.begin, "a loop's bound") : zero;
  Value end = emitWhole(emitter, *loop.end, "a loop's bound");
  if (!loop.step)
    return emitCounted(emitter, loop, begin, end,
                       [](Value count) { return count; });
  // scf.for takes only a positive step, and its counter must not overflow, so
  // a loop with a step counts iterations instead.
  Value step = emitWhole(emitter, *loop.step, "a loop's step");
  emitter.check(loop.step->text, ta::emitIsNonzero(builder, loc, step),
                {"the step of this loop is 0, so it would never end"});
  emitCounted(emitter, loop, zero, countIterations(emitter, begin, end, step),
              [&](Value count) {
                return builder.createOrFold<arith::AddIOp>(
                    loc, begin,
                    builder.createOrFold<arith::MulIOp>(loc, count, step));
              });
}

void emit(Emitter &emitter, const While &statement) {
  emitWhile(
      emitter, statement.loop.body, statement.jump, {},
      [&] { return emitCondition(emitter, *statement.loop.condition); }, [] {});
}

/// Nesting each `else if` in the one before would make a long chain as deep as
/// it is long. So the arms follow one another, and a flag tells each whether
/// the earlier ones have all failed.
static void emitChain(Emitter &emitter, const If &branch) {
  Variable isPending{};
  auto setPending = [&](bool value) {
    emitter.values[&isPending] = arith::ConstantIntOp::create(
        emitter.builder, emitter.locate(emitter.statement), value, 1);
  };
  auto ifPending = [&](Variables carried, function_ref<void()> emitThen) {
    emitBranch(emitter, emitter.values.at(&isPending), carried, emitThen,
               [] {});
  };
  setPending(true);
  for (const GuardedBlock &arm : branch.arms) {
    auto carried = llvm::to_vector(arm.body.assigned);
    carried.push_back(&isPending);
    ifPending(carried, [&] {
      emitBranch(
          emitter, emitCondition(emitter, *arm.condition), carried,
          [&] {
            emitBlock(emitter, arm.body);
            setPending(false);
          },
          [] {});
    });
  }
  if (!branch.otherwise.statements.empty())
    ifPending(branch.otherwise.assigned.getArrayRef(),
              [&] { emitBlock(emitter, branch.otherwise); });
  emitter.values.erase(&isPending);
}

void emit(Emitter &emitter, const If &branch) {
  if (branch.arms.size() > 1)
    return emitChain(emitter, branch);
  const GuardedBlock &arm = branch.arms.front();
  llvm::SetVector<const Variable *> carried = arm.body.assigned;
  carried.set_union(branch.otherwise.assigned);
  emitBranch(
      emitter, emitCondition(emitter, *arm.condition), carried.getArrayRef(),
      [&] { emitBlock(emitter, arm.body); },
      [&] { emitBlock(emitter, branch.otherwise); });
}

} // namespace halley::frontend
