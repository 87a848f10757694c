// What to say about text that belongs to another language, or to a word
// processor.
#pragma once

#include "frontend/syntax/SourceFile.h"

namespace halley::frontend {

/// `rest` runs from a token that no rule takes to the end of the file.
std::string explainForeignText(Span rest);

/// Where the parser stopped.
struct Slip {
  /// Tokens: the first of the statement, the last that was taken, and the next.
  llvm::StringRef first, previous, found;
  llvm::StringRef expected;
};

/// What to write instead, if the slip is a known habit; else empty.
llvm::StringRef adviseOnHabit(const Slip &slip);

/// The same for a function that NumPy or SciPy has.
llvm::StringRef adviseOnFunction(llvm::StringRef name);

} // namespace halley::frontend
