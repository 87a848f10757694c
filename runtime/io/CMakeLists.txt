find_package(ZLIB REQUIRED)
find_package(FastFloat REQUIRED)

target_sources(HalleyRuntimeObjects PRIVATE
  ArrayFile.cpp
  AtomicFile.cpp
  Block.cpp
  Body.cpp
  ByteSource.cpp
  Collisions.cpp
  CoordinateFile.cpp
  Fields.cpp
  Finish.cpp
  FrosttHeader.cpp
  Gzip.cpp
  InPlace.cpp
  Listing.cpp
  MarketHeader.cpp
  Names.cpp
  Numbers.cpp
  Pack.cpp
  Pipeline.cpp
  Print.cpp
  Progress.cpp
  Read.cpp
  Show.cpp
  Slabs.cpp
  TextSource.cpp
  Unpack.cpp
  Values.cpp
  Write.cpp
)
target_link_libraries(HalleyRuntimeObjects PUBLIC ZLIB::ZLIB)
target_link_libraries(HalleyRuntimeObjects PRIVATE FastFloat::fast_float)

option(HALLEY_FUZZ "Build libFuzzer targets; instruments the runtime" OFF)
if(HALLEY_FUZZ)
  target_compile_options(HalleyRuntimeObjects PUBLIC -g
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  target_link_options(HalleyRuntimeObjects PUBLIC -fsanitize=address,undefined)
  add_executable(halley-fuzz-read fuzz/FuzzRead.cpp)
  target_link_libraries(halley-fuzz-read PRIVATE HalleyRuntimeObjects)
  target_link_options(halley-fuzz-read PRIVATE -fsanitize=fuzzer)
endif()
