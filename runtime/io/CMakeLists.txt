find_package(ZLIB REQUIRED)
find_package(FastFloat REQUIRED)

target_sources(HalleyRuntimeObjects PRIVATE
  AtomicFile.cpp
  Gzip.cpp
  Names.cpp
  Pack.cpp
  Pipeline.cpp
  Print.cpp
  Show.cpp
  Text.cpp
  Unpack.cpp
  Values.cpp
  Write.cpp
  read/ArrayFile.cpp
  read/Block.cpp
  read/Body.cpp
  read/ByteSource.cpp
  read/Collisions.cpp
  read/CoordinateFile.cpp
  read/Fields.cpp
  read/Finish.cpp
  read/FrosttHeader.cpp
  read/InPlace.cpp
  read/Listing.cpp
  read/MarketHeader.cpp
  read/Numbers.cpp
  read/Progress.cpp
  read/Read.cpp
  read/Slabs.cpp
  read/TextSource.cpp
)
target_link_libraries(HalleyRuntimeObjects PUBLIC ZLIB::ZLIB)
target_link_libraries(HalleyRuntimeObjects PRIVATE FastFloat::fast_float)
