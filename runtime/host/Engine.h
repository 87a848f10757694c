#pragma once

#include "runtime/host/ThreadPool.h"
#include "runtime/memory/Pool.h"
#include "runtime/operations/Blas.h"

namespace halley::runtime {

/// All that outlives a run.
class Engine {
public:
  const std::shared_ptr<Pool> pool = std::make_shared<Pool>();
  ThreadPool threadPool;
  Blas blas;
};

} // namespace halley::runtime
