// What each name means at one point of a function.
#pragma once

#include "frontend/check/Program.h"
#include "frontend/syntax/Diagnostics.h"

#include "llvm/ADT/StringSet.h"

namespace halley::frontend {

/// With neither a label nor a variable, its declaration was in error, and its
/// uses fail without a word.
struct Symbol {
  Span place;
  Label *label = nullptr;
  const Variable *variable = nullptr;
  bool mayBeHidden = false;

  bool isBroken() const { return !label && !variable; }
};

class Scope {
public:
  explicit Scope(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  void enter() { blocks.emplace_back(); }
  void leave() { blocks.pop_back(); }
  /// What a function's or a loop's head has declared, its body may hide.
  void endHead();
  unsigned depth() const { return blocks.size(); }

  /// `symbol.place` is the name.
  void declare(const Symbol &symbol);
  const Symbol *find(llvm::StringRef name) const;
  /// Null unless the name is a variable's.
  const Variable *findVariable(llvm::StringRef name) const;

  /// These report a name that means something else, or nothing.
  const Variable *tensor(Span name);
  const Variable *variable(Span name);
  Label *label(Span name);

  /// A scalar that hid an index would silently change what is reduced, so a
  /// function may use a name for only one of them.
  void useAsIndex(Span name) { claim(name, /*isIndex=*/true); }

  /// Once for each name, offering a visible one that is close to it.
  void reportUndeclared(Span name, llvm::StringRef wayOut = "");
  llvm::SmallVector<llvm::StringRef> visibleNames() const;

private:
  struct Role {
    Span place;
    bool isIndex;
  };

  void claim(Span name, bool isIndex);
  void reportMismatch(Span name, llvm::StringRef wanted,
                      llvm::StringRef wayOut);

  Diagnostics &diagnostics;
  std::vector<llvm::StringMap<Symbol>> blocks;
  llvm::StringMap<Role> roles;
  llvm::StringSet<> reported;
};

} // namespace halley::frontend
