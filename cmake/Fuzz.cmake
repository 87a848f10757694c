# The libFuzzer targets of a sanitized build, which scripts/fuzz runs.

foreach(library HalleyGrammar HalleySyntax HalleyRuntimeObjects)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
# The same, in words that let these keep the precompiled header that they share.
foreach(library HalleyFrontend HalleyTA)
  target_compile_options(${library} PRIVATE
    -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
endforeach()

# halley_fuzzer(NAME LIBRARY SOURCE...)
function(halley_fuzzer name library)
  add_executable(fuzz-${name} ${ARGN})
  target_compile_options(fuzz-${name} PRIVATE ${HALLEY_COMPILER_FLAGS})
  target_link_libraries(fuzz-${name} PRIVATE ${library})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endfunction()

halley_fuzzer(frontend HalleyFrontend frontend/fuzz/FuzzFrontend.cpp frontend/fuzz/Mutate.cpp)
halley_fuzzer(mtx HalleyRuntime runtime/io/fuzz/FuzzMarket.cpp runtime/io/fuzz/Trials.cpp)
halley_fuzzer(tns HalleyRuntime runtime/io/fuzz/FuzzFrostt.cpp runtime/io/fuzz/Trials.cpp)
