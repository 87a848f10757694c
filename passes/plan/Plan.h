// What planning decides.
#pragma once

#include "passes/algebra/Statement.h"
#include "passes/plan/Depths.h"

namespace halley {

struct Plan {
  /// One nest, in loop order, whose accesses may be to temporaries.
  Statement statement;
  /// In nominal inner iterations, temporaries included.
  double cost = 0;
};

/// A part of an expression that is computed and stored before the nest.
struct Temporary {
  /// The part, where its user can use it.
  Term source = nullptr;
  Plan plan;
};

} // namespace halley
