add_subdirectory(syntax)

set(check
    Assignments.cpp BuiltIns.cpp Calls.cpp Check.cpp Checker.cpp Complex.cpp Computations.cpp
    Declarations.cpp Expressions.cpp FalseIndices.cpp Formats.cpp FormulaBuilder.cpp
    Gradients.cpp Numbers.cpp Operators.cpp Output.cpp Reductions.cpp Scope.cpp Sizes.cpp
    Sources.cpp Statements.cpp Subscripts.cpp Updates.cpp)
set(emit
    Along.cpp ControlFlow.cpp Emitter.cpp Entries.cpp Functions.cpp Output.cpp Reads.cpp
    Scalars.cpp Settings.cpp Sizes.cpp Statements.cpp Subscripts.cpp Tensors.cpp
    Updates.cpp)
list(TRANSFORM check PREPEND check/)
list(TRANSFORM emit PREPEND emit/)

halley_library(HalleyFrontend Frontend.cpp Infer.cpp ${check} ${emit})
add_dependencies(HalleyFrontend HalleyTAHeaders)
target_link_libraries(HalleyFrontend PUBLIC HalleyTA PRIVATE HalleySyntax)
