// What each unary and binary operator means.

#include "frontend/check/FormulaBuilder.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace halley::frontend {
namespace {

using enum ta::Operator;

struct Infix {
  StringLiteral spelling;
  Term::Kind kind;
  ta::Operator op;
};

constexpr Infix infixes[] = {
    {"||", Term::Test, Or}, {"&&", Term::Test, And}, {"<", Term::Test, Lt},
    {"<=", Term::Test, Le}, {">", Term::Test, Gt},   {">=", Term::Test, Ge},
    {"==", Term::Test, Eq}, {"!=", Term::Test, Ne},  {"+", Term::Join, Add},
    {"-", Term::Join, Sub}, {".*", Term::Meet, Mul}, {"*", Term::Product, Mul},
    {"/", Term::Meet, Div}, {"./", Term::Meet, Div}, {"%", Term::Meet, Rem}};

/// The operator that `name` spells inside `@( )`. `any` can only reduce.
std::optional<ta::Operator> lookUp(Checker &checker, Span name,
                                   bool isReduction) {
  SmallVector<StringRef> spellings;
  for (ta::Operator op : ta::allOperators()) {
    ta::OperatorTraits traits = ta::traitsOf(op);
    if (traits.symbol.empty() || (isReduction ? !traits.fold : op == Any))
      continue;
    if (traits.symbol == name)
      return op;
    spellings.push_back(traits.symbol);
  }
  checker
      .error(name, "'{0}' is not {1}, which is one of {2}", name,
             isReduction ? "a semiring's reduction"
                         : "an element-wise operator",
             join(spellings, " "))
      .suggest(name, spellings);
  return std::nullopt;
}

/// `@(op)`, `@|(op)` or `@(add, op)`.
Term *checkNamed(FormulaBuilder &builder, const ast::Expression &syntax,
                 Term *left, Term *right) {
  Checker &checker = builder.checker;
  auto element = lookUp(checker, syntax.names.back(), /*isReduction=*/false);
  if (syntax.names.size() == 1)
    return element
               ? builder.binary(syntax.token == "@" ? Term::Meet : Term::Join,
                                syntax.token, *element, left, right)
               : nullptr;
  auto fold = lookUp(checker, syntax.names.front(), /*isReduction=*/true);
  if (!element || !fold || !left || !right)
    return nullptr;
  Term *product =
      builder.binary(Term::Product, syntax.token, *element, left, right);
  product->fold = *fold;
  return product;
}

/// The semiring that an operator belongs to, if any.
ArrayRef<Span> chainOf(const ast::Expression &syntax) {
  static constexpr Span ordinary[] = {"+", "*"};
  if (syntax.token == "*" || syntax.token == ".*")
    return ordinary;
  return syntax.names.size() == 2 ? ArrayRef(syntax.names) : ArrayRef<Span>();
}

bool continuesChain(const ast::Expression &binary) {
  const ast::Expression &left = binary.operands[0];
  return left.kind == ast::Expression::Binary && !left.isParenthesised &&
         !chainOf(left).empty() && chainOf(left) == chainOf(binary);
}

} // namespace

Term *checkUnary(FormulaBuilder &builder, const ast::Expression &syntax) {
  const ast::Expression &inner = syntax.operands[0];
  // The least long has no positive counterpart to negate.
  if (syntax.token == "-" && inner.text == "9223372036854775808")
    return builder.whole(syntax.text, INT64_MIN, NumberKind::Long);
  Term *operand = checkTerm(builder, inner);
  return syntax.token == "-" ? builder.map(syntax.token, Neg, operand)
                             : builder.isZero(syntax.token, operand);
}

Term *checkBinary(FormulaBuilder &builder, const ast::Expression &syntax) {
  Term *left = checkTerm(builder, syntax.operands[0]);
  Term *right = checkTerm(builder, syntax.operands[1]);
  if (left)
    left->isLink = continuesChain(syntax);
  if (!syntax.names.empty())
    return checkNamed(builder, syntax, left, right);
  const Infix &infix =
      *std::ranges::find(infixes, syntax.token, &Infix::spelling);
  if (infix.kind == Term::Join)
    return builder.zeroFilled(syntax.token, infix.op, left, right);
  return builder.binary(infix.kind, syntax.token, infix.op, left, right);
}

} // namespace halley::frontend
