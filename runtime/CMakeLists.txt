find_package(FastFloat REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(embed|gpu/device|io/fuzz)/")
add_library(HalleyRuntimeObjects OBJECT ${sources})
# Arrays are moved as words of their width, whatever their element type.
target_compile_options(HalleyRuntimeObjects PRIVATE -O2 -fno-strict-aliasing)
# Complex numbers multiply and divide as in generated code.
target_compile_options(HalleyRuntimeObjects PRIVATE -fcx-fortran-rules)
target_link_libraries(HalleyRuntimeObjects PUBLIC Threads::Threads ${CMAKE_DL_LIBS} ZLIB::ZLIB
                      PRIVATE FastFloat::fast_float)
# Parsing these takes most of the time that a file of the runtime compiles for.
target_precompile_headers(HalleyRuntimeObjects PRIVATE
  <algorithm> <atomic> <charconv> <chrono> <cmath> <condition_variable> <filesystem>
  <functional> <memory> <mutex> <numeric> <optional> <span> <string> <thread> <vector>)

add_subdirectory(gpu)
halley_embed_device_code(HalleyRuntimeObjects gpu/Gpu.cpp Services)

# The longest sort key has 512 bits, which only x86 allows by default.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(HalleyRuntimeObjects PRIVATE
    "SHELL:-Xclang -fexperimental-max-bitint-width=512")
endif()

# OpenBLAS is loaded on first use. Of Debian's builds, only the OpenMP one can be
# called from several threads and also starts none of its own when it loads.
find_file(HALLEY_OPENBLAS libopenblas.so.0
          PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp
          NO_DEFAULT_PATH DOC "The OpenBLAS to try before the system's default")
set_source_files_properties(blas/BlasLibrary.cpp PROPERTIES
  COMPILE_DEFINITIONS HALLEY_OPENBLAS_PATH="$<$<BOOL:${HALLEY_OPENBLAS}>:${HALLEY_OPENBLAS}>")

# So is libzip, by the name of the version that goes with its header.
find_library(HALLEY_LIBZIP zip REQUIRED)
file(REAL_PATH ${HALLEY_LIBZIP} libzip)
string(REGEX MATCH "libzip[.]so[.][0-9]+" libzip ${libzip})
set_source_files_properties(io/numpy/Zip.cpp PROPERTIES COMPILE_DEFINITIONS HALLEY_LIBZIP="${libzip}")

add_library(HalleyRuntime STATIC)
target_link_libraries(HalleyRuntime PUBLIC HalleyRuntimeObjects)

# For code that runs without the compiler, such as under mlir-runner.
add_library(halley_runtime SHARED)
target_link_libraries(halley_runtime PRIVATE HalleyRuntimeObjects)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(halley_runtime PRIVATE LINKER:--version-script=${exports})
set_target_properties(halley_runtime PROPERTIES LINK_DEPENDS ${exports})
