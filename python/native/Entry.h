// A compiled function, as Python calls it.
#pragma once

#include "python/native/Compiler.h"

#include <nanobind/nanobind.h>

namespace halley::python {

inline std::string textOf(const nanobind::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}

struct Entry {
  ~Entry();

  /// The arguments have the function's types, but for their index width.
  /// `team` is as in RunOptions. `paths` are for `read(0)` and its kin. What
  /// the function prints goes to the text file `output`, or nowhere if that is
  /// None.
  nanobind::list call(const nanobind::list &arguments, int threads,
                      std::uintptr_t team, std::int64_t seed,
                      const nanobind::tuple &paths,
                      nanobind::handle output) const;

  Program program;
  Code code;
  bool wideIndices, usesGpu;
  std::vector<HalleyType> resultTypes;
};

} // namespace halley::python
