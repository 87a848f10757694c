// Definitions and calls.

#include "frontend/emit/Emitter.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace halley::frontend {

static Type typeOf(Emitter &emitter, const Argument &result) {
  return result.tensor ? result.tensor->type
                       : emitter.typeOf(result.scalar->root->type);
}

static SmallVector<Type> resultTypes(Emitter &emitter,
                                     const Function &function) {
  return llvm::map_to_vector(function.results, [&](const Argument &result) {
    return typeOf(emitter, result);
  });
}

/// Arguments are converted and checked here, where an error can name the call,
/// and defaults are evaluated here too. For that the parameters stand for the
/// arguments while the call is emitted.
ValueRange emitCall(Emitter &emitter, const Call &call) {
  ArrayRef<Parameter> parameters = call.callee->parameters;
  SmallVector<Value> arguments(parameters.size());
  // Scalars come first, since they may call the same function.
  for (auto [given, parameter, value] :
       llvm::zip(call.arguments, parameters, arguments))
    if (given.scalar)
      value = emitScalar(emitter, *given.scalar, parameter.variable->type);
  for (auto [number, parameter, value] :
       llvm::enumerate(parameters, arguments)) {
    const Variable *variable = parameter.variable;
    if (number >= call.arguments.size())
      value = emitScalar(emitter, *parameter.defaultValue, variable->type);
    else if (const Argument &given = call.arguments[number]; given.tensor)
      value = emitConversion(emitter, given.place, *given.tensor, *variable);
    emitter.values[variable] = value;
  }
  for (const Parameter &parameter : parameters)
    for (const Label *label : parameter.variable->labels)
      emitter.sizes.erase(label);
  ++emitter.possibleWrites;
  return func::CallOp::create(emitter.builder, emitter.locate(call.place),
                              call.callee->name,
                              resultTypes(emitter, *call.callee), arguments)
      .getResults();
}

static void receiveAll(Emitter &emitter, Span call,
                       ArrayRef<const Variable *> variables,
                       ValueRange values) {
  for (auto [variable, value] : llvm::zip(variables, values)) {
    if (variable->isTensor())
      receive(emitter, call, *variable, value, {"returned", {"this call"}});
    else
      emitter.values[variable] = value;
  }
}

void emit(Emitter &emitter, const Invoke &invoke) {
  receiveAll(emitter, invoke.call->place, invoke.results,
             emitCall(emitter, *invoke.call));
}

void emit(Emitter &emitter, const Differentiate &grad) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(grad.name);
  auto inputs = llvm::map_to_vector(grad.inputs, [&](const Variable *each) {
    return emitter.values.at(each);
  });
  auto op = ta::GradOp::create(builder, loc, grad.results[0]->type,
                               ValueRange(inputs).getTypes(), inputs);
  mlir::Block *body = builder.createBlock(&op.getBodyRegion());
  for (const Variable *input : grad.inputs)
    emitter.values[input] = body->addArgument(input->type, loc);
  ta::ObjectiveOp::create(builder, loc, emitCall(emitter, *grad.call).front());
  builder.setInsertionPointAfter(op);
  for (auto [input, value] : llvm::zip(grad.inputs, inputs))
    emitter.values[input] = value;
  receiveAll(emitter, grad.name, grad.results, op.getResults());
}

static SmallVector<Value> emitResults(Emitter &emitter,
                                      const Function &function) {
  return llvm::map_to_vector(function.results, [&](const Argument &result) {
    return result.tensor ? emitter.values.at(result.tensor)
                         : emitScalar(emitter, *result.scalar);
  });
}

static void emitMain(Emitter &emitter, const Function &main,
                     const Settings &settings) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(main.name);
  auto op = func::FuncOp::create(builder, loc, main.name,
                                 builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(op.addEntryBlock());
  for (auto [variable, defaultValue] : main.parameters) {
    TypedAttr setting = settings.lookup(variable);
    Value value = setting ? ta::emitConstant(builder, loc, setting)
                          : emitScalar(emitter, *defaultValue, variable->type);
    emitter.values[variable] = value;
  }
  emitBlock(emitter, main.body);
  // Nobody receives the results, but they may print or fail.
  emitResults(emitter, main);
  func::ReturnOp::create(builder, loc);
}

