#include "tools/library/Library.h"

#include "runtime/io/AtomicFile.h"
#include "runtime/io/FileError.h"
#include "tools/driver/CompileError.h"
#include "tools/library/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace halley {

static void writeFile(const std::string &path, StringRef contents) try {
  runtime::AtomicFile file(path);
  file.write(contents);
  file.commit();
} catch (const runtime::FileError &error) {
  throw CompileError::because("cannot write '" + path + "': " + error.cause);
}

namespace {
class ScratchFolder {
public:
  ScratchFolder() {
    if (std::error_code error = sys::fs::createUniqueDirectory("halley", path))
      throw CompileError::because("cannot make a temporary folder: " +
                                  error.message());
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() { std::ignore = sys::fs::remove_directories(path); }

  /// Returns the new file's path.
  std::string add(StringRef name, StringRef contents) const {
    std::string file = (path + "/" + name).str();
    writeFile(file, contents);
    return file;
  }

private:
  SmallString<0> path;
};
} // namespace

/// The build tree, an installation and a wheel all have this layout.
static std::string findRuntime() {
  SmallString<0> path(sys::fs::getMainExecutable("halley", nullptr));
  sys::path::append(path, "../../lib/halley/libhalley_embed.a");
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  if (!sys::fs::exists(path))
    throw CompileError::because("--emit-lib needs the runtime '" +
                                std::string(path) +
                                "', which is missing; install Halley again");
  return std::string(path);
}

/// As in make, $CC may have flags after the program's name.
static void runCCompiler(ArrayRef<std::string> arguments,
                         const std::string &output) {
  std::string variable = sys::Process::GetEnv("CC").value_or("");
  SmallVector<StringRef> command;
  SplitString(variable, command);
  if (command.empty())
    command.push_back("cc");
  std::string name = command.front().str();
  ErrorOr<std::string> program = sys::findProgramByName(name);
  if (!program || !sys::fs::can_execute(*program))
    throw CompileError::because(
        "--emit-lib links with a C compiler, but '" + name +
        "' was not found; install one (on Debian, gcc), or name one in CC");
  append_range(command, arguments);
  if (sys::ExecuteAndWait(*program, command) != 0)
    throw CompileError::because("'" + name + "' could not link '" + output +
                                "'");
}

static void link(const Library &library, const Interface &interface,
                 const std::string &path) {
  ScratchFolder scratch;
  // The libraries are named by their run-time files, which are there wherever
  // halley itself runs, so that no development package is needed.
  runCCompiler(
      {"-shared", "-fPIC", "-O1", "-pthread", "-o", path,
       scratch.add("glue.c", glueOf(interface, library)),
       scratch.add("code.o", library.object), findRuntime(),
       "-l:libstdc++.so.6", "-l:libz.so.1", "-lm", "-ldl",
       "-Wl,--gc-sections,--no-undefined", "-Xlinker",
       "--version-script=" + scratch.add("exports.map", exportsOf(interface)),
       "-Xlinker", "-soname=" + sys::path::filename(path).str()},
      path);
}

static StringRef nameOfLibrary(StringRef path) {
  StringRef name = sys::path::filename(path);
  name = name.take_front(name.rfind(".so"));
  if (name != "lib")
    name.consume_front("lib");
  return name;
}

void writeLibrary(const Library &library, const std::string &path) {
  StringRef name = nameOfLibrary(path);
  Interface interface = designInterface(name, library.functions);
  link(library, interface, path);
  SmallString<0> header = sys::path::parent_path(path);
  sys::path::append(header, name + ".h");
  writeFile(std::string(header), headerOf(interface));
}

} // namespace halley
