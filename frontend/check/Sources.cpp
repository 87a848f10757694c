// Files, literals and arrays: what gives a whole tensor its data.

#include "dialects/ta/Levels.h"
#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"
#include "frontend/check/Sizes.h"

using namespace llvm;

namespace halley::frontend {

static LogicalResult checkFile(Checker &checker, const ast::Expression &syntax,
                               Read &read) {
  if (syntax.kind == ast::Expression::String)
    read.path = syntax.unquoted();
  else if (syntax.text.getAsInteger(10, read.input) || read.input < 0)
    return checker.error(syntax.text,
                         "a file is named by its path in quotes, or by the "
                         "number of an input, from 0, written in digits");
  return success();
}

static LogicalResult checkTriangle(Checker &checker,
                                   const ast::Expression &syntax, Read &read) {
  if (syntax.text.getAsInteger(10, read.triangle) || read.triangle < 1 ||
      read.triangle > 5)
    return checker.error(syntax.text,
                         "the part to keep is 1 (all), 2 (strictly lower), 3 "
                         "(lower), 4 (strictly upper) or 5 (upper)");
  if (read.triangle > 1 && read.target->rank() != 2)
    return checker.error(syntax.text,
                         "only a matrix has a triangle, but '{0}' has rank {1}",
                         read.target->name, read.target->rank());
  return success();
}

LogicalResult checkRead(Checker &checker, const Variable *target,
                        const ast::Expression &call) {
  Read read{checker.statement, target};
  read.isTable = call.token == "read_table";
  if (read.isTable && (target->rank() > 2 || !target->tensorType().isDense()))
    return checker
        .error(call.token,
               "read_table gives a Dense vector or matrix, and '{0}' is not "
               "one; for a list of entries, write read",
               target->name)
        .note(target->place, "'{0}' is declared here", target->name);
  ArrayRef<ast::Expression> arguments = call.operands;
  if ((!arguments.empty() && failed(checkFile(checker, arguments[0], read))) ||
      (arguments.size() > 1 &&
       failed(checkTriangle(checker, arguments[1], read))))
    return failure();
  giveSizes(checker, read);
  checker.append(read);
  return success();
}

LogicalResult checkFind(Checker &checker, const Variable *target,
                        const ast::Expression &call) {
  if (target->rank() != 1 || !target->tensorType().isDense() ||
      !isInteger(target->kind))
    return checker
        .error(checker.statement,
               "find gives a Dense vector of int or long, and '{0}' is not one",
               target->name)
        .note(target->place, "'{0}' is declared here", target->name);
  const Formula *condition =
      checkScalar(checker, call.operands[0], Purpose::Find);
  if (!condition)
    return failure();
  requireSizesOrReadAhead(checker);
  giveSizes(checker, TensorUse{checker.statement, target});
  checker.append(Find{target, condition});
  return success();
}

/// The first row at each depth sets the shape.
static LogicalResult collectValues(Checker &checker,
                                   const ast::Expression &syntax,
                                   unsigned depth, Literal &literal) {
  unsigned rank = literal.target->rank();
  if ((syntax.kind == ast::Expression::Literal) != (depth < rank))
    return checker.error(syntax.text,
                         "'{0}' has rank {1}, so its literal needs brackets "
                         "{1} deep around each number",
                         literal.target->name, rank);
  if (depth == rank) {
    const Formula *value = literal.values.emplace_back(
        checkScalar(checker, syntax, Purpose::Scalar));
    return value ? checkHolds(checker, syntax.text, *literal.target,
                              value->root->type)
                 : failure();
  }
  int64_t length = std::ssize(syntax.operands);
  if (depth == literal.shape.size())
    literal.shape.push_back(length);
  if (literal.shape[depth] != length)
    return checker.error(syntax.text,
                         "this row of the literal has length {0}, but the "
                         "first has {1}",
                         length, literal.shape[depth]);
  return success(all_of(syntax.operands, [&](const ast::Expression &item) {
    return succeeded(collectValues(checker, item, depth + 1, literal));
  }));
}

LogicalResult checkLiteral(Checker &checker, const Variable *target,
                           const ast::Expression &syntax) {
  Literal literal{target};
  if (failed(collectValues(checker, syntax, 0, literal)))
    return failure();
  // Beneath an empty row there is nothing to measure.
  literal.shape.resize(target->rank(), 0);
  requireSizesOrReadAhead(checker);
  giveSizes(checker, TensorUse{checker.statement, target});
  checker.append(std::move(literal));
  return success();
}

static std::string listArrays(ta::TensorType type) {
  std::string list = "values";
  for (unsigned level : seq(type.getRank())) {
    if (ta::traitsOf(type, level).hasPos)
      list += ", pos" + std::to_string(level);
    if (ta::traitsOf(type, level).hasCrd)
      list += ", crd" + std::to_string(level);
  }
  return list;
}

/// `arrays` must be those of `tensor`'s format.
static LogicalResult checkArrays(Checker &checker, Span function,
                                 const Variable *tensor,
                                 ArrayRef<TensorUse> arrays) {
  unsigned count = 1 + tensor->tensorType().getNumIndexArrays();
  if (arrays.size() != count)
    return checker.error(function, "{0} of '{1}' needs {2} ({3}), not {4}",
                         function, tensor->name, counted(count, "array"),
                         listArrays(tensor->tensorType()), arrays.size());
  for (auto [place, array] : arrays)
    if (array->rank() != 1 || !array->tensorType().isDense())
      return checker
          .error(place,
                 "an array of {0} must be a Dense vector, and '{1}' is not",
                 function, array->name)
          .note(array->place, "'{0}' is declared here", array->name);
  return success();
}

static SmallVector<const Variable *> tensorsOf(ArrayRef<TensorUse> uses) {
  return map_to_vector(uses, [](TensorUse use) { return use.tensor; });
}

LogicalResult checkPack(Checker &checker, const Variable *target,
                        const ast::Expression &call) {
  auto arrays = map_to_vector(call.operands, [&](const auto &argument) {
    return TensorUse{argument.text,
                     checkTensorArgument(checker, argument, call.token)};
  });
  if (is_contained(tensorsOf(arrays), nullptr) ||
      failed(checkArrays(checker, call.token, target, arrays)) ||
      failed(checkHolds(checker, arrays[0].place, *target,
                        arrays[0].tensor->kind)))
    return failure();
  for (auto [place, array] : drop_begin(arrays))
    if (isComplex(array->kind))
      return checker.error(place, "'{0}' is complex, so it cannot give indices",
                           place);
  checker.tensorUses.push_back({checker.statement, target});
  requireSizesOrReadAhead(checker);
  checker.append(Pack{target, tensorsOf(arrays)});
  return success();
}

LogicalResult checkUnpack(Checker &checker, ArrayRef<TensorUse> targets,
                          const ast::Expression &call) {
  const Variable *source =
      checkTensorArgument(checker, call.operands[0], call.token);
  if (!source || failed(checkArrays(checker, call.token, source, targets)) ||
      failed(checkHolds(checker, targets[0].place, *targets[0].tensor,
                        source->kind)))
    return failure();
  requireSizesOrReadAhead(checker);
  for (TensorUse target : targets)
    giveSizes(checker, target);
  checker.append(Unpack{tensorsOf(targets), source});
  return success();
}

LogicalResult checkMatrices(Checker &checker, const ast::Expression &call,
                            SmallVectorImpl<const Variable *> &matrices) {
  for (const ast::Expression &syntax : call.operands) {
    const Variable *tensor = checkTensorArgument(checker, syntax, call.token);
    if (!tensor)
      return failure();
    matrices.push_back(tensor);
    unsigned rank = matrices.front()->rank();
    if (rank < 2)
      return checker.error(
          syntax.text,
          "{0} takes a matrix, or a batch of them, but '{1}' is a vector",
          call.token, tensor->name);
    if (tensor->rank() != rank && tensor->rank() != rank - 1)
      return checker.error(syntax.text,
                           "the right side needs rank {0} for vectors or {1} "
                           "for matrices, but '{2}' has rank {3}",
                           rank - 1, rank, tensor->name, tensor->rank());
    bool maySparse = matrices.size() < call.operands.size() && rank == 2;
    if (!maySparse && !tensor->tensorType().isDense())
      return checker
          .error(syntax.text,
                 "{0} takes a Dense tensor here; copy '{1}' into one first",
                 call.token, tensor->name)
          .note(tensor->place, "'{0}' is declared here", tensor->name);
  }
  return success();
}

} // namespace halley::frontend
