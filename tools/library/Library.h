// --emit-lib: a shared library and its header.
#pragma once

#include "tools/driver/Signature.h"

#include <string_view>

namespace halley {

struct Library {
  std::string_view sourceName;
  std::string_view sourceText;
  std::vector<Signature> functions;
  /// Their machine code.
  std::string object;
};

/// Writes `path` and, if that is libNAME.so, NAME.h beside it. Throws a
/// CompileError.
void writeLibrary(const Library &library, const std::string &path);

} // namespace halley
