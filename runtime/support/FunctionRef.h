#pragma once

#include <type_traits>

namespace halley::runtime {

template <class Signature> class FunctionRef;

/// A callable that is borrowed, so making one never allocates.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
  template <class Callable>
    requires std::is_invocable_r_v<Result, const Callable &, Arguments...>
  FunctionRef(const Callable &callable)
      : callable(&callable),
        call([](const void *erased, Arguments... arguments) -> Result {
          return (*static_cast<const Callable *>(erased))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call(callable, arguments...);
  }

private:
  const void *callable;
  Result (*call)(const void *, Arguments...);
};

} // namespace halley::runtime
