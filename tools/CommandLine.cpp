// CLI11 sorts the arguments and lays out the help. Every value is judged here,
// so that a wrong call is described in the user's words.
#include "tools/CommandLine.h"

#include "frontend/syntax/Diagnostics.h"
#include "tools/driver/CompileError.h"

#include "llvm/Support/Path.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <limits>

namespace halley {

static CompileError wrongCall(const std::string &cause) {
  return CompileError::because(cause + "; see halley --help",
                               /*isWrongCall=*/true);
}

/// CLI11 gives meanings of its own to arguments such as `[a,b]` and `++`. It
/// sees them behind a character that no argument can hold.
static constexpr char shield = '\0';

static std::string unshield(const std::string &text) {
  return text.substr(text.starts_with(shield));
}

/// COMET's flags may have one dash, and its `--opt-*` ask for what is chosen
/// automatically here. CLI11 wants the arguments last to first.
static std::vector<std::string> normalize(std::span<char *> given) {
  std::vector<std::string> arguments;
  bool readsFlags = true;
  for (std::string argument : given) {
    readsFlags &= argument != "--";
    for (std::string_view prefix :
         {"-convert-", "-opt-", "-emit-", "-perm-num", "-target"})
      if (readsFlags && argument.starts_with(prefix))
        argument.insert(0, "-");
    if (!argument.starts_with('-'))
      argument.insert(0, 1, shield);
    if (!readsFlags || !argument.starts_with("--opt-"))
      arguments.push_back(argument);
  }
  std::ranges::reverse(arguments);
  return arguments;
}

namespace {

/// The flags under one heading of the help. One that is repeated acts again.
struct Flags {
  using TakeValue = std::function<void(const std::string &)>;

  void addValue(const std::string &name, const char *value, const char *help,
                const TakeValue &take) const {
    configure(app.add_option(name)->description(help), take)
        ->option_text(value);
  }

  /// As in LLVM's tools, `--flag=1` is `--flag`.
  void addSwitch(const std::string &name, const std::string &help,
                 const std::function<void()> &turnOn) const {
    configure(
        app.add_flag(name)->description(help), [=](const std::string &text) {
          if (text != "true" && text != "1")
            throw wrongCall(name + " takes no value, but has '" + text + "'");
          turnOn();
        });
  }

  /// CLI11 would read 010 as octal, and accept a number that overflows.
  template <typename Number>
  void addNumber(const std::string &name, const char *help, Number &number,
                 Number least,
                 Number most = std::numeric_limits<Number>::max()) const {
    addValue(name, "N", help, [=, &number](const std::string &text) {
      const char *end = text.data() + text.size();
      auto [stop, error] = std::from_chars(text.data(), end, number);
      if (error != std::errc() || stop != end || number < least ||
          number > most)
        throw wrongCall(llvm::formatv(
            "{0}: expected a whole number from {1} to {2}, not '{3}'", name,
            least, most, text));
    });
  }

  CLI::Option *configure(CLI::Option *option, const TakeValue &take) const {
    return option->group(heading)->take_all()->each(take);
  }

  CLI::App &app;
  const char *heading;
};

class Parser {
public:
  explicit Parser(bool isLaunched);

  std::variant<Request, Answer> parse(std::span<char *> arguments);

private:
  void addRunFlags(const Flags &flags);
  void addCompileFlags(const Flags &flags);
  void addPrintFlags(const Flags &flags);
  void addCometFlags(const Flags &flags);
  void addAction(const Flags &flags, const std::string &name, Action action,
                 const char *help);
  std::string explainUnknown(llvm::StringRef flag);
  void refuseUnknownFlags();
  void finish();

