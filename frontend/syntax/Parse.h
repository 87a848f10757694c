// From text to a syntax tree.
#pragma once

#include "frontend/syntax/Ast.h"
#include "frontend/syntax/Diagnostics.h"

namespace halley::frontend {

/// Nothing after an error.
std::optional<ast::Program> parse(const SourceFile &file,
                                  Diagnostics &diagnostics);

} // namespace halley::frontend
