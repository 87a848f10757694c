// What the user asked `halley` to do.
#pragma once

#include "runtime/Host.h"

#include <map>
#include <variant>

namespace halley {

enum ExitStatus : std::uint8_t { Success, Failure, WrongCall };

enum class Action : std::uint8_t {
  Run,
  EmitAst,
  EmitTA,
  EmitIT,
  EmitLoops,
  EmitLLVMDialect,
  EmitLLVM,
  EmitAssembly,
  EmitLibrary,
  Explain
};

struct Request {
  std::string program;
  Action action = Action::Run;
  /// The path of the library.
  std::string output;
  /// COMET's flags promise nothing but the IR, on either stream.
  bool showsWarnings = true;
  std::map<std::string, std::string> settings;
  bool optimize = true;
  unsigned indexWidth = 32;
  std::string cpu = "native";
  bool usesGpu = false, usesRanks = false;
  bool printsEachPass = false, printsTiming = false;
  runtime::RunOptions run;
};

/// What --help or --version prints.
struct Answer {
  std::string text;
};

/// Takes what follows the command's name. A wrong call throws a CompileError.
/// Under an MPI launcher, the target is ranks.
std::variant<Request, Answer> parseCommandLine(std::span<char *> arguments,
                                               bool isLaunched);

} // namespace halley
