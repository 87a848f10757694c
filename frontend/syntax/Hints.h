// What to say about text that belongs to another language, or to a word
// processor.
#pragma once

#include "frontend/syntax/SourceFile.h"

namespace halley::frontend {

/// `rest` runs from a token that no rule takes to the end of the file.
std::string explainForeignText(Span rest);

} // namespace halley::frontend
