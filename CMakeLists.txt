cmake_minimum_required(VERSION 3.25)
include(cmake/Compiler.cmake)
project(Halley VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A compiler for sparse and dense tensor algebra")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Prerequisites)
include(Options)
include(Sanitize)
include(Mlir)

add_subdirectory(runtime)
add_subdirectory(runtime/embed)
add_subdirectory(dialects)
add_subdirectory(frontend)
add_subdirectory(passes)
add_subdirectory(tools)
add_subdirectory(python)
add_subdirectory(integration_test)

if(HALLEY_SANITIZE)
  include(Fuzz)
endif()
include(Install)
