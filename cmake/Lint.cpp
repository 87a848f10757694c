// Never built. CMake makes system headers of all that it precompiles, and
// clang-tidy skips those, so scripts/lint checks them through this file.
#include "cmake/Precompiled.h"
#include "passes/Passes.h"
