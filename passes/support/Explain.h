// --explain: passes say what they chose through MLIR's remarks.
#pragma once

#include "mlir/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <string>
#include <vector>

namespace halley {

/// Where in the source an op came from, through any inlined calls.
mlir::FileLineColLoc placeOf(mlir::Location loc);
unsigned lineOf(mlir::Location loc);

/// What to call the result of the kernel around `op`, or else its sweep.
llvm::StringRef labelOf(mlir::Operation *op);

void addExplanation(mlir::Location loc, const llvm::formatv_object_base &text);

/// Adds a line to the explanation of the statement at `loc`, if one is wanted.
template <typename... Arguments>
void explain(mlir::Location loc, const char *format, Arguments &&...arguments) {
  addExplanation(loc,
                 llvm::formatv(format, std::forward<Arguments>(arguments)...));
}

/// Reports a fault of the program. Any other error of a pass is the compiler's.
void refuseProgram(mlir::Location loc, const llvm::Twine &cause);
bool isRefusal(mlir::Diagnostic &problem);

/// For a clean-up pass: says of each statement that it erases that it never
/// runs.
mlir::RewriterBase::Listener *explainerOfDroppedStatements();

/// Gathers what passes explain in a context, which must not run any after this
/// is gone.
class Explanation {
public:
  explicit Explanation(mlir::MLIRContext &context);

  /// Each statement's source line, followed by what was said about it.
  void print(llvm::StringRef sourceText, llvm::raw_ostream &output) const;

private:
  std::map<unsigned, std::vector<std::string>> remarksByLine;
};

} // namespace halley
