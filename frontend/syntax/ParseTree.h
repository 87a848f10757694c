// The stages of parsing that see ANTLR's types.
#pragma once

// ANTLR's headers undefine EOF, so LLVM's come first.
#include "frontend/syntax/Parse.h"

#include "frontend/syntax/HalleyParser.h"

namespace halley::frontend {

using Grammar = grammar::HalleyParser;

/// The lexer sees one character for each byte of the file, so a token's bounds
/// are offsets in its text.
inline Span spanOf(const antlr4::Token *token, const SourceFile &file) {
  return file.text().slice(token->getStartIndex(), token->getStopIndex() + 1);
}

/// Reports a syntax error, and resumes at the next statement.
std::shared_ptr<antlr4::ANTLRErrorStrategy>
createErrorStrategy(const SourceFile &file, Diagnostics &diagnostics);

/// `tree` must be free of syntax errors.
ast::Program buildAst(Grammar::ProgramContext *tree, const SourceFile &file,
                      Diagnostics &diagnostics);

} // namespace halley::frontend
