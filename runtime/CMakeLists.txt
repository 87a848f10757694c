find_package(Threads REQUIRED)

add_library(HalleyRuntimeObjects OBJECT
  support/Message.cpp
)
# Arrays are moved as words of their width, whatever their element type.
target_compile_options(HalleyRuntimeObjects PRIVATE -O2 -fno-strict-aliasing)
target_link_libraries(HalleyRuntimeObjects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(io)

add_library(HalleyRuntime STATIC)
target_link_libraries(HalleyRuntime PUBLIC HalleyRuntimeObjects)

# For code that runs without the compiler, such as under mlir-runner.
add_library(halley_runtime SHARED)
target_link_libraries(halley_runtime PRIVATE HalleyRuntimeObjects)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(halley_runtime PRIVATE LINKER:--version-script=${exports})
set_target_properties(halley_runtime PROPERTIES LINK_DEPENDS ${exports})
