// From the text of a .ta program to a module in the ta dialect.
#pragma once

#include "frontend/emit/Options.h"
#include "frontend/syntax/Source.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/raw_ostream.h"

namespace halley::frontend {

struct Translation {
  /// Null after an error.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// The error is in `Options::settings`, not in the program.
  bool isWrongCall = false;
};

/// Writes errors and warnings to `diagnostics`. A public function's arguments
/// and results carry their names in `ta.name` attributes. A parameter with a
/// default has `ta.default` too: the name of a public function that computes it
/// from the parameters before it, and is marked `ta.is_default`.
Translation translate(const Source &source, const Options &options,
                      mlir::MLIRContext &context,
                      llvm::raw_ostream &diagnostics);

/// Prints the syntax tree. Returns false after a syntax error.
bool printSyntaxTree(const Source &source, llvm::raw_ostream &output,
                     llvm::raw_ostream &diagnostics);

} // namespace halley::frontend
