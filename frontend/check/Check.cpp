// The program as a whole: its functions, who calls whom, and `main`.

#include "frontend/check/Check.h"

#include "frontend/check/Checker.h"

using namespace llvm;

namespace halley::frontend {
namespace {

using Definitions = StringMap<const ast::Function *>;

Definitions collectDefinitions(const ast::Program &syntax,
                               Diagnostics &diagnostics) {
  Definitions definitions;
  for (const ast::Function &function : syntax) {
    auto [entry, isNew] = definitions.try_emplace(function.name, &function);
    if (!isNew)
      diagnostics
          .error(function.name,
                 "function '{0}' is already defined; choose another name",
                 function.name)
          .note(entry->second->name, "'{0}' is first defined here",
                function.name);
  }
  return definitions;
}

/// Orders functions after their callees, whose result types they need. The
/// search keeps its own stack, as a chain of calls may be of any length.
class CallOrder {
public:
  CallOrder(const Definitions &definitions, Diagnostics &diagnostics)
      : definitions(definitions), diagnostics(diagnostics) {}

  void addFrom(const ast::Function *root) {
    enter(root);
    while (!path.empty()) {
      auto &[function, callees] = path.back();
      if (callees.empty()) {
        order.insert(function);
        path.pop_back();
      } else {
        follow(function->name, callees.consume_front());
      }
    }
  }

  SetVector<const ast::Function *> order;

private:
  void enter(const ast::Function *function) {
    if (entered.insert(function).second)
      path.emplace_back(function, function->callees);
  }

  void follow(Span caller, Span call) {
    const ast::Function *callee = definitions.lookup(call);
    if (callee && entered.contains(callee) && !order.contains(callee))
      diagnostics.error(
          call,
          "'{0}' calls itself{1}, but recursion is not allowed; "
          "use a loop",
          call, caller == call ? "" : " through '" + caller.str() + "'");
    else if (callee)
      enter(callee);
  }

  const Definitions &definitions;
  Diagnostics &diagnostics;
  DenseSet<const ast::Function *> entered;
  /// Each function on the way, with the calls that are left to follow.
  std::vector<std::pair<const ast::Function *, ArrayRef<Span>>> path;
};

void checkMain(const ast::Program &syntax, const ast::Function *main,
               const SourceFile &file, Diagnostics &diagnostics) {
  if (!main) {
    diagnostics.error(file.text(), "there is no function 'main'; a program "
                                   "starts at 'def main() {{ ... }'");
    return;
  }
  for (const ast::Parameter &parameter : main->parameters)
    if (const auto *tensor = std::get_if<ast::TensorDeclaration>(&parameter))
      diagnostics.error(tensor->name,
                        "main takes only scalars; declare '{0}' in its body, "
                        "and fill it with read(0)",
                        tensor->name);
  for (const ast::Function &function : syntax)
    for (Span call : function.callees)
      if (call == main->name && !diagnostics.hasErrors())
        diagnostics.error(call,
                          "main is where the program starts, so it cannot "
                          "be called; move its work into another function");
}

} // namespace

Program check(const ast::Program &syntax, const SourceFile &file,
              bool isLibrary, mlir::MLIRContext &context,
              Diagnostics &diagnostics) {
  Definitions definitions = collectDefinitions(syntax, diagnostics);
  CallOrder calls(definitions, diagnostics);
  Program program;
  FunctionTable functions;
  for (const ast::Function &function : syntax) {
    calls.addFrom(definitions.lookup(function.name));
    // Until it is checked, only a recursive call can reach it.
    functions.try_emplace(
        function.name,
        program.keep(Function{.name = function.name, .isCallable = false}));
  }
  if (!isLibrary)
    checkMain(syntax, definitions.lookup("main"), file, diagnostics);
  for (const ast::Function *definition : calls.order) {
    Function function{definition->name};
    Checker checker(function, program, functions, context, diagnostics);
    checkFunction(checker, *definition);
    Function *kept = functions.lookup(definition->name);
    *kept = std::move(function);
    program.functions.push_back(kept);
  }
  return program;
}

} // namespace halley::frontend
