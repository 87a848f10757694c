// A libFuzzer target for the frontend. Any text must give either an error or a
// module that verifies.

#include "frontend/Frontend.h"

#include "mlir/IR/Verifier.h"

using namespace halley::frontend;

static void require(bool holds, const char *failure) {
  if (!holds)
    llvm::report_fatal_error(failure);
}

static void translateAndVerify(const Source &source, const Options &options,
                               mlir::MLIRContext &context) {
  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  Translation translation = translate(source, options, context, stream);
  if (translation.module)
    require(succeeded(verify(*translation.module)), "the module is invalid");
  else
    require(diagnostics.find("error: ") != std::string::npos,
            "the program was refused without an error");
}

/// A context keeps each name and type that it has seen, but is slow to make.
static mlir::MLIRContext &recentContext() {
  constexpr unsigned usesOfOne = 1000;
  static std::optional<mlir::MLIRContext> context;
  static unsigned uses = 0;
  if (uses++ % usesOfOne == 0)
    context.emplace(mlir::MLIRContext::Threading::DISABLED);
  return *context;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data,
                                      std::size_t size) {
  Source source("input.ta", {reinterpret_cast<const char *>(data), size});
  // The length picks the options, so that an input is a plain program.
  if (size % 8 == 0)
    printSyntaxTree(source, llvm::nulls(), llvm::nulls());
  bool isOdd = size % 2 == 1;
  translateAndVerify(
      source, {.isLibrary = isOdd, .marksStatements = isOdd, .polls = isOdd},
      recentContext());
  return 0;
}
