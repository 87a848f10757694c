// From text to a checked program.
#pragma once

#include "frontend/check/Check.h"
#include "frontend/syntax/Parse.h"

namespace halley::frontend {

/// Writes errors and warnings to `stream`. The result refers to `file`'s text.
inline std::optional<Program> analyze(const SourceFile &file, bool isLibrary,
                                      mlir::MLIRContext &context,
                                      llvm::raw_ostream &stream) {
  Diagnostics diagnostics(file);
  std::optional<Program> program;
  if (std::optional<ast::Program> syntax = parse(file, diagnostics))
    program.emplace(check(*syntax, file, isLibrary, context, diagnostics));
  diagnostics.print(stream);
  if (diagnostics.hasErrors())
    program.reset();
  return program;
}

} // namespace halley::frontend
