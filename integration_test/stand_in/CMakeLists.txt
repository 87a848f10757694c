# A libcuda.so.1 that interprets PTX, for tests with no GPU. It is never installed.
add_library(stand-in SHARED Api.cpp Arithmetic.cpp Launch.cpp Memory.cpp Parse.cpp)
# Each kind of instruction takes only some of the opcodes.
target_compile_options(stand-in PRIVATE -O2 -frounding-math -ffp-contract=off -Wno-switch-enum)
set_target_properties(stand-in PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in)
