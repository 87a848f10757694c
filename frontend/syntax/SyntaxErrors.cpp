#include "frontend/syntax/SyntaxErrors.h"

#include "frontend/syntax/Hints.h"

#include "llvm/ADT/StringExtras.h"

using namespace antlr4;

namespace halley::frontend {

llvm::StringRef describeRule(Parser *parser) {
  switch (parser->getContext()->getRuleIndex()) {
  case Grammar::RuleName:
    return "a name";
  case Grammar::RuleParameter:
    return "a parameter, such as 'long n'";
  case Grammar::RuleNumberType:
    return "'int', 'long', 'float', 'double', 'cfloat' or 'complex'";
  case Grammar::RuleFormat:
    return "a format, such as CSR or {D, CU}";
  case Grammar::RuleBound:
    return "a size or '?'";
  case Grammar::RuleLabelDeclaration:
    return "labels, as in 'IndexLabel [i, j]'";
  case Grammar::RuleOperatorName:
    return "an operator, such as + or min";
  case Grammar::RuleForLoop:
    return "'{' or ':'";
  case Grammar::RuleConditional:
    return "'{' or 'if' after 'else'";
  case Grammar::RuleCallOrAssignment:
  case Grammar::RuleAssigner:
    return "'=', '+=' or '-='";
  case Grammar::RuleAssignment:
    return "'=', '+=', '-=' or a mask such as <M>";
  case Grammar::RuleMaskEnd:
    return "'>' to close the mask";
  case Grammar::RuleColonBlock:
    return "'end'";
  default:
    return "a value";
  }
}

std::string describeMissingToken(Parser *parser) {
  misc::IntervalSet expected = parser->getExpectedTokens();
  if (expected.size() != 1)
    return describeRule(parser).str();
  if (expected.contains(size_t(Grammar::WHOLE)))
    return "a dimension's number";
  return parser->getVocabulary().getLiteralName(expected.getMinElement());
}

bool isAtNewLine(Parser *parser) {
  const Token *previous = parser->getTokenStream()->LT(-1);
  return previous && previous->getLine() < parser->getCurrentToken()->getLine();
}

/// The constructs whose form is hard to guess, each with an example.
static constexpr std::pair<size_t, llvm::StringLiteral> forms[] = {
    {Grammar::RuleFunction, "a function is written 'def f(long n) { ... }'"},
    {Grammar::RuleTensorDeclaration,
     "a tensor is declared as in 'Tensor<double> A([i, j], CSR);'"},
    {Grammar::RuleLabelDeclaration,
     "labels are declared as in 'IndexLabel [i, j] = [4];'"},
    {Grammar::RuleForLoop, "a loop is written 'for t in range(n) { ... }'"},
    {Grammar::RuleGuardedBlock,
     "a condition takes parentheses and braces, as in '(n > 0) { ... }'"},
    {Grammar::RuleSemiring, "a product is written A[i, j] * x[j], or in a "
                            "semiring A[i, j] @(min, +) x[j]"},
    {Grammar::RuleLiteral, "a literal is written [1, 2] or [[1, 2], [3, 4]]"}};

/// An error inside a statement or an argument is not about what surrounds it.
static llvm::StringRef findForm(ParserRuleContext *rule) {
  for (; rule; rule = static_cast<ParserRuleContext *>(rule->parent)) {
    for (auto [index, form] : forms)
      if (index == rule->getRuleIndex())
        return form;
    if (llvm::is_contained({Grammar::RuleStatement, Grammar::RuleArguments,
                            Grammar::RuleSubscripts},
                           rule->getRuleIndex()))
      break;
  }
  return {};
}

/// Null outside a statement.
static const Token *findStatementStart(Parser *parser) {
  ParserRuleContext *rule = parser->getContext();
  while (rule && rule->getRuleIndex() != Grammar::RuleStatement)
    rule = static_cast<ParserRuleContext *>(rule->parent);
  return rule ? rule->getStart() : nullptr;
}

/// A misspelt keyword reads as a name, followed by what no name allows.
static llvm::StringRef findMisspeltKeyword(Parser *parser,
                                           const SourceFile &file) {
  const Token *start = findStatementStart(parser);
  if (!start || start->getType() != Grammar::NAME)
    return {};
  TokenStream *tokens = parser->getTokenStream();
  size_t second = tokens->get(start->getTokenIndex() + 1)->getType();
  if (second != Grammar::NAME && second != Grammar::LESS &&
      tokens->LA(1) != Grammar::OPEN_BRACE)
    return {};
  return closestTo(spanOf(start, file),
                   {"for", "while", "if", "else", "return", "var", "int",
                    "long", "float", "double", "cfloat", "complex",
                    "IndexLabel", "Tensor"});
}

/// Empty, or starts with a semicolon.
static std::string findWayOut(Parser *parser, llvm::StringRef expected,
                              const SourceFile &file) {
  auto text = [&](const Token *token) {
    return token ? spanOf(token, file) : Span();
  };
  llvm::StringRef advice =
      adviseOnHabit({.first = text(findStatementStart(parser)),
                     .previous = text(parser->getTokenStream()->LT(-1)),
                     .found = text(parser->getCurrentToken()),
                     .expected = expected});
  if (!advice.empty())
    return "; " + advice.str();
  if (llvm::StringRef meant = findMisspeltKeyword(parser, file); !meant.empty())
    return llvm::formatv("; did you mean '{0}'?", meant);
  // Past its opening, a block says nothing about the form of its head.
  bool isInsideBlock = expected == "a statement" || expected == "'}'";
  advice = isInsideBlock ? "" : findForm(parser->getContext());
  return advice.empty() ? "" : "; " + advice.str();
}

Diagnostic &reportSyntaxError(Parser *parser, llvm::StringRef expected,
                              const SourceFile &file,
                              Diagnostics &diagnostics) {
  const Token *found = parser->getCurrentToken();
  Span text = spanOf(found, file);
  if (found->getType() == Grammar::FOREIGN)
    return diagnostics.error(text, "{0}",
                             explainForeignText(spanning(text, file.text())));
  bool isMissingEnd = expected == "';'" && isAtNewLine(parser);
  if (isMissingEnd || found->getType() == Token::EOF) {
    Span last = spanOf(parser->getTokenStream()->LT(-1), file);
    return diagnostics.error(last.take_back(0), "expected {0} {1}", expected,
                             isMissingEnd ? "at the end of the statement"
                                          : "before the end of the file");
  }
  if (expected == "a name" && llvm::isAlpha(text.front()))
    return diagnostics.error(
        text, "'{0}' is a reserved word; choose another name", text);
  return diagnostics.error(text, "expected {0}, found '{1}'{2}", expected, text,
                           findWayOut(parser, expected, file));
}

} // namespace halley::frontend
