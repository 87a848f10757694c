// A library's struct for a tensor: its sizes, each level's pos and crd where it
// has them, its values and its owner, a word each.
#pragma once

#include "runtime/Abi.h"

namespace halley::runtime {

struct TensorStruct {
  /// An array is taken to be long enough, unless it is null.
  HalleyTensor arrays{};
  void *owner = nullptr;

  static TensorStruct load(const TensorType &type, const void *address);
  void store(const TensorType &type, void *address) const;
  bool hasArraysOf(const TensorType &type, const HalleyTensor &tensor) const;
};

} // namespace halley::runtime
