halley_dialect_headers(IT it ITEnums.td)
halley_library(HalleyIT Dialect.cpp Domain.cpp ForSyntax.cpp Ops.cpp)
add_dependencies(HalleyIT HalleyITHeaders)
target_link_libraries(HalleyIT PUBLIC HalleyTA)
