// Zip archives in memory, by libzip, which is loaded when it is first needed.
// Failures are thrown as FileErrors.
#pragma once

#include "runtime/context/Context.h"
#include "runtime/io/AtomicFile.h"

namespace halley::runtime {

/// Bytes, and the memory that holds them.
struct Bytes {
  Buffer buffer;
  std::string_view view;
};

/// The members whose names end in .npy, by the rest of their names. They are
/// inflated side by side.
std::map<std::string, Bytes> unzipArrays(Context &context,
                                         std::string_view archive);

struct ZipMember {
  std::string name, head;
  std::string_view rest;
};

/// They are not compressed.
void zipInto(AtomicFile &file, std::span<const ZipMember> members);

} // namespace halley::runtime
