add_subdirectory(syntax)

set(check
    Assignments.cpp BuiltIns.cpp Calls.cpp Check.cpp Checker.cpp Computations.cpp
    Declarations.cpp Expressions.cpp Formats.cpp FormulaBuilder.cpp Numbers.cpp
    Operators.cpp Output.cpp Reductions.cpp Scope.cpp Sizes.cpp Sources.cpp
    Statements.cpp)
set(emit
    ControlFlow.cpp Emitter.cpp Entries.cpp Functions.cpp Output.cpp Scalars.cpp
    Settings.cpp Sizes.cpp Tensors.cpp)

# The files of a stage are small beside the headers that they share, so they
# compile several times faster as one unit.
foreach(stage check emit)
  list(TRANSFORM ${stage} PREPEND ${stage}/)
  set_source_files_properties(${${stage}} PROPERTIES UNITY_GROUP ${stage})
endforeach()
halley_library(HalleyFrontend Frontend.cpp ${check} ${emit})
set_target_properties(HalleyFrontend PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
add_dependencies(HalleyFrontend HalleyTAHeaders)
target_link_libraries(HalleyFrontend PUBLIC HalleyTA PRIVATE HalleySyntax)
