// The arguments of `grad`.

#include "frontend/check/Calls.h"

using namespace llvm;

namespace halley::frontend {

static bool isReal(NumberKind kind) {
  return !isInteger(kind) && !isComplex(kind);
}

static const Call *checkObjective(Checker &checker,
                                  const ast::Expression &syntax) {
  if (syntax.kind != ast::Expression::Call || findBuiltIn(checker, syntax))
    return checker.error(syntax.text,
                         "grad takes a call of a def first, as in "
                         "'grad(f(x), x)'; put this formula in one");
  const Call *call = checkCall(checker, syntax);
  if (!call)
    return nullptr;
  const std::vector<Argument> &results = call->callee->results;
  if (results.size() != 1 || !results[0].scalar ||
      !isReal(results[0].scalar->root->type))
    return checker
        .error(syntax.token, "for grad, '{0}' must return one real scalar",
               syntax.token)
        .note(call->callee->name, "'{0}' is defined here", syntax.token);
  return call;
}

static const Variable *checkInput(Checker &checker,
                                  const ast::Expression &syntax,
                                  const ast::Expression &call) {
  auto isIt = [&](const ast::Expression &each) {
    return each.kind == ast::Expression::Name && each.token == syntax.token;
  };
  if (!isIt(syntax) || none_of(call.operands, isIt))
    return checker.error(syntax.text,
                         "a gradient is by a variable that is passed to '{0}' "
                         "by its bare name, and this is none",
                         call.token);
  const Variable *input = checker.scope.variable(syntax.token);
  if (input && !isReal(input->kind))
    return checker.error(
        syntax.text, "a gradient is by reals, but '{0}' is {1}", syntax.token,
        isComplex(input->kind) ? "complex" : "whole");
  return input;
}

LogicalResult checkGrad(Checker &checker, const ast::Expression &syntax,
                        Differentiate &grad) {
  grad.call = checkObjective(checker, syntax.operands[0]);
  if (!grad.call)
    return failure();
  for (const ast::Expression &name : drop_begin(syntax.operands)) {
    const Variable *input = checkInput(checker, name, syntax.operands[0]);
    if (!input)
      return failure();
    if (is_contained(grad.inputs, input))
      return checker.error(name.text, "'{0}' is named twice", name.text);
    grad.inputs.push_back(input);
  }
  return success();
}

} // namespace halley::frontend