  CLI::App app{
      "Compiles and runs a program of sparse and dense tensor algebra.",
      "halley"};
  Request request;
  /// The flag that chose the request's action.
  std::string actionFlag;
  /// The furthest one that COMET's flags name.
  Action cometStage = Action::Run;
  int permutation = 0;
  bool isLaunched;
};

} // namespace

Parser::Parser(bool isLaunched) : isLaunched(isLaunched) {
  app.allow_extras();
  app.set_version_flag("--version", "halley " HALLEY_VERSION,
                       "Print the version and exit");
  app.add_option("PROGRAM", request.program,
                 "The .ta file, or - for standard input")
      ->option_text(" ")
      ->required();
  app.add_option("INPUT", request.run.inputs,
                 "The files for read(0), read(1), ...")
      ->option_text("...");
  addRunFlags({app, "Running"});
  addCompileFlags({app, "Compiling"});
  addPrintFlags({app, "Printing instead of running"});
  addCometFlags({app, "As in COMET, with one dash or two (--opt-* too)"});
  for (CLI::Option *option : app.get_options())
    option->transform(unshield);
}

void Parser::addRunFlags(const Flags &flags) {
  constexpr int mostDigits = 99;
  runtime::RunOptions &run = request.run;
  flags.addValue(
      "--set", "NAME=VALUE", "Give a parameter of main a value",
      [&](const std::string &text) {
        size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos)
          throw wrongCall("--set: expected NAME=VALUE, not '" + text + "'");
        request.settings[text.substr(0, equals)] = text.substr(equals + 1);
      });
  flags.addNumber<std::int64_t>("--seed", "Fix what random() draws (default 0)",
                                run.seed, INT64_MIN);
  flags.addNumber("--precision", "Digits of printed reals", run.precision, 1,
                  mostDigits);
  flags.addNumber("--threads",
                  "Default: OMP_NUM_THREADS, else the usable cores",
                  run.threads, 1, runtime::maxThreads);
  flags.addNumber<std::int64_t>(
      "--grain", "The least work worth a second thread", run.grain, 1);
  flags.addSwitch("--stats", "Print time and bytes per statement after the run",
                  [&] { run.printsStatistics = true; });
}

void Parser::addCompileFlags(const Flags &flags) {
  flags.addValue("--index-width", "32|64",
                 "Bits of a stored index (default 32)",
                 [&](const std::string &text) {
                   if (text != "32" && text != "64")
                     throw wrongCall("--index-width: expected 32 or 64, not '" +
                                     text + "'");
                   request.indexWidth = std::stoi(text);
                 });
  flags.addValue("--target", "cpu|gpu|mpi",
                 "Default: mpi under mpirun, else cpu; gpu is NVIDIA's",
                 [&](const std::string &text) {
                   std::string name = llvm::StringRef(text).lower();
                   request.usesGpu = name == "gpu";
                   request.usesRanks = name == "mpi";
                   if (!request.usesGpu && !request.usesRanks && name != "cpu")
                     throw wrongCall(
                         "--target: expected cpu, gpu or mpi, not '" + text +
                         "'");
                 });
  flags.addValue("--cpu", "NAME", "Such as x86-64-v3 (default: this processor)",
                 [&](const std::string &name) { request.cpu = name; });
  flags.addValue("-O", "0", "-O0: no fusion, sharing, vectors or threads",
                 [&](const std::string &level) {
                   if (level != "0")
                     throw wrongCall("-O: the only level is -O0; the default "
                                     "is fully optimised");
                   request.optimize = false;
                 });
  addAction(flags, "--emit-lib", Action::EmitLibrary,
            "Make a library with a C function for each def");
  flags.addValue("-o", "libNAME.so", "The library; NAME.h goes beside it",
                 [&](const std::string &path) { request.output = path; });
  flags.addSwitch("--mlir-print-ir-after-all",
                  "Print the IR after each pass, on standard error",
                  [&] { request.printsEachPass = true; });
  flags.addSwitch("--mlir-timing", "Print each pass's time, on standard error",
                  [&] { request.printsTiming = true; });
}

void Parser::addPrintFlags(const Flags &flags) {
  addAction(flags, "--explain", Action::Explain,
            "What was chosen for each statement, and why");
  addAction(flags, "--emit-ast", Action::EmitAst, "The syntax tree");
  addAction(flags, "--emit-ta", Action::EmitTA,
            "The ta dialect: what is computed");
  addAction(flags, "--emit-it", Action::EmitIT,
            "The index trees: in what order");
  addAction(flags, "--emit-loops", Action::EmitLoops,
            "The loops, before vectorisation");
  addAction(flags, "--emit-llvm", Action::EmitLLVM, "Optimised LLVM IR");
  addAction(flags, "--emit-asm", Action::EmitAssembly,
            "Assembly, or PTX for a GPU");
}

