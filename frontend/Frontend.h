// From the text of a .ta program to a module in the ta dialect.
#pragma once

#include "frontend/syntax/Source.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/raw_ostream.h"

#include <map>
#include <string>
#include <vector>

namespace halley::frontend {

struct Options {
  /// From `--set`: the text of a number for some of main's parameters.
  std::map<std::string, std::string> settings;
  /// The paths of `read(0)`, `read(1)` and so on, if known. They are not
  /// opened; they only appear in messages.
  std::vector<std::string> inputs;
  /// Every `def` is a public function, and `main` is optional and ordinary.
  /// Otherwise only `main` is public, and it has no arguments or results.
  bool isLibrary = false;
  /// Puts a ta.begin_statement before each statement.
  bool marksStatements = false;
  /// Puts a ta.poll in each loop.
  bool polls = false;
};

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
