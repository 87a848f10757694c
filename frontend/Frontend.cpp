#include "frontend/Frontend.h"

#include "frontend/Analyze.h"
#include "frontend/emit/Emit.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SmallSet.h"

using namespace mlir;

namespace halley::frontend {

/// Such an input is usually a mistyped flag or setting.
static void warnOfUnreadInputs(ModuleOp module, ArrayRef<std::string> inputs,
                               raw_ostream &stream) {
  llvm::SmallSet<uint64_t, 4> read;
  module.walk([&](ta::ReadOp op) {
    APInt input;
    if (!op.getPath() && matchPattern(op.getInput(), m_ConstantInt(&input)))
      read.insert(std::max<int64_t>(input.getSExtValue(), 0));
  });
  module.walk([&](ta::WriteOp op) {
    if (!op.getPath())
      read.insert(op.getInput());
  });
  for (auto [number, input] : llvm::enumerate(inputs))
    if (!read.contains(number))
      stream << llvm::formatv(
          "halley: warning: '{0}' is ignored, as the program has no "
          "read({1}){2}\n",
          input, number,
          StringRef(input).contains('=') ? "; write --set before it" : "");
}

Translation translate(const Source &source, const Options &options,
                      MLIRContext &context, raw_ostream &stream) {
  context.loadDialect<ta::TADialect, func::FuncDialect, scf::SCFDialect>();
  SourceFile file(source);
  std::optional<Program> program =
      analyze(file, options.isLibrary, context, stream);
  if (!program)
    return {};

  llvm::Expected<Settings> settings = readSettings(*program, options);
  if (!settings) {
    stream << "halley: error: " << toString(settings.takeError()) << '\n';
    return {.isWrongCall = true};
  }
  OwningOpRef<ModuleOp> module =
      emit(*program, *settings, file, options, context);
  warnOfUnreadInputs(*module, options.inputs, stream);
  return {.module = std::move(module)};
}

bool printSyntaxTree(const Source &source, raw_ostream &output,
                     raw_ostream &stream) {
  SourceFile file(source);
  Diagnostics diagnostics(file);
  std::optional<ast::Program> syntax = parse(file, diagnostics);
  diagnostics.print(stream);
  if (syntax)
    ast::print(*syntax, file, output);
  return syntax.has_value();
}

} // namespace halley::frontend
