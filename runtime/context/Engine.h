#pragma once

#include "runtime/blas/Blas.h"
#include "runtime/context/Memo.h"
#include "runtime/memory/Pool.h"
#include "runtime/system/ThreadPool.h"

namespace halley::runtime {

/// All that outlives a run.
class Engine {
public:
  /// The cache's buffers keep the pool alive, and so the cache too.
  ~Engine() { pool->cache.clear(); }

  const std::shared_ptr<Pool> pool = std::make_shared<Pool>();
  ThreadPool threadPool;
  Blas blas;
  /// The orders of contraction that have been found.
  Memo orders;
};

} // namespace halley::runtime
