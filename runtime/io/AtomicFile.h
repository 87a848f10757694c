// A file that appears whole or not at all.
#pragma once

#include "runtime/io/Descriptor.h"

#include <filesystem>
#include <string_view>

namespace halley::runtime {

/// Writes to a temporary in the target's folder, which `commit` renames. Where
/// the file system allows, the temporary has no name until then, so that not
/// even a killed process leaves it behind. Failures are thrown as FileErrors.
class AtomicFile {
public:
  explicit AtomicFile(const std::filesystem::path &path);
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

private:
  void openTemporary();
  template <class Create> bool nameTemporary(Create create);

  std::filesystem::path target;
  /// Empty while there is nothing to remove on failure.
  std::filesystem::path temporary;
  Descriptor file;
  /// A pipe or a device cannot be replaced, so it is written as it is.
  bool isStream = false;
};

} // namespace halley::runtime
