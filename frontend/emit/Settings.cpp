// `--set NAME=VALUE`.

#include "dialects/ta/Elements.h"
#include "frontend/emit/Emit.h"
#include "runtime/ComplexText.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace halley::frontend {

template <typename... Values>
static llvm::Error wrongCall(const char *format, const Values &...values) {
  return llvm::createStringError(llvm::formatv(format, values...));
}

/// Such as "an int".
static std::string describe(Type type) {
  StringRef keyword = ta::findElement(type)->keyword;
  return ((keyword.starts_with("i") ? "an " : "a ") + keyword).str();
}

/// Null if `type` cannot hold the number.
static TypedAttr convertNumber(APFloat number, Type type) {
  bool isExact = false;
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat::opStatus status = number.convert(
        real.getFloatSemantics(), APFloat::rmNearestTiesToEven, &isExact);
    return status & APFloat::opOverflow ? nullptr
                                        : FloatAttr::get(type, number);
  }
  APSInt whole(type.getIntOrFloatBitWidth(), /*isUnsigned=*/false);
  if (number.convertToInteger(whole, APFloat::rmTowardZero, &isExact) !=
      APFloat::opOK)
    return nullptr;
  return IntegerAttr::get(type, whole);
}

/// `part` is all of `text`, unless the parameter is complex.
static llvm::Expected<TypedAttr> readPart(const Variable &parameter,
                                          StringRef text, StringRef part) {
  // Quadruple precision holds every long and every double.
  APFloat number(APFloat::IEEEquad());
  llvm::Expected<APFloat::opStatus> status =
      number.convertFromString(part, APFloat::rmNearestTiesToEven);
  if (llvm::errorToBool(status.takeError()))
    return wrongCall("--set {0}={1}: '{1}' is not a {2}number", parameter.name,
                     text, text.ends_with("j") && text == part ? "real " : "");
  TypedAttr value = convertNumber(number, ta::partTypeOf(parameter.type));
  if (value && !(*status & APFloat::opOverflow))
    return value;
  return wrongCall("--set {0}={1}: '{0}' is {2}, which cannot hold {1}",
                   parameter.name, text, describe(parameter.type));
}

static llvm::Expected<TypedAttr> readValue(const Variable &parameter,
                                           StringRef text) {
  auto type = dyn_cast<ComplexType>(parameter.type);
  if (!type)
    return readPart(parameter, text, text);
  auto [real, imaginary] = runtime::splitComplex(text);
  SmallVector<double> parts;
  for (StringRef part : {real, imaginary}) {
    llvm::Expected<TypedAttr> value = readPart(parameter, text, part);
    if (!value)
      return value;
    parts.push_back(cast<FloatAttr>(*value).getValueAsDouble());
  }
  return complex::NumberAttr::get(type, parts[0], parts[1]);
}

static llvm::Error reportUnknown(StringRef name,
                                 ArrayRef<Parameter> parameters) {
  auto names = llvm::map_to_vector(parameters, [](const Parameter &parameter) {
    return StringRef(parameter.variable->name);
  });
  return wrongCall("--set {0}: main has no parameter '{0}'; it has {1}", name,
                   names.empty() ? "none" : llvm::join(names, ", "));
}

llvm::Expected<Settings> readSettings(const Program &program,
                                      const Options &options) {
  ArrayRef<Parameter> parameters;
  for (const Function *function : program.functions)
    if (function->name == "main" && !options.isLibrary)
      parameters = function->parameters;
  if (options.isLibrary && !options.settings.empty())
    return wrongCall("--set is for running a program; a library's functions "
                     "take their arguments from the caller");

  Settings settings;
  for (const auto &[name, text] : options.settings) {
    const auto *found = llvm::find_if(parameters, [&](const Parameter &each) {
      return each.variable->name == name;
    });
    if (found == parameters.end())
      return reportUnknown(name, parameters);
    if (llvm::Error error = readValue(*found->variable, text)
                                .moveInto(settings[found->variable]))
      return error;
  }
  for (auto [variable, defaultValue] : parameters)
    if (!defaultValue && !settings.contains(variable))
      return wrongCall("main's parameter '{0}' has no default; give it a value "
                       "with --set {0}=VALUE",
                       variable->name);
  return settings;
}

} // namespace halley::frontend
