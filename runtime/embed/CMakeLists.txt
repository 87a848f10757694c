# What `halley --emit-lib` links into each library. It looks for the archive in
# ../lib/halley, seen from its own folder.
add_library(halley_embed STATIC Embed.cpp Layout.cpp)
target_compile_options(halley_embed PRIVATE -O2)
target_link_libraries(halley_embed PRIVATE HalleyRuntimeObjects)
set_target_properties(halley_embed PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/halley)
