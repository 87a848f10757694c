// Ending with a message, not a signal, when the system refuses the process
// something.
#pragma once

namespace halley {

/// From here on, running out of stack or memory ends the process with a message
/// and status 1, and a closed pipe or a limit on files only fails the write.
void reportExhaustion();

/// Lets a failed allocation throw again. The runtime can be unwound through,
/// and names the statement.
void leaveMemoryToRuntime();

} // namespace halley
