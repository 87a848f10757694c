// Numbers, names and accesses.

#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace halley::frontend {

static Term *checkWhole(FormulaBuilder &builder, Span digits) {
  int64_t value = 0;
  if (digits.getAsInteger(10, value))
    return builder.checker.error(
        digits, "{0} is too large for a long; for a double, write {0}.0",
        digits);
  return builder.whole(digits, value,
                       isInt<32>(value) ? NumberKind::Whole : NumberKind::Long);
}

static Term *checkNumber(FormulaBuilder &builder, Span text) {
  if (all_of(text, isDigit))
    return checkWhole(builder, text);
  double value = 0;
  if (!to_float(text, value))
    return builder.checker.error(text, "'{0}' is not a number", text);
  if (std::isinf(value) && text != "inf")
    return builder.checker.error(
        text, "{0} is too large for a double; for infinity, write inf", text);
  return builder.real(text, value);
}

bool isIndexName(Checker &checker, const ast::Expression &subscript) {
  if (subscript.kind != ast::Expression::Name)
    return false;
  const Symbol *symbol = checker.scope.find(subscript.token);
  return !symbol || symbol->label;
}

Diagnostic &reportMissingSubscripts(Checker &checker, Span name,
                                    const Variable &tensor) {
  return checker.error(
      name, "tensor '{0}' needs subscripts here, as in {0}[{1}]", name,
      join(ArrayRef(madeUpIndexNames).take_front(tensor.rank()), ", "));
}

static Term *checkName(FormulaBuilder &builder, const ast::Expression &syntax) {
  Checker &checker = builder.checker;
  Span name = syntax.token;
  if (isIndexName(checker, syntax)) {
    std::optional<unsigned> index = builder.index(name, name);
    return index ? builder.coordinate(name, *index) : nullptr;
  }
  const Variable *variable = checker.scope.variable(name);
  if (variable && variable->isTensor())
    return reportMissingSubscripts(checker, name, *variable);
  return variable ? builder.scalar(name, variable) : nullptr;
}

const Variable *checkAccessed(Checker &checker, const ast::Expression &access) {
  const Variable *tensor = checker.scope.tensor(access.token);
  if (!tensor || tensor->rank() == access.operands.size())
    return tensor;
  return checker
      .error(access.token, "'{0}' has rank {1}, so it needs {2}, not {3}",
             access.token, tensor->rank(), counted(tensor->rank(), "subscript"),
             access.operands.size())
      .note(tensor->place, "'{0}' is declared here", access.token);
}

static Term *checkAccess(FormulaBuilder &builder,
                         const ast::Expression &syntax) {
  const Variable *tensor = checkAccessed(builder.checker, syntax);
  if (!tensor)
    return nullptr;
  std::vector<Subscript> subscripts;
  for (const ast::Expression &operand : syntax.operands) {
    std::optional<Subscript> subscript = builder.subscript(operand);
    if (!subscript)
      return nullptr;
    subscripts.push_back(*subscript);
  }
  return builder.access(syntax.token, tensor, std::move(subscripts));
}

static Term *checkUnenclosed(FormulaBuilder &builder,
                             const ast::Expression &syntax) {
  Checker &checker = builder.checker;
  switch (syntax.kind) {
  case ast::Expression::Number:
    return checkNumber(builder, syntax.token);
  case ast::Expression::Name:
    return checkName(builder, syntax);
  case ast::Expression::Access:
    return checkAccess(builder, syntax);
  case ast::Expression::Call:
    return checkCallTerm(builder, syntax);
  case ast::Expression::Unary:
    return checkUnary(builder, syntax);
  case ast::Expression::Binary:
    return checkBinary(builder, syntax);
  case ast::Expression::String:
    return checker.error(syntax.token, "a string is not a number; only print, "
                                       "read and write take one");
  case ast::Expression::Unknown:
    return checker.error(syntax.token, "an open size is written [?] or [0:?]");
  case ast::Expression::Literal:
    return checker.error(syntax.token,
                         "a literal must be the whole right side of an "
                         "assignment to a tensor");
  case ast::Expression::Order:
    return checker.error(syntax.token,
                         "only transpose takes indices in braces");
  }
  llvm_unreachable("every kind is listed");
}

Term *checkTerm(FormulaBuilder &builder, const ast::Expression &syntax) {
  Term *term = checkUnenclosed(builder, syntax);
  if (term && syntax.isParenthesised)
    term->isEnclosed = true;
  return term;
}

Diagnostic &reportTensorInScalar(Checker &checker, Span place, Span name) {
  return checker.error(place,
                       "'{0}' is a scalar, so it cannot hold a tensor; declare "
                       "it as a Tensor, with its sizes and format",
                       name);
}

static bool givesTensor(Checker &checker, const ast::Expression &syntax) {
  if (syntax.kind != ast::Expression::Call)
    return syntax.kind == ast::Expression::Literal ||
           findNamedTensor(checker, syntax);
  const Function *callee = checker.functions.lookup(syntax.token);
  return callee && callee->results.size() == 1 && callee->results[0].tensor;
}

Term *checkScalarValue(FormulaBuilder &builder, Span name,
                       const ast::Expression &syntax) {
  if (givesTensor(builder.checker, syntax))
    return reportTensorInScalar(builder.checker, syntax.text, name);
  return checkTerm(builder, syntax);
}

const Formula *checkScalar(Checker &checker, const ast::Expression &syntax,
                           Purpose purpose) {
  FormulaBuilder builder(checker, syntax.text);
  return builder.finish(checkTerm(builder, syntax), purpose);
}

} // namespace halley::frontend
