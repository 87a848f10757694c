// Recovery from syntax errors. ANTLR's own strategy guesses at missing tokens.
// This one resumes at the next statement, so that one slip gives one error.

#include "frontend/syntax/SyntaxErrors.h"

using namespace antlr4;

namespace halley::frontend {
namespace {

size_t ruleOf(Parser *parser) { return parser->getContext()->getRuleIndex(); }

size_t nextType(Parser *parser) { return parser->getTokenStream()->LA(1); }

bool isBlock(size_t rule) {
  return rule == Grammar::RuleBlock || rule == Grammar::RuleColonBlock;
}

bool endsFunction(size_t type) {
  return type == Grammar::DEF || type == Token::EOF;
}

/// Follows the blocks that a broken statement opens, to find where it ends.
class StatementEnd {
public:
  explicit StatementEnd(size_t firstType)
      : hasBlocks(firstType == Grammar::FOR || firstType == Grammar::WHILE ||
                  firstType == Grammar::IF) {}

  /// Whether the token belongs to the block around the statement.
  bool isBefore(size_t type) const {
    return endsFunction(type) || (type == Grammar::CLOSE_BRACE && depth == 0);
  }

  /// Takes a token; returns whether it was the statement's last.
  bool isAt(size_t type, size_t following) {
    bool opens = type == Grammar::OPEN_BRACE ||
                 (type == Grammar::COLON &&
                  previous == Grammar::CLOSE_PARENTHESIS && hasBlocks);
    bool closes =
        depth > 0 && (type == Grammar::CLOSE_BRACE || type == Grammar::END);
    depth += opens - closes;
    previous = type;
    if (type == Grammar::SEMICOLON && !hasBlocks)
      return true;
    // A misspelt keyword leaves a block that no ';' follows.
    bool mayEnd = closes ? following != Grammar::CLOSE_PARENTHESIS
                         : type == Grammar::SEMICOLON;
    return mayEnd && depth == 0 && following != Grammar::ELSE;
  }

  void sawBlock() { hasBlocks = true; }

private:
  bool hasBlocks;
  int depth = 0;
  size_t previous = 0;
};

/// Moves past the statement that starts at token number `start`, and at least
/// as far as the parser had come.
void skipStatement(TokenStream *tokens, size_t start) {
  size_t reached = tokens->index();
  tokens->seek(start);
  StatementEnd end(tokens->LA(1));
  for (bool isDone = false; !isDone || tokens->index() < reached;) {
    size_t type = tokens->LA(1);
    if (end.isBefore(type) && tokens->index() >= reached)
      return;
    if (type == Grammar::ELSE || (type == Grammar::CLOSE_PARENTHESIS &&
                                  tokens->LA(2) == Grammar::OPEN_BRACE))
      end.sawBlock();
    isDone = end.isAt(type, tokens->LA(2));
    tokens->consume();
  }
}

void skipToNextFunction(Parser *parser) {
  while (!endsFunction(nextType(parser)))
    parser->getTokenStream()->consume();
}

class ErrorStrategy : public ANTLRErrorStrategy {
public:
  ErrorStrategy(const SourceFile &file, Diagnostics &diagnostics)
      : file(file), diagnostics(diagnostics) {}

  void reset(Parser *) override {}
  bool inErrorRecoveryMode(Parser *) override { return false; }

  void reportMatch(Parser *parser) override {
    if (nextType(parser) == Grammar::DEF)
      functionIsBroken = false;
  }

  /// Called when one particular token, or one of a set, is missing.
  Token *recoverInline(Parser *parser) override {
    report(parser, describeMissingToken(parser));
    // A line that only lacks its ';' leaves the next one intact.
    if (parser->getExpectedTokens().contains(size_t(Grammar::SEMICOLON)) &&
        isAtNewLine(parser))
      return parser->getCurrentToken();
    throw InputMismatchException(parser);
  }

  void reportError(Parser *parser, const RecognitionException &error) override {
    // A choice that needed lookahead has been rewound.
    parser->getTokenStream()->seek(error.getOffendingToken()->getTokenIndex());
    report(parser, describeRule(parser));
  }

  void recover(Parser *parser, std::exception_ptr error) override {
    if (ruleOf(parser) == Grammar::RuleStatement)
      return skipStatement(parser->getTokenStream(),
                           parser->getContext()->getStart()->getTokenIndex());
    if (ruleOf(parser) == Grammar::RuleFunction)
      return skipToNextFunction(parser);
    std::rethrow_exception(error);
  }

  /// Called before each choice. Keeps a stray token from ending a list of
  /// statements or functions.
  void sync(Parser *parser) override {
    if (ruleOf(parser) == Grammar::RuleProgram)
      skipStrayFunctions(parser);
    else if (isBlock(ruleOf(parser)))
      skipStrayStatements(parser);
  }

private:
  void skipStrayFunctions(Parser *parser) {
    if (!endsFunction(nextType(parser)) && !functionIsBroken)
      report(parser, "a function, as in 'def main() { ... }'");
    skipToNextFunction(parser);
  }

  void skipStrayStatements(Parser *parser) {
    TokenStream *tokens = parser->getTokenStream();
    while (!parser->isExpectedToken(tokens->LA(1)) &&
           !StatementEnd(0).isBefore(tokens->LA(1))) {
      report(parser, "a statement");
      skipStatement(tokens, tokens->index());
    }
  }

  void report(Parser *parser, llvm::StringRef expected) {
    const Token *found = parser->getCurrentToken();
    // An error is seen again by each rule that it unwinds. And after one, a
    // function that ends too early is no news.
    bool isKnown = found == lastFound ||
                   (functionIsBroken && endsFunction(found->getType()));
    lastFound = found;
    functionIsBroken = true;
    if (isKnown)
      return;
    Diagnostic &error = reportSyntaxError(parser, expected, file, diagnostics);
    if (isBlock(ruleOf(parser)) && expected != "a statement" &&
        parser->getContext()->getStart() != found)
      error.note(spanOf(parser->getContext()->getStart(), file),
                 "the block starts here");
  }

  const SourceFile &file;
  Diagnostics &diagnostics;
  const Token *lastFound = nullptr;
  bool functionIsBroken = false;
};

} // namespace

std::shared_ptr<ANTLRErrorStrategy>
createErrorStrategy(const SourceFile &file, Diagnostics &diagnostics) {
  return std::make_shared<ErrorStrategy>(file, diagnostics);
}

} // namespace halley::frontend
