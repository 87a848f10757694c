# Finds ANTLR, and generates parsers with it at build time.

find_program(ANTLR4_TOOL antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)

# The runtime's headers take u8"" for a string of char, as before C++20.
set(antlr4_flags -fno-char8_t)

# Version numbers do not say whether the tool's code fits the runtime: that of
# 4.7 fits 4.9, but that of 4.9 does not fit 4.10. So a small parser is built.
function(halley_check_antlr)
  set(parts ${ANTLR4_TOOL} ${ANTLR4_INCLUDE_DIR} ${ANTLR4_LIBRARY})
  if("${ANTLR4_CHECKED}" STREQUAL "${parts}")
    return()
  endif()
  set(folder ${CMAKE_BINARY_DIR}/CMakeFiles/antlr-check)
  file(WRITE ${folder}/Trial.g4 "grammar Trial; start: 'a';")
  file(WRITE ${folder}/Main.cpp
       "#include \"TrialLexer.cpp\"\n#include \"TrialParser.cpp\"\nint main() {}\n")
  execute_process(COMMAND ${ANTLR4_TOOL} -Dlanguage=Cpp -no-listener Trial.g4
                  WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
  try_compile(ANTLR4_FITS ${folder}/build ${folder}/Main.cpp
    CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${ANTLR4_INCLUDE_DIR}
    COMPILE_DEFINITIONS ${antlr4_flags} LINK_LIBRARIES ${ANTLR4_LIBRARY} -pthread
    OUTPUT_VARIABLE log)
  if(NOT ANTLR4_FITS)
    file(WRITE ${folder}/log.txt "${log}")
    message(FATAL_ERROR "ANTLR's tool and runtime do not fit each other. Name a pair "
      "of one version with these variables:\n"
      "  ANTLR4_TOOL=${ANTLR4_TOOL}\n  ANTLR4_INCLUDE_DIR=${ANTLR4_INCLUDE_DIR}\n"
      "  ANTLR4_LIBRARY=${ANTLR4_LIBRARY}\nThe compiler's errors are in ${folder}/log.txt")
  endif()
  set(ANTLR4_CHECKED "${parts}" CACHE INTERNAL "")
endfunction()
halley_check_antlr()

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
  target_compile_options(${target} PUBLIC ${antlr4_flags} PRIVATE -O2 -w)
  target_link_libraries(${target} PUBLIC ${ANTLR4_LIBRARY})
endfunction()
