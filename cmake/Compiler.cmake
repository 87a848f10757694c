# Picks Clang unless a compiler is named. Included before project(), which would
# pick the system's default.

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(HALLEY_CLANG NAMES clang++-22 clang++)
  if(NOT HALLEY_CLANG)
    message(FATAL_ERROR "Halley is built with Clang. Install clang-22 and lld-22, "
                        "or name a Clang with -DCMAKE_CXX_COMPILER.")
  endif()
  set(CMAKE_CXX_COMPILER ${HALLEY_CLANG})
  # LLVM's package probes the system in C.
  if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    string(REPLACE clang++ clang CMAKE_C_COMPILER ${HALLEY_CLANG})
  endif()
endif()
