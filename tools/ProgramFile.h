// Getting a program's text from the command line's first argument.
#pragma once

#include "frontend/syntax/Source.h"

namespace halley {

/// `-` is standard input. Throws a CompileError.
frontend::Source readProgram(const std::string &path);

} // namespace halley
