// Labels, tensors and scalars, in a block or as parameters.

#include "frontend/check/FormulaBuilder.h"
#include "frontend/check/Sizes.h"

using namespace llvm;

namespace halley::frontend {

static bool isOpen(ArrayRef<ast::Expression> extent) {
  if (extent.size() == 2 && extent[0].text == "0")
    extent = extent.drop_front();
  return extent.empty() ||
         (extent.size() == 1 && extent[0].kind == ast::Expression::Unknown);
}

static SizeLabels checkExtent(Checker &checker,
                              ArrayRef<ast::Expression> extent) {
  auto bounds = map_to_vector(
      extent, [&](const auto &bound) { return checkScalar(checker, bound); });
  if (bounds.size() == 1)
    return {.end = bounds[0]};
  return {.begin = bounds[0],
          .end = bounds[1],
          .step = bounds.size() == 3 ? bounds[2] : nullptr};
}

void check(Checker &checker, const ast::LabelDeclaration &syntax) {
  bool isSized = !isOpen(syntax.extent);
  SizeLabels sizing =
      isSized ? checkExtent(checker, syntax.extent) : SizeLabels();
  for (Span name : syntax.names) {
    Label *label = checker.makeLabel(name, name);
    label->isSized = isSized;
    checker.scope.declare({.place = name, .label = label});
    sizing.labels.push_back(label);
  }
  if (isSized)
    checker.append(std::move(sizing));
}

static Label *checkDimension(Checker &checker, const ast::Expression &syntax) {
  if (syntax.kind == ast::Expression::Name)
    return checker.scope.label(syntax.token);
  Label *label = checker.makeLabel("", syntax.text);
  if (syntax.kind == ast::Expression::Unknown)
    return label;
  int64_t number = 0;
  if (syntax.text.getAsInteger(10, number) || number < 0)
    return checker.error(syntax.text,
                         "a dimension is a label, a whole number from 0 up or "
                         "'?'; give any other size a label, as in "
                         "'IndexLabel [i] = [n + 1];'");
  label->number = number;
  label->isSized = true;
  return label;
}

static const Variable *declareTensor(Checker &checker,
                                     const ast::TensorDeclaration &syntax) {
  auto labels = map_to_vector<2>(syntax.dimensions, [&](const auto &dimension) {
    return checkDimension(checker, dimension);
  });
  ta::TensorType type = checkTensorType(checker, syntax);
  const Variable *tensor = nullptr;
  if (type && !is_contained(labels, nullptr))
    tensor = checker.program.keep(
        Variable{syntax.name.str(), syntax.name, checker.scope.depth(),
                 kindOfKeyword(syntax.elementType), type, labels});
  // A read of the broken tensor might have given these their sizes.
  for (Label *label : labels)
    if (label && !tensor)
      assumeSized(checker, label);
  checker.scope.declare({.place = syntax.name, .variable = tensor});
  return tensor;
}

void check(Checker &checker, const ast::TensorDeclaration &syntax) {
  if (const Variable *tensor = declareTensor(checker, syntax))
    checker.append(DeclareTensor{tensor});
}

/// The value is checked first: it may use an outer variable of the same name.
static Parameter declareScalar(Checker &checker,
                               const ast::ScalarDeclaration &syntax) {
  const Formula *value = nullptr;
  if (syntax.value) {
    FormulaBuilder builder(checker, syntax.value->text);
    value =
        builder.finish(checkScalarValue(builder, syntax.name, *syntax.value),
                       Purpose::ScalarVariable);
  }
  const Variable *scalar =
      checker.makeScalar(syntax.name, kindOfKeyword(syntax.type));
  if (value && failed(checkHolds(checker, syntax.value->text, *scalar,
                                 value->root->type)))
    value = nullptr;
  bool isBroken = syntax.value && !value;
  checker.scope.declare(
      {.place = syntax.name, .variable = isBroken ? nullptr : scalar});
  return {isBroken ? nullptr : scalar, value};
}

void check(Checker &checker, const ast::ScalarDeclaration &syntax) {
  auto [scalar, value] = declareScalar(checker, syntax);
  if (!syntax.value) {
    FormulaBuilder builder(checker, syntax.name);
    value = builder.finish(builder.whole(syntax.name, 0), Purpose::Scalar);
  }
  checker.append(AssignScalar{scalar, value});
}

static Parameter declareParameter(Checker &checker,
                                  const ast::TensorDeclaration &syntax) {
  for (const ast::Expression &dimension : syntax.dimensions)
    if (isIndexName(checker, dimension) && !checker.scope.find(dimension.token))
      checker.scope.declare(
          {.place = dimension.token,
           .label = checker.makeLabel(dimension.token, dimension.token)});
  const Variable *tensor = declareTensor(checker, syntax);
  if (tensor)
    giveSizes(checker, TensorUse{syntax.name, tensor});
  return {tensor};
}

static Parameter declareParameter(Checker &checker,
                                  const ast::ScalarDeclaration &syntax) {
  return declareScalar(checker, syntax);
}

static Parameter declareParameter(Checker &checker,
                                  const ast::UntypedParameter &syntax) {
  checker.error(syntax.name,
                "parameter '{0}' needs a type, as in 'double {0}'; a tensor "
                "also needs its sizes and format, as in "
                "'Tensor<double> {0}([i, j], CSR)'",
                syntax.name);
  checker.scope.declare({syntax.name});
  return {nullptr};
}

void checkParameter(Checker &checker, const ast::Parameter &syntax) {
  Parameter parameter = std::visit(
      [&](const auto &form) { return declareParameter(checker, form); },
      syntax);
  if (parameter.variable)
    checker.function.parameters.push_back(parameter);
  else
    checker.function.isCallable = false;
}

} // namespace halley::frontend
