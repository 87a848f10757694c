#pragma once

#include "runtime/blas/Blas.h"
#include "runtime/memory/Pool.h"
#include "runtime/system/ThreadPool.h"

namespace halley::runtime {

/// All that outlives a run.
class Engine {
public:
  const std::shared_ptr<Pool> pool = std::make_shared<Pool>();
  ThreadPool threadPool;
  Blas blas;
};

} // namespace halley::runtime
