#include "tools/CommandLine.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <limits>

namespace halley {

static constexpr int maxThreads = 4096, maxPrecision = 99;

/// COMET's flags may have one dash, and its `--opt-*` ask for what is chosen
/// automatically here. CLI11 wants the arguments last to first.
static std::vector<std::string> normalize(int argc, char **argv) {
  std::vector<std::string> arguments;
  bool readsFlags = true;
  for (std::string argument : std::span(argv + 1, argv + argc)) {
    readsFlags &= argument != "--";
    for (std::string_view prefix :
         {"-convert-", "-opt-", "-emit-", "-perm-num", "-target"})
      if (readsFlags && argument.starts_with(prefix))
        argument.insert(0, "-");
    if (!readsFlags || !argument.starts_with("--opt-"))
      arguments.push_back(argument);
  }
  std::ranges::reverse(arguments);
  return arguments;
}

static void addSetting(Request &request, const std::string &setting) {
  size_t equals = setting.find('=');
  if (equals == std::string::npos)
    throw CLI::ValidationError("expected NAME=VALUE, not '" + setting + "'");
  request.settings[setting.substr(0, equals)] = setting.substr(equals + 1);
}

/// CLI11 would read 010 as octal, and accept a number that overflows.
template <typename Number>
static void addNumber(CLI::App &app, const std::string &name, Number &number,
                      Number least, Number most, const std::string &help) {
  auto parse = [&number, name, least, most](const std::string &text) {
    const char *end = text.data() + text.size();
    std::from_chars_result read = std::from_chars(text.data(), end, number);
    if (read.ec != std::errc() || read.ptr != end || number < least ||
        number > most)
      throw CLI::ValidationError(
          name, "expected a whole number from " + std::to_string(least) +
                    " to " + std::to_string(most) + ", not '" + text + "'");
  };
  app.add_option_function<std::string>(name, parse, help)->type_name("N");
}

static void addRunOptions(CLI::App &app, Request &request) {
  using Limits = std::numeric_limits<std::int64_t>;
  runtime::RunOptions &run = request.run;
  app.add_option("PROGRAM", request.program,
                 "The .ta file, or - for standard input")
      ->required();
  app.add_option("INPUT", run.inputs, "The files for read(0), read(1), ...");
  app.add_option("--set", "Give a parameter of main a value")
      ->type_name("NAME=VALUE")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each([&](const std::string &text) { addSetting(request, text); });
  addNumber(app, "--seed", run.seed, Limits::min(), Limits::max(),
            "Fix what random() draws (default 0)");
  addNumber(app, "--precision", run.precision, 1, maxPrecision,
            "Digits of printed reals");
  addNumber(app, "--threads", run.threads, 1, maxThreads,
            "Default: OMP_NUM_THREADS, else the usable cores");
  addNumber<std::int64_t>(app, "--grain", run.grain, 1, Limits::max(),
                          "The least work worth a second thread");
  app.add_flag("--stats", run.printsStatistics,
               "Print time and bytes per statement after the run");
}

static void addCompileOptions(CLI::App &app, Request &request) {
  app.add_option("--index-width", request.indexWidth,
                 "Bits of a stored position or coordinate (default 32)")
      ->check(CLI::IsMember({"32", "64"}));
  app.add_option_function<std::string>(
      "-O",
      [&](const std::string &level) {
        if (level != "0")
          throw CLI::ValidationError(
              "-O" + level,
              "the only level is -O0; the default is fully optimised");
        request.optimize = false;
      },
      "-O0: no fusion, sharing, vectors or threads");
  app.add_option("--cpu", request.cpu,
                 "The processor to compile for, such as x86-64-v3 (default: "
                 "this one)");
}

static void addActions(CLI::App &app, Request &request) {
  CLI::App *actions = app.add_option_group("Print and stop");
  actions->require_option(0, 1);
  auto add = [&](const char *name, Action action, const char *help) {
    return actions->add_flag_callback(
        name, [&request, action] { request.action = action; }, help);
  };
  add("--explain", Action::Explain,
      "What was chosen for each statement, and why");
  add("--emit-ast", Action::EmitAst, "The syntax tree");
  add("--emit-ta", Action::EmitTA, "The ta dialect: what is computed");
  add("--emit-it", Action::EmitIT, "The index trees: in what order");
  add("--emit-loops", Action::EmitLoops, "The loops, before vectorisation");
  add("--emit-llvm", Action::EmitLLVM, "Optimised LLVM IR");
  add("--emit-asm", Action::EmitAssembly, "Assembly");
  CLI::Option *library =
      add("--emit-lib", Action::EmitLibrary,
          "A shared library with a C function for each def, and its header");
  CLI::Option *output =
      app.add_option("-o", request.output, "The library; NAME.h goes beside it")
          ->type_name("libNAME.so");
  library->needs(output);
  output->needs(library);
}

/// `stage` becomes the furthest one named.
static void addCometFlags(CLI::App &app, Action &stage) {
  const std::string group = "As in COMET, with one dash or two (--opt-* too)";
  auto add = [&](const char *name, Action action, const char *help) {
    app.add_flag_callback(
           name, [&stage, action] { stage = std::max(stage, action); }, help)
        ->group(group);
  };
  add("--convert-ta-to-it", Action::EmitIT, "Print the index trees");
  add("--convert-to-loops", Action::EmitLoops, "Print the loops");
  add("--convert-to-llvm", Action::EmitLLVMDialect,
      "Print the LLVM dialect, for mlir-runner");
  app.add_flag("--convert-tc-to-ttgt")
      ->description("Chosen automatically")
      ->group(group);
  app.add_option("--perm-num", "Chosen automatically")
      ->check(CLI::NonNegativeNumber)
      ->group(group);
  app.add_option("--target", "Only CPU")
      ->check(CLI::IsMember({"CPU"}))
      ->group(group);
}

std::variant<Request, ExitStatus> parseCommandLine(int argc, char **argv) {
  CLI::App app(
      "Compiles and runs a program of sparse and dense tensor algebra.",
      "halley");
  app.set_version_flag("--version", "halley " HALLEY_VERSION);
  Request request;
  Action cometStage = Action::Run;
  addRunOptions(app, request);
  addCompileOptions(app, request);
  addActions(app, request);
  addCometFlags(app, cometStage);
  try {
    app.parse(normalize(argc, argv));
  } catch (const CLI::Success &answer) {
    app.exit(answer);
    return Success;
  } catch (const CLI::ParseError &error) {
    std::vector<std::string> unknown = app.remaining();
    std::cerr << "halley: error: "
              << (unknown.empty() ? error.what()
                                  : "unknown flag '" + unknown.front() + "'")
              << "; see halley --help\n";
    return WrongCall;
  }
  if (request.action == Action::Run && cometStage != Action::Run) {
    request.action = cometStage;
    request.showsWarnings = false;
  }
  return request;
}

} // namespace halley
