#pragma once

#include "runtime/blas/Blas.h"
#include "runtime/context/Context.h"

namespace halley::runtime {

/// c = a b, for matrices that are not empty.
struct Product {
  Matrix a, b, c;
};

/// Computes `count` products of one shape, on all threads.
void multiplyBatch(Context &context, Element element, int64_t count,
                   FunctionRef<Product(int64_t)> productAt);

} // namespace halley::runtime
