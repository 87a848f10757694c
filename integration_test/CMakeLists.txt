find_package(Python3 REQUIRED COMPONENTS Interpreter)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_executable(wide-values EXCLUDE_FROM_ALL runtime/Inputs/WideValues.cpp)
target_link_libraries(wide-values PRIVATE HalleyRuntime)

add_subdirectory(stand_in)

add_custom_target(check
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS halley halley-opt halley_runtime HalleyReference stand-in wide-values
  USES_TERMINAL)

if(HALLEY_SANITIZE)
  add_executable(run-module sanitizers/RunModule.cpp)
  target_compile_options(run-module PRIVATE ${HALLEY_COMPILER_FLAGS})
  target_link_libraries(run-module PRIVATE HalleyDriver)
  add_dependencies(check run-module)
endif()
