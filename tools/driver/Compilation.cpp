#include "tools/driver/Compilation.h"

#include "passes/Passes.h"
#include "passes/llvm/Codes.h"
#include "passes/support/Explain.h"
#include "passes/support/Target.h"
#include "runtime/context/Report.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace halley {

static CompileError internalError(const std::string &cause) {
  return CompileError::because("a fault in the compiler, not in the program; "
                               "please report it, and try -O0 meanwhile: " +
                               cause);
}

template <typename T> static T orThrow(llvm::Expected<T> result) {
  if (!result)
    throw internalError(toString(result.takeError()));
  return std::move(*result);
}

static Target targetFor(const CodeOptions &options) {
  llvm::Expected<Target> target = Target::create(options.cpu, options.optimize);
  if (!target)
    throw CompileError::because(toString(target.takeError()),
                                /*isWrongCall=*/true);
  return *target;
}

Compilation::Compilation(const frontend::Source &source,
                         const frontend::Options &language,
                         const CodeOptions &options)
    : sourceName(source.name), sourceText(source.text), options(options),
      target(targetFor(options)) {
  llvm::raw_string_ostream stream(diagnostics);
  frontend::Translation translation =
      frontend::translate(source, language, *context, stream);
  if (!translation.module)
    throw CompileError(diagnostics, translation.isWrongCall);
  module = std::move(translation.module);

  // From here on the IR holds all that the passes need to know.
  TargetDescription::vectorBytesOf(*module).setAttr(
      *module, Builder(*module).getI64IntegerAttr(target.vectorBytes()));
  if (options.usesGpu)
    putOnGpu(*module);
  if (options.usesRanks)
    (*module)->setAttr(ta::TADialect::RanksAttrHelper::getNameStr(),
                       UnitAttr::get(context.get()));
  if (options.indexWidth == CodeOptions().indexWidth)
    return;
  AttrTypeReplacer widener;
  widener.addReplacement([&](ta::TensorType type) {
    return type.withIndexWidth(options.indexWidth);
  });
  widener.recursivelyReplaceElementsIn(*module, /*replaceAttrs=*/true,
                                       /*replaceLocs=*/false,
                                       /*replaceTypes=*/true);
}

//===-- Signatures --------------------------------------------------------===//

runtime::TensorType hostTypeOf(Type type) {
  if (auto tensor = dyn_cast<ta::TensorType>(type))
    return runtimeTypeOf(tensor);
  return {.element = runtimeElementOf(type)};
}

static Signature::Default defaultFrom(func::FuncOp getter) {
  Attribute constant;
  if (!matchPattern(getter.front().getTerminator()->getOperand(0),
                    m_Constant(&constant)))
    return getter.getName().str();
  if (auto real = dyn_cast<FloatAttr>(constant))
    return real.getValueAsDouble();
  return cast<IntegerAttr>(constant).getInt();
}

static Signature signatureOf(func::FuncOp op, const SymbolTable &functions) {
  auto describe = [&](Type type, DictionaryAttr attributes) {
    auto getter = attributes.getAs<StringAttr>("ta.default");
    return Signature::Variable{
        attributes.getAs<StringAttr>("ta.name").str(), hostTypeOf(type),
        getter ? defaultFrom(functions.lookup<func::FuncOp>(getter))
               : Signature::Default()};
  };
  Signature signature{.name = op.getName().str()};
  for (auto [number, type] : llvm::enumerate(op.getArgumentTypes()))
    signature.parameters.push_back(describe(type, op.getArgAttrDict(number)));
  for (auto [number, type] : llvm::enumerate(op.getResultTypes()))
    signature.results.push_back(describe(type, op.getResultAttrDict(number)));
  return signature;
}

std::vector<Signature> Compilation::signatures() const {
  SymbolTable functions(module.get());
  std::vector<Signature> found;
  for (func::FuncOp op : module.get().getOps<func::FuncOp>())
    if (!op->hasAttr("ta.is_default"))
      found.push_back(signatureOf(op, functions));
  return found;
}

void Compilation::keepOnly(ArrayRef<std::string> names) {
  for (func::FuncOp op : module->getOps<func::FuncOp>())
    if (!llvm::is_contained(names, op.getName()))
      op.setPrivate();
}

//===-- Code --------------------------------------------------------------===//

ModuleOp Compilation::runPasses(function_ref<void(PassManager &)> addPasses) {
  std::string problems, refusal;
  ScopedDiagnosticHandler handler(context.get(), [&](Diagnostic &problem) {
    problems += problem.str();
    if (isRefusal(problem) && refusal.empty())
      refusal = runtime::formatReport(
          {.sourceName = sourceName, .sourceText = sourceText},
          siteOf(problem.getLocation()), "error", problem.str());
  });
  PassManager pm(context.get());
  pm.enableVerifier(std::getenv("HALLEY_VERIFY") != nullptr);
  if (options.printsEachPass)
    pm.enableIRPrinting(
        nullptr, [](Pass *, Operation *) { return true; },
        /*printModuleScope=*/false, /*printAfterOnlyOnChange=*/false);
  if (options.printsTiming)
    pm.enableTiming();
  addPasses(pm);
  if (failed(pm.run(*module)))
    throw refusal.empty() ? internalError(problems) : CompileError(refusal);
  return *module;
}

ModuleOp Compilation::lowerTo(Stage stage) {
  return runPasses([&](PassManager &pm) {
    addStages(pm, Stage::TA, stage,
              {.optimize = options.optimize, .hasVectorMath = true});
  });
}

ModuleOp Compilation::lowerForRunner(const runtime::RunOptions &run) {
  return runPasses([&](PassManager &pm) {
    addStages(pm, Stage::TA, Stage::LLVM, {.optimize = options.optimize});
    pm.addPass(createAddRunnerMain({std::string(run.sourceName),
                                    std::string(run.sourceText), run.seed,
                                    run.precision}));
  });
}

std::string Compilation::explain() {
  Explanation explanation(*context);
  lowerTo(Stage::Vectors);
  std::string text;
  llvm::raw_string_ostream stream(text);
  explanation.print(sourceText, stream);
  return text;
}

std::string Compilation::emit(Target::Output output) {
  return orThrow(target.compile(lowerTo(Stage::LLVM), output));
}

std::string Compilation::emitToRun() {
  if (std::optional<std::string> feature = target.missingFeature())
    throw CompileError::because(
        "code for '" + options.cpu +
            "' cannot run on this processor, which lacks " + *feature,
        /*isWrongCall=*/true);
  return emit(Target::Output::Object);
}

LoadedFunction Compilation::load(StringRef name) {
  return loadFunction(emitToRun(), name);
}

LoadedFunction loadFunction(StringRef object, StringRef name) {
  Jit code = orThrow(Jit::load(object));
  return {code, orThrow(code.find(name))};
}

} // namespace halley
