#include "frontend/Frontend.h"

#include "frontend/Analyze.h"
#include "frontend/emit/Emit.h"

using namespace mlir;

namespace halley::frontend {

Translation translate(const Source &source, const Options &options,
                      MLIRContext &context, raw_ostream &stream) {
  context.loadDialect<ta::TADialect, func::FuncDialect, scf::SCFDialect>();
  SourceFile file(source.name, source.text);
  std::optional<Program> program =
      analyze(file, options.isLibrary, context, stream);
  if (!program)
    return {};

  llvm::Expected<Settings> settings = readSettings(*program, options);
  if (!settings) {
    stream << "halley: error: " << toString(settings.takeError()) << '\n';
    return {.isWrongCall = true};
  }
  return {.module = emit(*program, *settings, file, options, context)};
}

bool printSyntaxTree(const Source &source, raw_ostream &output,
                     raw_ostream &stream) {
  SourceFile file(source.name, source.text);
  Diagnostics diagnostics(file);
  std::optional<ast::Program> syntax = parse(file, diagnostics);
  diagnostics.print(stream);
  if (syntax)
    ast::print(*syntax, file, output);
  return syntax.has_value();
}

} // namespace halley::frontend
