// Tells the forms of assignment apart.

#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"
#include "frontend/check/Sizes.h"

using namespace llvm;

namespace halley::frontend {

static bool isPlain(const ast::Assignment &syntax) {
  return !syntax.mask && syntax.assigner == "=";
}

static LogicalResult checkIsPlain(Checker &checker,
                                  const ast::Assignment &syntax,
                                  StringRef source) {
  if (isPlain(syntax))
    return success();
  return checker.error(syntax.mask ? syntax.mask->tensor : syntax.assigner,
                       "{0} takes a plain '=', with no mask; assign it to "
                       "another tensor first",
                       source);
}

static LogicalResult checkOneTarget(Checker &checker,
                                    const ast::Assignment &syntax) {
  if (syntax.targets.size() == 1)
    return success();
  return checker.error(syntax.targets[1].token,
                       "only unpack and a function that returns several values "
                       "can have several targets");
}

static LogicalResult checkTargetsDiffer(Checker &checker,
                                        const ast::Assignment &syntax) {
  StringSet<> seen;
  for (const ast::Expression &target : syntax.targets)
    if (!seen.insert(target.text).second)
      return checker.error(target.token,
                           "'{0}' is assigned twice in this statement",
                           target.text);
  return success();
}

static LogicalResult appendCopy(Checker &checker, TensorUse target,
                                const Variable *source) {
  if (target.tensor->rank() != source->rank())
    return checker.error(
        target.place, "'{0}' has rank {1}, but '{2}' gives it rank {3}",
        target.place, target.tensor->rank(), source->name, source->rank());
  if (failed(checkHolds(checker, target.place, *target.tensor, source->kind)))
    return failure();
  giveSizes(checker, target);
  checker.append(Copy{target.tensor, source});
  return success();
}

/// A literal, `read`, `find`, `pack` or `unpack`.
static LogicalResult checkSource(Checker &checker,
                                 const ast::Assignment &syntax,
                                 const BuiltIn *builtIn) {
  const ast::Expression &value = syntax.value;
  if (failed(
          checkIsPlain(checker, syntax, builtIn ? value.token : "a literal")) ||
      (builtIn && failed(checkArgumentCount(checker, value, *builtIn))))
    return failure();
  // `A[n, n] = read(0)` repeats the labels of a square matrix's declaration.
  bool isRead = builtIn && builtIn->kind == BuiltIn::Read;
  SmallVector<TensorUse> targets;
  for (const ast::Expression &target : syntax.targets)
    if (const Variable *tensor =
            checkWholeTensor(checker, target, /*mayRepeat=*/isRead))
      targets.push_back({target.token, tensor});
  if (targets.size() < syntax.targets.size())
    return failure();
  if (builtIn && builtIn->kind == BuiltIn::Unpack)
    return checkUnpack(checker, targets, value);
  if (failed(checkOneTarget(checker, syntax)))
    return failure();
  if (!builtIn)
    return checkLiteral(checker, targets[0].tensor, value);
  if (builtIn->kind == BuiltIn::Find)
    return checkFind(checker, targets[0].tensor, value);
  return isRead ? checkRead(checker, targets[0].tensor, value)
                : checkPack(checker, targets[0].tensor, value);
}

/// `result`, if given, is a scalar that stands for the value.
static LogicalResult checkBareTarget(Checker &checker, Span name,
                                     const ast::Assignment &syntax,
                                     const Variable *result) {
  const Variable *target = checker.scope.variable(name);
  if (!target)
    return failure();
  if (target->isTensor()) {
    const Variable *source = findNamedTensor(checker, syntax.value);
    if (source && isPlain(syntax)) {
      checker.tensorUses.push_back({syntax.value.token, source});
      requireSizesOrReadAhead(checker);
      return appendCopy(checker, {name, target}, source);
    }
    if (syntax.value.kind == ast::Expression::Name && isPlain(syntax) &&
        !checker.scope.variable(syntax.value.token))
      return failure();
    return reportMissingSubscripts(checker, name, *target);
  }
  if (syntax.mask)
    return checker.error(syntax.mask->tensor,
                         "'{0}' is a scalar, so it takes no mask", name);
  FormulaBuilder builder(checker, syntax.value.text);
  Term *value = result ? builder.scalar(syntax.value.token, result)
                       : checkScalarValue(builder, name, syntax.value);
  const Formula *formula =
      builder.finish(applyAssigner(builder, syntax.assigner,
                                   builder.scalar(name, target), value),
                     Purpose::ScalarVariable);
  checker.append(AssignScalar{target, formula});
  return formula ? checkHolds(checker, name, *target, formula->root->type)
                 : failure();
}

static LogicalResult checkTarget(Checker &checker,
                                 const ast::Expression &target,
                                 const ast::Assignment &syntax,
                                 const Variable *result = nullptr) {
  return target.kind == ast::Expression::Access
             ? checkComputation(checker, target, syntax, result)
             : checkBareTarget(checker, target.token, syntax, result);
}

/// Holds one of a call's results until it is assigned.
static const Variable *makeTemporary(Checker &checker, Span callee,
                                     mlir::Type type) {
  auto tensorType = cast<ta::TensorType>(type);
  Variable *tensor =
      checker.makeScalar(callee, kindOf(tensorType.getElementType()));
  tensor->type = type;
  while (tensor->rank() < tensorType.getRank())
    tensor->labels.push_back(checker.makeLabel("", callee));
  return tensor;
}

static LogicalResult assignResult(Checker &checker,
                                  const ast::Expression &target,
                                  const ast::Assignment &syntax,
                                  const Variable *result) {
  if (!result->isTensor())
    return checkTarget(checker, target, syntax, result);
  const Variable *variable = checker.scope.findVariable(target.token);
  if (variable && !variable->isTensor())
    return reportTensorInScalar(checker, target.token, target.token);
  const Variable *tensor = checkWholeTensor(checker, target);
  return tensor ? appendCopy(checker, {target.token, tensor}, result)
                : failure();
}

/// `call` sets the temporaries in its `results`.
static LogicalResult appendCall(Checker &checker, const ast::Assignment &syntax,
                                const auto &call) {
  Span name = syntax.value.token;
  if (call.results.size() != syntax.targets.size()) {
    Diagnostic &error =
        checker.error(name, "'{0}' returns {1}, but the left side has {2}",
                      name, counted(call.results.size(), "value"),
                      counted(syntax.targets.size(), "target"));
    if (const Function *callee = checker.functions.lookup(name))
      error.note(callee->name, "'{0}' is defined here", name);
    return failure();
  }
  requireSizesOrReadAhead(checker);
  checker.append(call);
  bool allAssigned = true;
  for (auto [target, result] : zip_equal(syntax.targets, call.results))
    allAssigned &= succeeded(assignResult(checker, target, syntax, result));
  return success(allAssigned);
}

static LogicalResult checkResults(Checker &checker,
                                  const ast::Assignment &syntax) {
  Span name = syntax.value.token;
  Invoke invoke{checkCall(checker, syntax.value)};
  if (!invoke.call || failed(checkIsPlain(checker, syntax, "this call")))
    return failure();
  for (const Argument &result : invoke.call->callee->results)
    invoke.results.push_back(
        result.scalar ? checker.makeScalar(name, result.scalar->root->type)
                      : makeTemporary(checker, name, result.tensor->type));
  return appendCall(checker, syntax, invoke);
}

static LogicalResult checkFactors(Checker &checker,
                                  const ast::Assignment &syntax,
                                  const BuiltIn &builtIn) {
  Span name = syntax.value.token;
  Factorise factorise{name, *ta::symbolizeFactorisation(name)};
  if (failed(checkIsPlain(checker, syntax, name)) ||
      failed(checkArgumentCount(checker, syntax.value, builtIn)) ||
      failed(checkMatrices(checker, syntax.value, factorise.arguments)))
    return failure();
  auto types =
      map_to_vector(factorise.arguments, [](auto *each) { return each->type; });
  for (mlir::Type type : ta::FactoriseOp::typesFor(factorise.kind, types))
    factorise.results.push_back(makeTemporary(checker, name, type));
  return appendCall(checker, syntax, factorise);
}

static LogicalResult checkGradients(Checker &checker,
                                    const ast::Assignment &syntax,
                                    const BuiltIn &builtIn) {
  Span name = syntax.value.token;
  Differentiate grad{name};
  if (failed(checkIsPlain(checker, syntax, name)) ||
      failed(checkArgumentCount(checker, syntax.value, builtIn)) ||
      failed(checkGrad(checker, syntax.value, grad)))
    return failure();
  grad.results.push_back(checker.makeScalar(
      name, grad.call->callee->results[0].scalar->root->type));
  for (const Variable *input : grad.inputs)
    grad.results.push_back(input->isTensor()
                               ? makeTemporary(checker, name, input->type)
                               : checker.makeScalar(name, input->kind));
  return appendCall(checker, syntax, grad);
}

/// Whether the right side calls a function that may give more than a scalar.
static bool callsForResults(Checker &checker, const ast::Assignment &syntax) {
  if (syntax.value.kind != ast::Expression::Call ||
      findBuiltIn(checker, syntax.value))
    return false;
  const Function *callee = checker.functions.lookup(syntax.value.token);
  return !callee || !callee->isCallable || syntax.targets.size() > 1 ||
         callee->results.size() != 1 || callee->results[0].tensor;
}

static LogicalResult checkForm(Checker &checker,
                               const ast::Assignment &syntax) {
  if (failed(checkTargetsDiffer(checker, syntax)))
    return failure();
  const BuiltIn *builtIn = findBuiltIn(checker, syntax.value);
  if (syntax.value.kind == ast::Expression::Literal ||
      (builtIn && builtIn->kind >= BuiltIn::Read &&
       builtIn->kind <= BuiltIn::Unpack))
    return checkSource(checker, syntax, builtIn);
  if (builtIn && builtIn->kind == BuiltIn::Factorise)
    return checkFactors(checker, syntax, *builtIn);
  if (builtIn && builtIn->kind == BuiltIn::Grad)
    return checkGradients(checker, syntax, *builtIn);
  if (callsForResults(checker, syntax))
    return checkResults(checker, syntax);
  if (failed(checkOneTarget(checker, syntax)))
    return failure();
  return checkTarget(checker, syntax.targets[0], syntax);
}

void check(Checker &checker, const ast::Assignment &syntax) {
  bool isBroken = failed(checkForm(checker, syntax));
  for (const ast::Expression &target : syntax.targets) {
    const Variable *variable = checker.scope.findVariable(target.token);
    checker.hasLostTarget |= !variable;
    if (!variable)
      continue;
    checker.noteAssigned(variable);
    for (Label *label : variable->labels)
      if (isBroken)
        assumeSized(checker, label);
  }
}

} // namespace halley::frontend
