halley_dialect_headers(RT rt RTEnums.td)
halley_library(HalleyRT Dialect.cpp)
add_dependencies(HalleyRT HalleyRTHeaders)
target_link_libraries(HalleyRT PUBLIC HalleyTA)
