# Names every Debian package that is missing, before a search for one of them
# fails with a message that names none. Someone who runs pip sees little else.

set(missing_packages)

# halley_require(PACKAGE FIND ARGUMENT...): FIND is `file` or `program`.
function(halley_require package kind)
  cmake_language(CALL find_${kind} found ${ARGN} NO_CACHE)
  if(NOT found)
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
  endif()
endfunction()

set(debian_llvm /usr/lib/llvm-22)
halley_require(antlr4 program antlr4)
halley_require(libantlr4-runtime-dev file antlr4-runtime.h PATH_SUFFIXES antlr4-runtime)
halley_require(libcli11-dev file CLI/CLI.hpp)
halley_require(libfast-float-dev file fast_float/fast_float.h)
halley_require(libzstd-dev file zstd.h)
halley_require(lld-22 program ld.lld HINTS ${debian_llvm}/bin)
halley_require(zlib1g-dev file zlib.h)
if(NOT MLIR_DIR AND NOT DEFINED ENV{MLIR_DIR})
  halley_require(libmlir-22-dev file mlir/IR/Operation.h HINTS ${debian_llvm}/include)
  halley_require(llvm-22-dev file llvm/IR/Module.h HINTS ${debian_llvm}/include)
  halley_require(mlir-22-tools program mlir-tblgen HINTS ${debian_llvm}/bin)
endif()

if(missing_packages)
  list(JOIN missing_packages " " names)
  message(FATAL_ERROR "Halley needs packages that are missing. On Debian:\n"
                      "  apt-get install ${names}")
endif()
