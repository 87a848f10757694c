// A function's blocks, loops, branches and results.

#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"
#include "frontend/check/Sizes.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace halley::frontend {

static void checkStatements(Checker &checker, ArrayRef<ast::Statement> syntax);

static Block checkBlock(Checker &checker, const ast::Block &syntax) {
  // The head of a loop or a branch runs before its block.
  requireSizes(checker);
  return checker.checkBlock([&] { checkStatements(checker, syntax); });
}

static void checkRange(Checker &checker, const ast::Expression &syntax,
                       For &loop) {
  if (const BuiltIn *find = findBuiltIn(checker, syntax);
      find && find->kind == BuiltIn::Find) {
    if (succeeded(checkArgumentCount(checker, syntax, *find)))
      loop.condition = checkScalar(checker, syntax.operands[0], Purpose::Find);
    return;
  }
  if (syntax.kind != ast::Expression::Call || syntax.token != "range") {
    checker.error(syntax.text, "a for loop runs over range(n), range(a, b), "
                               "range(a, b, step) or find(c)");
    return;
  }
  if (failed(checkArgumentCount(checker, syntax, rangeBuiltIn)))
    return;
  auto bounds = map_to_vector(syntax.operands, [&](const auto &bound) {
    return checkScalar(checker, bound);
  });
  if (bounds.size() == 1)
    bounds.insert(bounds.begin(), nullptr);
  bounds.resize(3);
  std::tie(loop.begin, loop.end, loop.step) = {bounds[0], bounds[1], bounds[2]};
}

/// Gives the loop's `jump`, if the statements have a `break` or a `continue`.
static const Variable *checkLoopBody(Checker &checker,
                                     const ast::Block &syntax) {
  SaveAndRestore<const Variable *> jump(
      checker.jump, checker.makeScalar(checker.statement, NumberKind::Long));
  SaveAndRestore count(checker.jumpCount, 0U);
  checkStatements(checker, syntax);
  return checker.jumpCount > 0 ? checker.jump : nullptr;
}

static void check(Checker &checker, const ast::Jump &syntax) {
  if (!checker.jump) {
    checker.error(syntax.word,
                  "{0} belongs inside a for or a while of its own function",
                  syntax.word);
    return;
  }
  FormulaBuilder builder(checker, syntax.word);
  Jump jump = syntax.word == "break" ? Jump::Break : Jump::Continue;
  checker.append(AssignScalar{
      checker.jump,
      builder.finish(builder.whole(syntax.word, to_underlying(jump)),
                     Purpose::Scalar)});
  checker.noteAssigned(checker.jump);
  ++checker.jumpCount;
}

static void check(Checker &checker, const ast::For &syntax) {
  For loop;
  checkRange(checker, syntax.range, loop);
  requireSizes(checker);
  loop.body = checker.checkBlock([&] {
    Variable *counter = checker.makeScalar(syntax.counter, NumberKind::Long);
    counter->isCounter = true;
    loop.counter = counter;
    checker.scope.declare({.place = syntax.counter, .variable = loop.counter});
    checker.scope.endHead();
    loop.jump = checkLoopBody(checker, syntax.body);
  });
  checker.append(std::move(loop));
}

static GuardedBlock checkGuarded(Checker &checker,
                                 const ast::GuardedBlock &syntax) {
  return {checkScalar(checker, syntax.condition, Purpose::Scalar),
          checkBlock(checker, syntax.body)};
}

static void check(Checker &checker, const ast::While &syntax) {
  While statement{
      {checkScalar(checker, syntax.loop.condition, Purpose::Scalar)}};
  requireSizes(checker);
  statement.loop.body = checker.checkBlock(
      [&] { statement.jump = checkLoopBody(checker, syntax.loop.body); });
  checker.append(std::move(statement));
}

static void check(Checker &checker, const ast::If &syntax) {
  If branch;
  for (const ast::GuardedBlock &arm : syntax.arms)
    branch.arms.push_back(checkGuarded(checker, arm));
  branch.otherwise = checkBlock(checker, syntax.otherwise);
  checker.append(std::move(branch));
}

static void check(Checker &checker, const ast::Return & /*syntax*/) {
  checker.function.isCallable = false;
  checker.error(checker.statement,
                "return must be the last statement of its function; set a "
                "variable here, and return that at the end");
}

static void checkStatements(Checker &checker, ArrayRef<ast::Statement> syntax) {
  SaveAndRestore guards(checker.guards);
  for (const ast::Statement &statement : syntax) {
    checker.statement = statement.place;
    unsigned jumpsBefore = checker.jumpCount;
    std::visit([&](const auto &form) { check(checker, form); }, statement.form);
    requireSizes(checker);
    if (checker.jumpCount == jumpsBefore)
      continue;
    checker.noteJump();
    if (++checker.guards == limits::nesting + 1)
      checker.error(
          statement.place,
          "more than {0} statements before this one may break or continue; "
          "join their conditions with '||'",
          limits::nesting);
  }
}

static Argument checkResult(Checker &checker, const ast::Expression &syntax) {
  if (meansWholeTensor(checker, syntax))
    return {.place = syntax.text,
            .tensor = checkTensorArgument(checker, syntax, "return")};
  return {.place = syntax.text,
          .scalar = checkScalar(checker, syntax, Purpose::Scalar)};
}

static void checkBody(Checker &checker, ArrayRef<ast::Statement> body) {
  const auto *exit =
      body.empty() ? nullptr : std::get_if<ast::Return>(&body.back().form);
  checkStatements(checker, exit ? body.drop_back() : body);
  if (!exit)
    return;
  for (const ast::Expression &value : exit->values) {
    Argument result = checkResult(checker, value);
    checker.function.isCallable &= result.tensor || result.scalar;
    checker.function.results.push_back(result);
  }
  requireSizes(checker);
}

void checkFunction(Checker &checker, const ast::Function &syntax) {
  checker.function.body = checker.checkBlock([&] {
    for (const ast::Parameter &parameter : syntax.parameters)
      checkParameter(checker, parameter);
    checker.scope.endHead();
    checkBody(checker, syntax.body);
  });
}

} // namespace halley::frontend
