// The one rule of output-domain inference.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

struct OutputDomain {
  /// The access whose arrays the result can share, if any.
  Term access = nullptr;
  Sharing sharing;
};

/// The result's first levels are an input's where they have that input's kinds
/// and indices, and the result's presence, projected onto them, is the input's.
OutputDomain inferOutputDomain(const Statement &statement);

/// Whether `term` has an entry wherever `access` has one.
bool isImpliedBy(Term term, Term access);

} // namespace halley
