# Flags that every target shares.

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
add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers
                    -ffunction-sections -fdata-sections)
# lld resolves MLIR's static libraries in any order, and in a second or two.
add_link_options(-fuse-ld=lld -Wl,--gc-sections)