void Parser::addAction(const Flags &flags, const std::string &name,
                       Action action, const char *help) {
  flags.addSwitch(name, help, [this, name, action] {
    if (!actionFlag.empty() && actionFlag != name)
      throw wrongCall(actionFlag + " and " + name +
                      " cannot be given together; choose one");
    actionFlag = name;
    request.action = action;
  });
}

void Parser::addCometFlags(const Flags &flags) {
  auto addStage = [&](const char *name, Action stage, const char *help) {
    flags.addSwitch(name, help, [this, stage] {
      cometStage = std::max(cometStage, stage);
    });
  };
  addStage("--convert-ta-to-it", Action::EmitIT, "Print the index trees");
  addStage("--convert-to-loops", Action::EmitLoops, "Print the loops");
  addStage("--convert-to-llvm", Action::EmitLLVMDialect,
           "Print the LLVM dialect, for mlir-runner");
  flags.addSwitch("--convert-tc-to-ttgt", "Chosen automatically", [] {});
  flags.addNumber("--perm-num", "Chosen automatically", permutation, 0);
}

std::string Parser::explainUnknown(llvm::StringRef flag) {
  llvm::SmallVector<llvm::StringRef> names;
  for (const CLI::Option *option : app.get_options())
    llvm::append_range(names, option->get_lnames());
  std::string cause = llvm::formatv("unknown flag '{0}'", flag);
  llvm::StringRef name = flag.ltrim('-').split('=').first;
  if (name.starts_with("emit-") || name.starts_with("convert-"))
    return cause;
  if (llvm::StringRef meant = frontend::closestTo(name, names); !meant.empty())
    return llvm::formatv("{0} (did you mean --{1}?)", cause, meant);
  if (flag.starts_with("--"))
    return llvm::formatv("{0} (a parameter of main takes --set {1}=VALUE)",
                         cause, name);
  return cause;
}

void Parser::refuseUnknownFlags() {
  for (const std::string &extra : app.remaining())
    if (extra != "--")
      throw wrongCall(explainUnknown(extra));
}

void Parser::finish() {
  bool makesLibrary = request.action == Action::EmitLibrary;
  // The linker would overwrite a program or an input just as well.
  if (makesLibrary &&
      !llvm::sys::path::filename(request.output).contains(".so"))
    throw wrongCall("--emit-lib needs the library's path: -o libNAME.so");
  if (!makesLibrary && app.count("-o") > 0)
    throw wrongCall("-o names the library of --emit-lib; all else is printed, "
                    "so redirect it with '>'");
  if (request.action == Action::Run && cometStage != Action::Run) {
    request.action = cometStage;
    request.showsWarnings = false;
  }
  if (request.usesGpu && request.action == Action::EmitLLVMDialect)
    throw wrongCall("--convert-to-llvm is for mlir-runner, which cannot run a "
                    "GPU's kernels; use --emit-asm or --emit-lib");
  bool runsElsewhere =
      makesLibrary || request.action == Action::EmitLLVMDialect;
  if (request.usesRanks && runsElsewhere)
    throw wrongCall("--target mpi: only halley itself can run code for ranks");
  if (isLaunched && request.usesGpu)
    throw wrongCall("--target gpu: ranks exchange only the host's memory; run "
                    "one process, or set HALLEY_MPI=none for separate runs");
  request.usesRanks |= isLaunched && !runsElsewhere;
}

std::variant<Request, Answer> Parser::parse(std::span<char *> arguments) {
  try {
    app.parse(normalize(arguments));
  } catch (const CLI::CallForHelp &) {
    return Answer{app.help()};
  } catch (const CLI::CallForVersion &version) {
    return Answer{version.what() + std::string("\n")};
  } catch (const CLI::ArgumentMismatch &) {
    // A flag takes whatever follows it, so only the last can lack a value.
    throw wrongCall(arguments.back() + std::string(" needs a value"));
  } catch (const CLI::RequiredError &) {
    refuseUnknownFlags();
    throw wrongCall("name a program to run, as in 'halley prog.ta input.mtx'");
  } catch (const CLI::ParseError &error) {
    throw wrongCall(error.what());
  }
  refuseUnknownFlags();
  finish();
  return request;
}

std::variant<Request, Answer> parseCommandLine(std::span<char *> arguments,
                                               bool isLaunched) {
  return Parser(isLaunched).parse(arguments);
}

} // namespace halley
