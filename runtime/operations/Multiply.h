#pragma once

#include "runtime/host/Context.h"
#include "runtime/operations/Blas.h"

namespace halley::runtime {

/// c = a b, for matrices of reals that are not empty.
struct Product {
  Matrix a, b, c;
};

/// Computes `count` products of one shape, on all threads.
void multiplyBatch(Context &context, int64_t count,
                   FunctionRef<Product(int64_t)> productAt);

} // namespace halley::runtime
