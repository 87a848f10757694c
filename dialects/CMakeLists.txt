add_subdirectory(ta)
add_subdirectory(it)
add_subdirectory(rt)

# The reference is also kept in docs/, to be read without building. The target
# `reference` brings that copy up to date, and a test fails until it is.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/reference)
foreach(dialect ta it rt)
  string(TOUPPER ${dialect} name)
  set(LLVM_TARGET_DEFINITIONS ${dialect}/${name}.td)
  mlir_tablegen(reference/${dialect}.md -gen-dialect-doc -dialect=${dialect})
endforeach()
set(LLVM_TARGET_DEFINITIONS ${PROJECT_SOURCE_DIR}/passes/Passes.td)
mlir_tablegen(reference/passes.md -gen-pass-doc)
add_custom_target(HalleyReference ALL DEPENDS ${TABLEGEN_OUTPUT})
add_custom_target(reference
  COMMAND ${CMAKE_COMMAND} -E copy ${TABLEGEN_OUTPUT} ${PROJECT_SOURCE_DIR}/docs/dialects)
add_dependencies(reference HalleyReference)
