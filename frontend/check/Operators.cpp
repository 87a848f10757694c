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

struct Named {
  StringLiteral spelling;
  ta::Operator op;
};

constexpr Named elementOperators[] = {
    {"+", Add},     {"-", Sub},   {"*", Mul},       {"/", Div},
    {"min", Min},   {"max", Max}, {"first", First}, {"second", Second},
    {"pair", Pair}, {"and", And}, {"or", Or}};

constexpr Named reductions[] = {{"+", Add},   {"*", Mul},   {"min", Min},
                                {"max", Max}, {"and", And}, {"or", Or},
                                {"any", Any}};

const Named *lookUp(Checker &checker, Span name, ArrayRef<Named> table,
                    StringRef role) {
  const Named *found = std::ranges::find(table, name, &Named::spelling);
  if (found != table.end())
    return found;
  auto spellings = map_to_vector(
      table, [](const Named &named) -> StringRef { return named.spelling; });
  return checker
      .error(name, "'{0}' is not {1}, which is one of {2}", name, role,
             join(spellings, " "))
      .suggest(name, spellings);
}

/// `@(op)`, `@|(op)` or `@(add, op)`.
Term *checkNamed(FormulaBuilder &builder, const ast::Expression &syntax,
                 Term *left, Term *right) {
  Checker &checker = builder.checker;
  const Named *element = lookUp(checker, syntax.names.back(), elementOperators,
                                "an element-wise operator");
  if (syntax.names.size() == 1)
    return element
               ? builder.binary(syntax.token == "@" ? Term::Meet : Term::Join,
                                syntax.token, element->op, left, right)
               : nullptr;
  const Named *fold = lookUp(checker, syntax.names.front(), reductions,
                             "a semiring's reduction");
  if (!element || !fold || !left || !right)
    return nullptr;
  Term *product =
      builder.binary(Term::Product, syntax.token, element->op, left, right);
  product->fold = fold->op;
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
