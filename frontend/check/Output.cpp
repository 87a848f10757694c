// Calls that are statements: printing, writing, and the program's own
// functions.

#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"

using namespace llvm;

namespace halley::frontend {

static void checkPrintTensor(Checker &checker, const ast::Expression &syntax,
                             bool isAlone) {
  const Variable *tensor = checkWholeTensor(checker, syntax);
  if (!tensor)
    return;
  if (!isAlone)
    checker.error(
        syntax.token,
        "a tensor is printed by itself; give '{0}' a print of its own",
        syntax.token);
  checker.tensorUses.push_back({syntax.token, tensor});
  checker.append(PrintTensor{tensor});
}

static void checkPrint(Checker &checker, ArrayRef<ast::Expression> arguments) {
  PrintLine line;
  for (const ast::Expression &argument : arguments) {
    if (argument.kind == ast::Expression::String)
      line.items.emplace_back(argument.unquoted());
    else if (meansWholeTensor(checker, argument))
      checkPrintTensor(checker, argument, arguments.size() == 1);
    else
      line.items.emplace_back(checkScalar(checker, argument));
  }
  if (!line.items.empty())
    checker.append(std::move(line));
}

static LogicalResult checkPath(Checker &checker, const Variable &tensor,
                               const ast::Expression &syntax) {
  if (syntax.kind != ast::Expression::String)
    return checker.error(syntax.text,
                         "write takes a path in quotes, as in \"c.mtx\"");
  StringRef path = syntax.unquoted();
  path.consume_back_insensitive(".gz");
  bool isMatrixMarket = path.ends_with_insensitive(".mtx");
  if (!isMatrixMarket && !path.ends_with_insensitive(".tns"))
    return checker.error(syntax.text,
                         "{0} names no format to write; end it in .mtx or "
                         ".tns, and then .gz to compress it",
                         syntax.token);
  if (isMatrixMarket && tensor.rank() > 2)
    return checker.error(
        syntax.text,
        "'{0}' has rank {1}, but a .mtx file such as {2} holds "
        "a matrix or a vector; write a .tns file",
        tensor.name, tensor.rank(), syntax.token);
  return success();
}

static void checkBuiltIn(Checker &checker, BuiltIn::Kind kind,
                         const ast::Expression &call) {
  ArrayRef<ast::Expression> arguments = call.operands;
  if (kind == BuiltIn::Print)
    return checkPrint(checker, arguments);
  if (kind == BuiltIn::PrintElapsed)
    return checker.append(PrintElapsed{checkScalar(checker, arguments[0]),
                                       checkScalar(checker, arguments[1])});
  if (kind == BuiltIn::Write && arguments[0].kind == ast::Expression::String) {
    checker.error(arguments[0].text, "write takes the tensor first, as in "
                                     "write(A, \"c.mtx\")");
    return;
  }
  const Variable *tensor =
      checkTensorArgument(checker, arguments[0], call.token);
  if (tensor && kind == BuiltIn::Show)
    checker.append(Show{tensor});
  else if (tensor && succeeded(checkPath(checker, *tensor, arguments[1])))
    checker.append(Write{tensor, arguments[1].unquoted()});
}

void check(Checker &checker, const ast::CallStatement &syntax) {
  const ast::Expression &call = syntax.call;
  const BuiltIn *builtIn = findBuiltIn(checker, call);
  if (!builtIn)
    checker.append(Invoke{checkCall(checker, call)});
  else if (builtIn->kind < BuiltIn::Print || builtIn->kind == BuiltIn::Range)
    reportMisplaced(checker, *builtIn, call.token);
  else if (succeeded(checkArgumentCount(checker, call, *builtIn)))
    checkBuiltIn(checker, builtIn->kind, call);
}

} // namespace halley::frontend
