find_package(CLI11 REQUIRED CONFIG)

add_executable(halley CommandLine.cpp halley.cpp)
target_compile_options(halley PRIVATE ${HALLEY_COMPILER_FLAGS})
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_DEFINITIONS HALLEY_VERSION="${PROJECT_VERSION}")
target_link_libraries(halley PRIVATE CLI11::CLI11 HalleyFrontend HalleyPasses)

add_executable(halley-opt halley-opt.cpp)
target_compile_options(halley-opt PRIVATE ${HALLEY_COMPILER_FLAGS})
target_link_libraries(halley-opt PRIVATE HalleyPasses)
