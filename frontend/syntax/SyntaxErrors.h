// Syntax errors in the user's words: what the rule was waiting for, and the way
// out, rather than all the tokens that might have come.
#pragma once

#include "frontend/syntax/ParseTree.h"

namespace halley::frontend {

/// What the parser's rule needs, when it has found none of its alternatives.
llvm::StringRef describeRule(antlr4::Parser *parser);

/// The same, when one particular token or one of a set is missing.
std::string describeMissingToken(antlr4::Parser *parser);

bool isAtNewLine(antlr4::Parser *parser);

/// Reports that the parser's next token is not what is `expected`.
Diagnostic &reportSyntaxError(antlr4::Parser *parser, llvm::StringRef expected,
                              const SourceFile &file, Diagnostics &diagnostics);

} // namespace halley::frontend
