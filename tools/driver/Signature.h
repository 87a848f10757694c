// What a host must know of a `def` to call it.
#pragma once

#include "runtime/TypeCode.h"

#include <string>
#include <variant>
#include <vector>

namespace halley {

struct Signature {
  /// Nothing, a constant, or the name of a function that takes the parameters
  /// before this one.
  using Default =
      std::variant<std::monostate, std::int64_t, double, std::string>;

  struct Variable {
    std::string name;
    /// A scalar has rank 0.
    runtime::TensorType type;
    Default defaultValue;
  };

  std::string name;
  std::vector<Variable> parameters;
  std::vector<Variable> results;
};

} // namespace halley
