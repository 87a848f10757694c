#include "tools/ProgramFile.h"

#include "frontend/syntax/Limits.h"
#include "runtime/FileName.h"
#include "tools/driver/CompileError.h"

#include "llvm/Support/FormatVariadic.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace halley {

static CompileError cannotRead(const std::string &path, std::string cause) {
  // As TACO's command takes it.
  if (path.find('=') != std::string::npos)
    cause += "; a statement goes in a .ta file, inside 'def main() { ... }'";
  return CompileError::because("cannot read the program '" + path +
                               "': " + cause);
}

/// Stops at the limit, as a device or a pipe may never end.
static std::string readText(std::FILE *file, const std::string &path) {
  std::string text;
  std::array<char, BUFSIZ> piece;
  while (!std::feof(file)) {
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
    if (std::ferror(file))
      throw cannotRead(path, std::strerror(errno));
    if (text.size() > frontend::limits::mebibytes << 20)
      throw cannotRead(path, llvm::formatv("it is longer than {0} MiB; read "
                                           "large data from a file",
                                           frontend::limits::mebibytes));
  }
  return text;
}

frontend::Source readProgram(const std::string &path) {
  if (path == "-")
    return {"<stdin>", readText(stdin, path)};
  if (runtime::FileName::of(path).kind != runtime::FileName::Unknown)
    throw CompileError::because("'" + path +
                                    "' is data, but the program comes first: "
                                    "halley PROGRAM.ta [INPUT...]",
                                /*isWrongCall=*/true);
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(
      std::fopen(path.c_str(), "re"), std::fclose);
  if (!file)
    throw cannotRead(path, std::strerror(errno));
  return {path, readText(file.get(), path)};
}

} // namespace halley
