// The text that is generated for a library.
#pragma once

#include "tools/library/Interface.h"
#include "tools/library/Library.h"

namespace halley {

/// For C99 and C++.
std::string headerOf(const Interface &interface);

/// C that defines the header's functions, through runtime/embed/Embed.h.
std::string glueOf(const Interface &interface, const Library &library);

/// A linker's version script that hides all but the header's functions, so that
/// each library in a process keeps to its own runtime.
std::string exportsOf(const Interface &interface);

} // namespace halley
