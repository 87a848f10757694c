// Zip archives, by libzip, which is loaded when it is first needed.
// Failures are thrown as FileErrors.
#pragma once

#include "runtime/io/AtomicFile.h"
#include "runtime/io/numpy/Npy.h"

namespace halley::runtime {

/// An archive of `length` bytes: at `path`, or if that is null, at `bytes`.
struct ZipPlace {
  const char *path = nullptr, *bytes = nullptr;
  int64_t length = 0;
};

/// The members whose names end in .npy, by the rest of their names. They are
/// inflated side by side.
std::map<std::string, Npy> unzipArrays(Context &context, ZipPlace place);

struct ZipMember {
  std::string name, head;
  std::string_view rest;
};

/// They are not compressed.
void zipInto(AtomicFile &file, std::span<const ZipMember> members);

} // namespace halley::runtime
