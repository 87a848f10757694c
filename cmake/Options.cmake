# Flags that every target shares.

# The runtime uses Clang's extensions, such as _BitInt in C++.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "Halley is built with Clang, but ${CMAKE_CXX_COMPILER} is "
          "${CMAKE_CXX_COMPILER_ID}. Use an empty build folder and CXX=clang++-22.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include_directories(${PROJECT_SOURCE_DIR})
# Generated code is not ours to warn about.
include_directories(SYSTEM ${PROJECT_BINARY_DIR})
# Aggregates leave their last fields to the defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# A switch names every case of its enum, so a new case cannot fall into a default.
add_compile_options(-Werror=switch -Werror=switch-enum)
# libstdc++ 12 calls a deprecated function of its own in std::stable_sort. This
# silences only that library's deprecations, and keeps MLIR's.
add_compile_options(-U__DEPRECATED)
add_compile_options(-ffunction-sections -fdata-sections)
# lld resolves MLIR's static libraries in any order, and in a second or two.
add_link_options(-fuse-ld=lld -Wl,--gc-sections)

# The compiler spends its time inside MLIR and LLVM, so optimising its own code
# further would only slow the build.
set(HALLEY_COMPILER_FLAGS -O1 -fvisibility-inlines-hidden)
