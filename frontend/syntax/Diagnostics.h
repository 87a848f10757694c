// Errors and warnings, each with its line and a caret.
#pragma once

#include "frontend/syntax/SourceFile.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LogicalResult.h"

#include <deque>

namespace halley::frontend {

/// Converts to a failure or a null pointer, so that a check can end with
/// `return error(...)`.
class Diagnostic {
public:
  template <typename... Values>
  Diagnostic &note(Span place, const char *format, const Values &...values) {
    parts.push_back({"note", place, llvm::formatv(format, values...)});
    return *this;
  }

  /// Offers the candidate that `misspelt` is closest to, if any is close.
  Diagnostic &suggest(llvm::StringRef misspelt,
                      llvm::ArrayRef<llvm::StringRef> candidates);

  operator llvm::LogicalResult() const { return llvm::failure(); }
  template <typename T> operator T *() const { return nullptr; }

private:
  friend class Diagnostics;
  struct Part {
    llvm::StringRef severity;
    Span place;
    std::string message;
  };
  llvm::SmallVector<Part, 1> parts;
};

class Diagnostics {
public:
  explicit Diagnostics(const SourceFile &file) : file(file) {}

  template <typename... Values>
  Diagnostic &error(Span place, const char *format, const Values &...values) {
    anyError = true;
    return add({"error", place, llvm::formatv(format, values...)});
  }

  template <typename... Values>
  Diagnostic &warning(Span place, const char *format, const Values &...values) {
    return add({"warning", place, llvm::formatv(format, values...)});
  }

  bool hasErrors() const { return anyError; }
  /// In the order of the source, whatever the order of their discovery.
  void print(llvm::raw_ostream &stream);

private:
  Diagnostic &add(Diagnostic::Part part);
  void print(const Diagnostic::Part &part, llvm::raw_ostream &stream) const;

  const SourceFile &file;
  std::deque<Diagnostic> found;
  bool anyError = false;
};

/// Empty if none is close enough to be what was meant.
llvm::StringRef closestTo(llvm::StringRef misspelt,
                          llvm::ArrayRef<llvm::StringRef> candidates);

/// "1 argument", "2 arguments".
std::string counted(size_t count, llvm::StringRef noun);

} // namespace halley::frontend
