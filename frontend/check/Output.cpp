// Calls that are statements: printing, writing, and the program's own
// functions.

#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"
#include "runtime/FileName.h"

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
      line.items.emplace_back(checkScalar(checker, argument, Purpose::Scalar));
  }
  if (!line.items.empty())
    checker.append(std::move(line));
}

static LogicalResult checkPath(Checker &checker, const ast::Expression &syntax,
                               Write &write) {
  if (syntax.kind != ast::Expression::String) {
    if (!syntax.text.getAsInteger(10, write.input) && write.input >= 0)
      return success();
    return checker.error(syntax.text,
                         "write takes a path in quotes, as in \"c.mtx\", or "
                         "the number of one on the command line, from 0");
  }
  write.path = syntax.unquoted();
  if (const char *reason =
          runtime::FileName::of(*write.path)
              .explainUnwritable(int(write.tensor->rank()),
                                 write.tensor->tensorType().isDense()))
    return checker.error(syntax.text, "cannot write '{0}' to {1}: {2}",
                         write.tensor->name, syntax.token, reason);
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
  else if (Write write{tensor};
           tensor && succeeded(checkPath(checker, arguments[1], write)))
    checker.append(write);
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
