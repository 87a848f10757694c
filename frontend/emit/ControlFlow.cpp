// Blocks, loops and branches. A variable that a block assigns becomes an
// argument and a result of the scf op around it.

#include "frontend/emit/Emitter.h"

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

void emitBlock(Emitter &emitter, const Block &block) {
  llvm::SaveAndRestore enclosing(emitter.statement);
  // Only a label's own block sets it, so no outer tensor is made in here.
  llvm::SaveAndRestore outerTensors(emitter.unsized, {});
  for (const auto &[place, action] : block.statements) {
    if (emitter.options.marksStatements &&
        place.data() != emitter.statement.data())
      ta::BeginStatementOp::create(emitter.builder, emitter.locate(place));
    emitter.statement = place;
    std::visit([&](const auto &each) { emit(emitter, each); }, action);
  }
}

/// Ends the current block of a loop.
static void emitLoopBody(Emitter &emitter, const Block &body) {
  Location loc = emitter.locate(emitter.statement);
  if (emitter.options.polls)
    ta::PollOp::create(emitter.builder, loc);
  emitBlock(emitter, body);
  scf::YieldOp::create(emitter.builder, loc,
                       valuesOf(emitter, body.assigned.getArrayRef()));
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

void emit(Emitter &emitter, const For &loop) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(emitter.statement);
  Value zero = arith::ConstantIntOp::create(builder, loc, 0, 64);
  Value one = arith::ConstantIntOp::create(builder, loc, 1, 64);
  Value begin =
      loop.begin ? emitWhole(emitter, *loop.begin, "a loop's bound") : zero;
  Value end = emitWhole(emitter, *loop.end, "a loop's bound");
  // scf.for takes only a positive step, and its counter must not overflow, so
  // a loop with a step counts iterations instead.
  Value step;
  if (loop.step) {
    step = emitWhole(emitter, *loop.step, "a loop's step");
    emitter.check(loop.step->text, ta::emitIsNonzero(builder, loc, step),
                  {"the step of this loop is 0, so it would never end"});
    end = countIterations(emitter, begin, end, step);
  }
  Variables carried = loop.body.assigned.getArrayRef();
  auto op = scf::ForOp::create(
      builder, loc, step ? zero : begin, end, one, valuesOf(emitter, carried),
      [&](OpBuilder &, Location, Value counter, ValueRange arguments) {
        if (step)
          counter = builder.createOrFold<arith::AddIOp>(
              loc, begin,
              builder.createOrFold<arith::MulIOp>(loc, counter, step));
        emitter.values[loop.counter] = counter;
        setValues(emitter, carried, arguments);
        emitLoopBody(emitter, loop.body);
      });
  setValues(emitter, carried, op.getResults());
}

void emit(Emitter &emitter, const While &statement) {
  const auto &[condition, body] = statement.loop;
  Variables carried = body.assigned.getArrayRef();
  SmallVector<Value> initial = valuesOf(emitter, carried);
  auto op = scf::WhileOp::create(
      emitter.builder, emitter.locate(emitter.statement),
      ValueRange(initial).getTypes(), initial,
      [&](OpBuilder &builder, Location loc, ValueRange arguments) {
        setValues(emitter, carried, arguments);
        scf::ConditionOp::create(builder, loc,
                                 emitCondition(emitter, *condition), arguments);
      },
      [&](OpBuilder &, Location, ValueRange arguments) {
        setValues(emitter, carried, arguments);
        emitLoopBody(emitter, body);
      });
  setValues(emitter, carried, op.getResults());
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
