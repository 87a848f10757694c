find_package(CLI11 REQUIRED CONFIG)

halley_library(HalleyDriver driver/Compilation.cpp native/CheckBounds.cpp native/Jit.cpp
               native/Optimize.cpp native/Ptx.cpp native/Target.cpp)
halley_embed_device_code(HalleyDriver native/Ptx.cpp Kernels Math)
target_link_libraries(HalleyDriver PUBLIC HalleyFrontend HalleyPasses HalleyRuntime)
# Debian's LLVM names libraries, such as Z3, that nothing here calls.
target_link_options(HalleyDriver INTERFACE LINKER:--as-needed)

halley_library(HalleyLibraryWriter
               library/Interface.cpp library/Library.cpp library/Sources.cpp)
target_link_libraries(HalleyLibraryWriter PRIVATE HalleyDriver)

add_executable(halley CommandLine.cpp Exhaustion.cpp Job.cpp ProgramFile.cpp halley.cpp)
target_compile_options(halley PRIVATE ${HALLEY_COMPILER_FLAGS})
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_DEFINITIONS HALLEY_VERSION="${PROJECT_VERSION}")
target_link_libraries(halley PRIVATE CLI11::CLI11 HalleyDriver HalleyLibraryWriter)
add_dependencies(halley halley_embed)

add_executable(halley-opt halley-opt.cpp)
target_compile_options(halley-opt PRIVATE ${HALLEY_COMPILER_FLAGS})
target_link_libraries(halley-opt PRIVATE HalleyPasses)
target_link_options(halley-opt PRIVATE LINKER:--as-needed)
