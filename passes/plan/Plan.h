// What planning decides.
#pragma once

#include "passes/plan/Depths.h"
#include "passes/support/Statement.h"

namespace halley {

struct Plan {
  /// One nest, in loop order, whose accesses may be to temporaries.
  Statement statement;
  /// For nominal sizes (see Shape.h), temporaries included.
  double cost = 0;
};

/// A subexpression that is computed and stored before the nest.
struct Temporary {
  /// The subexpression, limited to the entries that its user will read.
  Term source = nullptr;
  Plan plan;
};

} // namespace halley
