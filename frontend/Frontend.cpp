#include "frontend/Frontend.h"

#include "frontend/check/Check.h"
#include "frontend/emit/Emit.h"
#include "frontend/syntax/Parse.h"

using namespace mlir;

namespace halley::frontend {

Translation translate(const Source &source, const Options &options,
                      MLIRContext &context, raw_ostream &stream) {
  context.loadDialect<ta::TADialect, func::FuncDialect, scf::SCFDialect>();
  SourceFile file(source.name, source.text);
  Diagnostics diagnostics(file);
  std::optional<ast::Program> syntax = parse(file, diagnostics);
  Program program;
  if (syntax)
    program = check(*syntax, file, options.isLibrary, context, diagnostics);
  diagnostics.print(stream);
  if (diagnostics.hasErrors())
    return {};

  llvm::Expected<Settings> settings = readSettings(program, options);
  if (!settings) {
    stream << "halley: error: " << toString(settings.takeError()) << '\n';
    return {.isWrongCall = true};
  }
  return {.module = emit(program, *settings, file, options, context)};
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
