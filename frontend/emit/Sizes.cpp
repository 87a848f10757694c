// The sizes of labels and indices, and the checks that they agree.

#include "frontend/emit/Emitter.h"

using namespace mlir;

namespace halley::frontend {

using arith::CmpIPredicate;

SmallVector<Value> shapeOf(Emitter &emitter, const Variable &tensor) {
  SmallVector<Value> shape;
  for (const Label *label : tensor.labels)
    shape.push_back(emitter.sizes.at(label).value);
  return shape;
}

SmallVector<Value> measure(Emitter &emitter, Span place, Value tensor) {
  SmallVector<Value> shape;
  for (unsigned dimension :
       llvm::seq(cast<ta::TensorType>(tensor.getType()).getRank()))
    shape.push_back(emitter.builder.createOrFold<ta::DimOp>(
        emitter.locate(place), tensor, dimension));
  return shape;
}

static void sizeNumberedDimensions(Emitter &emitter, const Variable &tensor) {
  for (const Label *label : tensor.labels) {
    if (!label->number || emitter.sizes.contains(label))
      continue;
    Value size = emitter.index(label->place, *label->number);
    emitter.sizes[label] = {
        size,
        {label->place,
         {"'", tensor.name, "' is declared with size ", size, " here"}}};
  }
}

/// A tensor is empty until it is assigned, from when it has its sizes.
static void makeSizedTensors(Emitter &emitter) {
  llvm::erase_if(emitter.unsized, [&](const Variable *tensor) {
    if (!llvm::all_of(tensor->labels, [&](const Label *label) {
          return emitter.sizes.contains(label);
        }))
      return false;
    if (!emitter.values.contains(tensor))
      emitter.values[tensor] =
          ta::EmptyOp::create(emitter.builder, emitter.locate(tensor->place),
                              tensor->type, shapeOf(emitter, *tensor));
    return true;
  });
}

/// As in "'B' is 3 x 6, read from wide.mtx".
static Text describeShape(const Variable &tensor, ValueRange shape,
                          const Provenance &provenance) {
  Text text{"'", tensor.name, shape.size() == 1 ? "' has size " : "' is "};
  for (auto [dimension, size] : llvm::enumerate(shape))
    text.insert(text.end(), {dimension == 0 ? "" : " x ", size});
  text.insert(text.end(), {", ", provenance.verb, " from "});
  llvm::append_range(text, provenance.source);
  return text;
}

void bindShape(Emitter &emitter, Span place, const Variable &tensor,
               ValueRange shape, const Provenance &provenance) {
  sizeNumberedDimensions(emitter, tensor);
  Note origin{place, describeShape(tensor, shape, provenance)};
  for (auto [dimension, label, given] : llvm::enumerate(tensor.labels, shape)) {
    const Size &size =
        emitter.sizes.try_emplace(label, given, origin).first->second;
    if (size.value == given)
      continue;
    Text message = provenance.source;
    message.insert(message.end(), {" gives '", tensor.name, "' size ", given});
    if (tensor.rank() > 1)
      message.emplace_back(" in dimension " + std::to_string(dimension));
    message.insert(message.end(),
                   {label->name.empty()
                        ? ", where it must have size "
                        : ", but label '" + label->name.str() + "' has size ",
                    size.value});
    emitter.check(place,
                  emitter.compare(place, CmpIPredicate::eq, given, size.value),
                  message, size.origin);
  }
  makeSizedTensors(emitter);
}

/// Returns whether a label was sized, which may give another index its size.
static bool takeSizeOfIndex(Emitter &emitter, const Compute &compute) {
  for (auto [label, index] :
       llvm::zip_equal(compute.target->labels, compute.at))
    for (const Index::Use &use : compute.value->indices[index].uses)
      if (!emitter.sizes.contains(label) && emitter.sizes.contains(use.label))
        return emitter.sizes.insert({label, emitter.sizes.at(use.label)})
            .second;
  return false;
}

void bindShape(Emitter &emitter, const Compute &compute) {
  while (takeSizeOfIndex(emitter, compute))
    makeSizedTensors(emitter);
}

static void checkAgreement(Emitter &emitter, StringRef index,
                           const Index::Use &first, const Index::Use &later) {
  const Size &expected = emitter.sizes.at(first.label);
  const Size &found = emitter.sizes.at(later.label);
  SmallVector<Note, 2> notes{expected.origin};
  if (found.origin.place.data() != expected.origin.place.data())
    notes.push_back(found.origin);
  auto name = [&](const Index::Use &use) {
    std::string quoted = "'" + use.tensor->name + "'";
    return first.tensor != later.tensor
               ? quoted
               : "dimension " + std::to_string(use.dimension) + " of " + quoted;
  };
  emitter.check(later.place,
                emitter.compare(later.place, CmpIPredicate::eq, expected.value,
                                found.value),
                {"index '", index, "' has size ", expected.value, " in ",
                 name(first), " but ", found.value, " in ", name(later)},
                notes);
}

SmallVector<Value> sizeIndices(Emitter &emitter, const Formula &formula) {
  SmallVector<Value> sizes;
  for (const Index &index : formula.indices) {
    sizes.push_back(emitter.sizes.at(index.uses.front().label).value);
    llvm::SmallDenseSet<Value> checked{sizes.back()};
    for (const Index::Use &use : index.uses)
      if (checked.insert(emitter.sizes.at(use.label).value).second)
        checkAgreement(emitter, index.name, index.uses.front(), use);
  }
  return sizes;
}

/// `(end - begin) / step`, rounded down.
static Value countSteps(Emitter &emitter, const SizeLabels &sizing) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(sizing.begin->text);
  Type real = builder.getF64Type();
  Value begin = emitScalar(emitter, *sizing.begin, real);
  Value count =
      ta::emitBinary(builder, loc, ta::Operator::Sub,
                     emitScalar(emitter, *sizing.end, real), begin, real);
  if (sizing.step) {
    Value step = emitScalar(emitter, *sizing.step, real);
    emitter.check(sizing.step->text, ta::emitIsNonzero(builder, loc, step),
                  {"the step of a size cannot be 0"});
    count = ta::emitBinary(builder, loc, ta::Operator::Div, count, step, real);
  }
  return ta::emitUnary(builder, loc, ta::Operator::Floor, count, real);
}

void emit(Emitter &emitter, const SizeLabels &sizing) {
  Span place = (sizing.begin ? sizing.begin : sizing.end)->text;
  Value count = sizing.begin ? countSteps(emitter, sizing)
                             : emitScalar(emitter, *sizing.end);
  Value size =
      emitter.cast(place, requireWhole(emitter, place, count, "a size"),
                   emitter.builder.getIndexType());
  emitter.check(
      place,
      emitter.compare(place, CmpIPredicate::sge, size, emitter.index(place, 0)),
      {"the size of '", sizing.labels.front()->name, "' is ", size,
       ", but a size cannot be negative"});
  for (const Label *label : sizing.labels)
    emitter.sizes[label] = {
        size,
        {label->place,
         {"label '", label->name, "' is given size ", size, " here"}}};
}

void emit(Emitter &emitter, const DeclareTensor &declaration) {
  sizeNumberedDimensions(emitter, *declaration.tensor);
  emitter.unsized.push_back(declaration.tensor);
  makeSizedTensors(emitter);
}

} // namespace halley::frontend
