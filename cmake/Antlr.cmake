# Finds ANTLR, and generates parsers with it at build time.

find_program(ANTLR4_TOOL antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)

# halley_grammar(TARGET GRAMMAR NAMESPACE): a library of GRAMMAR.g4's lexer and
# parser.
function(halley_grammar target grammar namespace)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${grammar})
  set(generated ${stem}Lexer.cpp ${stem}Lexer.h ${stem}Parser.cpp ${stem}Parser.h)
  add_custom_command(
    OUTPUT ${generated}
    COMMAND ${ANTLR4_TOOL} -Dlanguage=Cpp -no-listener -Werror
            -package ${namespace} -o ${CMAKE_CURRENT_BINARY_DIR} ${grammar}.g4
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${grammar}.g4
    COMMENT "Generating the parser of ${grammar}.g4")
  add_library(${target} STATIC ${generated})
  target_include_directories(${target} SYSTEM PUBLIC ${ANTLR4_INCLUDE_DIR})
  # The runtime's headers take u8"" for a string of char, as before C++20.
  target_compile_options(${target} PUBLIC -fno-char8_t PRIVATE -O2 -w)
  target_link_libraries(${target} PUBLIC ${ANTLR4_LIBRARY})
endfunction()
