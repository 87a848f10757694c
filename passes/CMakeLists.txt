set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Halley)
add_public_tablegen_target(HalleyPassHeaders)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_library(HalleyPasses STATIC ${sources})
target_compile_options(HalleyPasses PRIVATE ${HALLEY_COMPILER_FLAGS})
target_precompile_headers(HalleyPasses PRIVATE
                          ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h Passes.h)
halley_unity(HalleyPasses)
add_dependencies(HalleyPasses HalleyPassHeaders)
target_link_libraries(HalleyPasses PUBLIC HalleyIT HalleyRT)
