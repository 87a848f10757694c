halley_dialect_headers(TA ta TABase.td)
halley_library(HalleyTA Arithmetic.cpp Dialect.cpp EffectOps.cpp ExpressionOps.cpp Operators.cpp
               TensorOps.cpp Types.cpp)
add_dependencies(HalleyTA HalleyTAHeaders)
