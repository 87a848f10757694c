include(Antlr)
halley_grammar(HalleyGrammar Halley halley::frontend::grammar)

# Apart from the rest of the frontend, because ANTLR's flags rule out the
# precompiled MLIR headers.
add_library(HalleySyntax STATIC AstBuilder.cpp AstPrinter.cpp Diagnostics.cpp
            ErrorStrategy.cpp Hints.cpp Parse.cpp Source.cpp SourceFile.cpp
            SyntaxErrors.cpp)
target_compile_options(HalleySyntax PRIVATE ${HALLEY_COMPILER_FLAGS})
target_link_libraries(HalleySyntax PRIVATE HalleyGrammar HalleyMlir)
