// Messages that point into the source.
#pragma once

#include "runtime/Host.h"

namespace halley::runtime {

inline int lineOf(HalleySite site) { return static_cast<int>(site >> 32); }
inline int columnOf(HalleySite site) { return static_cast<int>(site); }

/// Without its line ending; empty if there is no such line.
std::string_view sourceLine(std::string_view sourceText, int line);

/// `file:line:col: severity: cause`, the source line, a caret, and the notes of
/// `message` (see Fault).
std::string formatReport(const RunOptions &options, HalleySite site,
                         std::string_view severity, std::string_view message);

} // namespace halley::runtime
