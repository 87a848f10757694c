set(LLVM_TARGET_DEFINITIONS Interfaces.td)
mlir_tablegen(Interfaces.h.inc -gen-op-interface-decls)
mlir_tablegen(Interfaces.cpp.inc -gen-op-interface-defs)
halley_dialect_headers(TA ta TABase.td)
halley_library(HalleyTA Arithmetic.cpp Complex.cpp Dialect.cpp EffectOps.cpp ExpressionOps.cpp
               Operators.cpp TensorOps.cpp Types.cpp)
add_dependencies(HalleyTA HalleyTAHeaders)
