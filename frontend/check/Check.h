// From a syntax tree to a checked program.
#pragma once

#include "frontend/check/Program.h"
#include "frontend/syntax/Ast.h"
#include "frontend/syntax/Diagnostics.h"

namespace halley::frontend {

/// The result is complete only if no error was reported. Unless `isLibrary`,
/// `main` must be fit to run.
Program check(const ast::Program &syntax, const SourceFile &file,
              bool isLibrary, mlir::MLIRContext &context,
              Diagnostics &diagnostics);

} // namespace halley::frontend
