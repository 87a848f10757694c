#include "frontend/syntax/Limits.h"
#include "frontend/syntax/ParseTree.h"

#include "frontend/syntax/HalleyLexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace halley::frontend {
namespace {

LogicalResult checkEncoding(Span text, Diagnostics &diagnostics) {
  const UTF8 *next = text.bytes_begin();
  if (!isLegalUTF8String(&next, text.bytes_end()))
    return diagnostics.error(text.substr(next - text.bytes_begin()),
                             "byte {0:X2} is not valid UTF-8; save this file "
                             "as UTF-8, not as UTF-16 or in a code page",
                             *next);
  if (size_t zero = text.find('\0'); zero != Span::npos)
    return diagnostics.error(text.substr(zero),
                             "a NUL byte cannot be part of a program; save "
                             "this file as UTF-8 text");
  return success();
}

/// Only comments and strings may go beyond ASCII, and the lexer need not know
/// what they hold.
std::string oneCharacterPerByte(Span text) {
  std::string ascii = text.str();
  std::ranges::replace_if(ascii, [](char byte) { return !isASCII(byte); }, '$');
  return ascii;
}

struct TooDeep {
  const antlr4::Token *token;
};

/// Gives up on deep nesting before the parser can overflow the stack.
class NestingGuard : public antlr4::tree::ParseTreeListener {
public:
  void enterEveryRule(antlr4::ParserRuleContext *context) override {
    // A function's body and a statement's expression are not yet nested.
    if (nests(context) && ++depth > limits::nesting + 2)
      throw TooDeep{context->getStart()};
  }
  void exitEveryRule(antlr4::ParserRuleContext *context) override {
    depth -= nests(context);
  }
  void visitTerminal(antlr4::tree::TerminalNode *) override {}
  void visitErrorNode(antlr4::tree::ErrorNode *) override {}

private:
  static bool nests(const antlr4::ParserRuleContext *context) {
    return is_contained(
        {Grammar::RuleExpression, Grammar::RuleBlock, Grammar::RuleColonBlock},
        context->getRuleIndex());
  }

  unsigned depth = 0;
};

void parseInto(ast::Program &program, antlr4::TokenStream &tokens,
               const SourceFile &file, Diagnostics &diagnostics) {
  NestingGuard guard;
  Grammar parser(&tokens);
  parser.addParseListener(&guard);
  parser.removeErrorListeners();
  parser.setErrorHandler(createErrorStrategy(file, diagnostics));
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);
  try {
    Grammar::ProgramContext *tree = parser.program();
    if (!diagnostics.hasErrors())
      program = buildAst(tree, file, diagnostics);
  } catch (const TooDeep &deep) {
    diagnostics.error(spanOf(deep.token, file),
                      "brackets and blocks are nested more than {0} deep; "
                      "move a part into a statement of its own",
                      limits::nesting);
  }
}

LogicalResult checkLength(antlr4::TokenStream &tokens, const SourceFile &file,
                          Diagnostics &diagnostics) {
  for (unsigned count = 0; tokens.LA(1) != antlr4::Token::EOF; ++count) {
    if (count == limits::tokens)
      return diagnostics.error(spanOf(tokens.LT(1), file),
                               "the program has more than {0} names, numbers "
                               "and signs; read large data from a file",
                               limits::tokens);
    tokens.consume();
  }
  tokens.seek(0);
  return success();
}

} // namespace

std::optional<ast::Program> parse(const SourceFile &file,
                                  Diagnostics &diagnostics) {
  if (failed(checkEncoding(file.text(), diagnostics)))
    return std::nullopt;
  antlr4::ANTLRInputStream characters(oneCharacterPerByte(file.text()));
  grammar::HalleyLexer lexer(&characters);
  antlr4::CommonTokenStream tokens(&lexer);
  ast::Program program;
  if (succeeded(checkLength(tokens, file, diagnostics)))
    parseInto(program, tokens, file, diagnostics);
  if (diagnostics.hasErrors())
    return std::nullopt;
  return program;
}

} // namespace halley::frontend
