# Finds MLIR, and defines how the compiler's own libraries are built on it.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Halley needs MLIR 22, but ${MLIR_DIR} has ${LLVM_VERSION}")
endif()
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

# A distribution's MLIR targets pull in the shared libLLVM, whose loading alone
# takes longer than most compilations. Naming the archives avoids that, and the
# linker takes only what is used.
file(GLOB mlir_archives ${LLVM_LIBRARY_DIR}/libMLIR*.a)
list(FILTER mlir_archives EXCLUDE REGEX "CAPI|Test")
llvm_map_components_to_libnames(llvm_components orcjit passes linker native NVPTX)
add_library(HalleyMlir INTERFACE)
target_link_libraries(HalleyMlir INTERFACE ${mlir_archives} ${llvm_components})

add_library(HalleyPrecompiled OBJECT ${CMAKE_CURRENT_LIST_DIR}/Precompiled.cpp)
target_compile_options(HalleyPrecompiled PRIVATE ${HALLEY_COMPILER_FLAGS})
target_precompile_headers(HalleyPrecompiled PRIVATE
                          ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)
add_dependencies(HalleyPrecompiled HalleyTAHeaders)

# Never built: tells clang-tidy the flags of files that this build leaves out.
file(GLOB unbuilt cmake/Lint.cpp benchmarks/peers/*.cpp frontend/fuzz/*.cpp
     integration_test/gpu/Inputs/*.cpp integration_test/sanitizers/*.cpp runtime/io/fuzz/*.cpp)
add_library(HalleyLint OBJECT EXCLUDE_FROM_ALL ${unbuilt})

# halley_unity(TARGET): compiles the sources of each folder as one unit, so their
# static names must differ. The files are small beside MLIR's headers, which
# clang-tidy takes ten seconds a unit to load, even when they are precompiled.
function(halley_unity target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# halley_library(NAME SOURCE...): a library of the compiler.
function(halley_library name)
  add_library(${name} STATIC ${ARGN})
  target_compile_options(${name} PRIVATE ${HALLEY_COMPILER_FLAGS})
  target_precompile_headers(${name} REUSE_FROM HalleyPrecompiled)
  target_link_libraries(${name} PUBLIC HalleyMlir)
  halley_unity(${name})
endfunction()

# halley_dialect_headers(NAME NAMESPACE ENUMS): generates code from NAME.td, and
# enums from the file ENUMS.
function(halley_dialect_headers name namespace enums)
  set(LLVM_TARGET_DEFINITIONS ${name}.td)
  mlir_tablegen(${name}Dialect.h.inc -gen-dialect-decls -dialect=${namespace})
  mlir_tablegen(${name}Dialect.cpp.inc -gen-dialect-defs -dialect=${namespace})
  mlir_tablegen(${name}Types.h.inc -gen-typedef-decls -typedefs-dialect=${namespace})
  mlir_tablegen(${name}Types.cpp.inc -gen-typedef-defs -typedefs-dialect=${namespace})
  mlir_tablegen(${name}Ops.h.inc -gen-op-decls)
  mlir_tablegen(${name}Ops.cpp.inc -gen-op-defs)
  set(LLVM_TARGET_DEFINITIONS ${enums})
  mlir_tablegen(${name}Enums.h.inc -gen-enum-decls)
  mlir_tablegen(${name}Enums.cpp.inc -gen-enum-defs)
  add_public_tablegen_target(Halley${name}Headers)
endfunction()
