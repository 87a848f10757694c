# The build that looks for faults. See docs/testing.md.

option(HALLEY_SANITIZE "Build with sanitizers, assertions and fuzz targets" OFF)
if(NOT HALLEY_SANITIZE)
  return()
endif()

# The check of a callee's type reads the bytes before its code, which need not be
# mapped if the code is generated.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=function)
add_compile_options(${sanitizers} -fno-sanitize-recover=all -gline-tables-only
                    -fno-omit-frame-pointer)
add_link_options(${sanitizers})
# An index past a container's size is often still within its allocation.
add_compile_options(-UNDEBUG -D_GLIBCXX_ASSERTIONS)

# Optimising instrumented code takes longer than it saves in the tests, except in
# the passes, where the planner searches.
list(TRANSFORM HALLEY_COMPILER_FLAGS REPLACE ^-O1$ -O0)
cmake_language(DEFER CALL target_compile_options HalleyPasses PRIVATE -O1)
# LLVM's headers poison an arena's memory, which its uninstrumented archives then
# hand out without unpoisoning it.
list(APPEND HALLEY_COMPILER_FLAGS
     -D__asan_poison_memory_region=__asan_unpoison_memory_region)