static void nameInterface(func::FuncOp op, const Function &function) {
  Builder builder(op);
  for (auto [number, parameter] : llvm::enumerate(function.parameters))
    op.setArgAttr(number, "ta.name",
                  builder.getStringAttr(parameter.variable->name));
  for (auto [number, result] : llvm::enumerate(function.results)) {
    const Variable *variable = result.tensor;
    if (!variable && result.scalar->root->kind == Term::Scalar)
      variable = result.scalar->root->variable;
    op.setResultAttr(number, "ta.name",
                     builder.getStringAttr(variable
                                               ? Twine(variable->name)
                                               : "result" + Twine(number)));
  }
}

/// Leaves the builder inside the new function.
static func::FuncOp beginFunction(Emitter &emitter, Location loc,
                                  StringRef name,
                                  ArrayRef<Parameter> parameters,
                                  TypeRange results) {
  OpBuilder &builder = emitter.builder;
  auto types = llvm::map_to_vector(
      parameters, [](const Parameter &each) { return each.variable->type; });
  auto op = func::FuncOp::create(builder, loc, name,
                                 builder.getFunctionType(types, results));
  builder.setInsertionPointToEnd(op.addEntryBlock());
  for (auto [parameter, value] :
       llvm::zip_equal(parameters, op.getArguments())) {
    const Variable &variable = *parameter.variable;
    if (variable.isTensor())
      receive(emitter, variable.place, variable, value,
              {"taken", {"the caller"}});
    else
      emitter.values[&variable] = value;
  }
  return op;
}

/// A host cannot evaluate an expression, so each default becomes a function.
static void emitDefaults(func::FuncOp op, const Function &function,
                         const SourceFile &file, const Options &options) {
  for (auto [number, parameter] : llvm::enumerate(function.parameters)) {
    if (!parameter.defaultValue)
      continue;
    const Variable &variable = *parameter.variable;
    Emitter emitter(*op.getContext(), file, options);
    emitter.builder.setInsertionPointAfter(op);
    Location loc = emitter.locate(variable.place);
    func::FuncOp getter = beginFunction(
        emitter, loc, (function.name + "." + variable.name).str(),
        ArrayRef(function.parameters).take_front(number), variable.type);
    Value value = emitScalar(emitter, *parameter.defaultValue, variable.type);
    func::ReturnOp::create(emitter.builder, loc, value);
    getter->setAttr("ta.is_default", emitter.builder.getUnitAttr());
    op.setArgAttr(number, "ta.default", getter.getNameAttr());
  }
}

static void emitFunction(Emitter &emitter, const Function &function,
                         const SourceFile &file) {
  Location loc = emitter.locate(function.name);
  func::FuncOp op =
      beginFunction(emitter, loc, function.name, function.parameters,
                    resultTypes(emitter, function));
  emitBlock(emitter, function.body);
  func::ReturnOp::create(emitter.builder, loc, emitResults(emitter, function));
  if (!emitter.options.isLibrary)
    return op.setPrivate();
  nameInterface(op, function);
  emitDefaults(op, function, file, emitter.options);
}

/// Folding leaves its operands behind.
static void eraseUnusedConstants(ModuleOp module) {
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa<arith::ConstantOp, complex::CreateOp>(op) && op->use_empty())
      op->erase();
  });
}

OwningOpRef<ModuleOp> emit(const Program &program, const Settings &settings,
                           const SourceFile &file, const Options &options,
                           MLIRContext &context) {
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(FileLineColLoc::get(&context, file.name(), 1, 1));
  for (const Function *function : program.functions) {
    Emitter emitter(context, file, options);
    emitter.builder.setInsertionPointToEnd(module->getBody());
    if (function->name == "main" && !options.isLibrary)
      emitMain(emitter, *function, settings);
    else
      emitFunction(emitter, *function, file);
  }
  eraseUnusedConstants(*module);
  return module;
}

} // namespace halley::frontend
