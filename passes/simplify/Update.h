// Recognising a statement that changes only some of a tensor's values.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// The statement with one operand as `into` and the other as its root, if
/// it changes that operand only at the other's entries.
std::optional<Statement> asUpdate(Statement statement, TermPool &pool);

} // namespace halley
