// Places in a program's text.
#pragma once

#include "frontend/syntax/Source.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/SourceMgr.h"

namespace halley::frontend {

/// A piece of a SourceFile's text: both a spelling and a place.
using Span = llvm::StringRef;

struct Position {
  unsigned line;
  /// In bytes, from 1.
  unsigned column;
};

class SourceFile {
public:
  explicit SourceFile(const Source &source);

  llvm::StringRef name() const { return buffer().getBufferIdentifier(); }
  Span text() const { return buffer().getBuffer(); }
  Position positionOf(Span place) const;
  Span lineAround(Span place) const;

private:
  const llvm::MemoryBuffer &buffer() const {
    return *manager.getMemoryBuffer(manager.getMainFileID());
  }

  llvm::SourceMgr manager;
};

/// From the start of `first` to the end of `last`.
inline Span spanning(Span first, Span last) {
  return Span(first.begin(), last.end() - first.begin());
}

} // namespace halley::frontend
