// Assignments to a tensor with subscripts: `C[i, j]<M> += e` and `x[3] = s`.

#include "frontend/check/FormulaBuilder.h"
#include "frontend/check/Sizes.h"

using namespace llvm;

namespace halley::frontend {

using ta::Operator;

static bool isFixed(const Subscript &subscript) { return subscript.fixed; }

static LogicalResult checkHint(Checker &checker, Span hint, Compute &compute) {
  compute.direction = ta::symbolizeDirection(hint);
  if (compute.direction || hint.empty() || hint == "auto")
    return success();
  return checker
      .error(hint, "a mask's hint is push, pull or auto, not '{0}'", hint)
      .suggest(hint, {"push", "pull", "auto"});
}

/// A sparse mask passes its entries, and a dense one its non-zeros.
static Term *applyMask(FormulaBuilder &builder, const ast::Mask &mask,
                       const Term &target, Term *value) {
  Span place = mask.tensor;
  const Variable *tensor = builder.checker.scope.tensor(place);
  if (!tensor)
    return nullptr;
  if (tensor->rank() != target.variable->rank())
    return builder.checker.error(
        place, "mask '{0}' has rank {1}, but '{2}' has rank {3}", place,
        tensor->rank(), target.place, target.variable->rank());
  std::vector<Subscript> subscripts = target.subscripts;
  for (Subscript &subscript : subscripts)
    subscript.place = place;
  Term *entry = builder.access(place, tensor, std::move(subscripts));
  bool isDense = tensor->tensorType().isDense();
  if (mask.isComplement)
    return builder.select(
        place, value,
        builder.isZero(place, isDense ? entry : builder.has(place, entry)));
  return isDense
             ? builder.select(place, value, entry)
             : builder.binary(Term::Meet, place, Operator::First, value, entry);
}

static std::optional<Operator> outermostExtreme(const Term &value) {
  bool folds = value.kind == Term::Product || value.kind == Term::Reduce;
  if (folds && is_contained({Operator::Min, Operator::Max, Operator::Argmin,
                             Operator::Argmax},
                            value.fold))
    return value.fold;
  return std::nullopt;
}

/// 1 where two dimensions that share an index in `at` differ.
static Term *isOffDiagonal(FormulaBuilder &builder, Span place,
                           ArrayRef<int64_t> at) {
  Term *any = nullptr;
  for (auto [dimension, index] : enumerate(at)) {
    unsigned first = find(at, index) - at.begin();
    if (first == dimension)
      continue;
    Term *differs = builder.binary(Term::Test, place, Operator::Ne,
                                   builder.coordinate(place, first),
                                   builder.coordinate(place, dimension));
    any = any ? builder.binary(Term::Test, place, Operator::Or, any, differs)
              : differs;
  }
  return any;
}

/// A sparse `D[i, i] += e` forms the new diagonal apart, and joins it with the
/// rest.
static void appendDiagonalUpdate(Checker &checker, Compute compute) {
  Span place = checker.statement;
  const Variable *target = compute.target;
  Variable *diagonal = checker.program.keep(*target);
  diagonal->name += "_diagonal";
  diagonal->type = ta::TensorType::inOrder(
      target->tensorType().getElementType(),
      SmallVector<ta::LevelKind>(target->rank(), ta::LevelKind::CU),
      indexWidth);

  FormulaBuilder builder(checker, place);
  std::vector<Subscript> all;
  for (unsigned dimension : seq(target->rank()))
    all.push_back(
        {place, builder.index(madeUpIndexNames[dimension], place).value()});
  Term *rest = builder.select(place, builder.access(place, target, all),
                              isOffDiagonal(builder, place, compute.at));
  Term *joined = builder.binary(Term::Join, place, Operator::Add, rest,
                                builder.access(place, diagonal, all));
  compute.target = diagonal;
  checker.append(std::move(compute));
  checker.append(
      Compute{target, to_vector<2>(seq<int64_t>(target->rank())),
              builder.finish(joined, Purpose::Tensor,
                             maskTrailingOnes<uint64_t>(target->rank()))});
}

Term *applyAssigner(FormulaBuilder &builder, Span assigner, Term *target,
                    Term *value) {
  if (assigner == "=")
    return value;
  return builder.zeroFilled(assigner,
                            assigner == "+=" ? Operator::Add : Operator::Sub,
                            target, value);
}

static LogicalResult checkCompute(FormulaBuilder &builder, Term *target,
                                  const ast::Assignment &syntax, Term *value) {
  Checker &checker = builder.checker;
  Compute compute{target->variable, {}, nullptr};
  IndexSet indices;
  for (const Subscript &subscript : target->subscripts) {
    compute.at.push_back(subscript.index);
    indices.set(subscript.index);
  }
  Term *root = value;
  if (syntax.mask) {
    root = applyMask(builder, *syntax.mask, *target, value);
    if (failed(checkHint(checker, syntax.mask->hint, compute)))
      return failure();
  }
  root = applyAssigner(builder, syntax.assigner, target, root);
  compute.value = builder.finish(root, Purpose::Tensor, indices);
  if (!compute.value)
    return failure();
  // Where the value has entries everywhere, what is not stored is a 0.
  if (syntax.assigner == "=" && !root->isEverywhere)
    compute.filledBy = outermostExtreme(*value);
  settleSizes(checker, compute);
  bool updatesDiagonal =
      syntax.assigner != "=" && indices.count() < compute.at.size();
  compute.keepsTheRest =
      updatesDiagonal && compute.target->tensorType().isDense();
  if (updatesDiagonal && !compute.keepsTheRest)
    appendDiagonalUpdate(checker, std::move(compute));
  else
    checker.append(std::move(compute));
  return success();
}

static LogicalResult checkSetEntry(FormulaBuilder &builder, Term *target,
                                   const ast::Assignment &syntax, Term *value) {
  Checker &checker = builder.checker;
  if (syntax.mask)
    return checker.error(
        syntax.mask->tensor,
        "a single entry takes no mask; test with 'if' instead");
  const Formula *formula = builder.finish(
      applyAssigner(builder, syntax.assigner, target, value), Purpose::Scalar);
  if (!formula)
    return failure();
  requireSizesOrReadAhead(checker);
  checker.append(SetEntry{target->variable, target->subscripts, formula});
  return success();
}

LogicalResult checkComputation(Checker &checker, const ast::Expression &left,
                               const ast::Assignment &syntax,
                               const Variable *result) {
  FormulaBuilder builder(checker, syntax.value.text);
  Term *target = checkTerm(builder, left);
  if (!target)
    return failure();
  builder.assigned = target;
  bool isEntry = all_of(target->subscripts, isFixed);
  if (!isEntry && any_of(target->subscripts, isFixed))
    return checker.error(
        find_if(target->subscripts, isFixed)->place,
        "a slice of '{0}' cannot be assigned; fix every subscript or none, and "
        "choose the part with select(..., i == 0)",
        left.token);
  Term *value = result ? builder.scalar(syntax.value.token, result)
                       : checkTerm(builder, syntax.value);
  if (!value)
    return failure();
  return isEntry ? checkSetEntry(builder, target, syntax, value)
                 : checkCompute(builder, target, syntax, value);
}

} // namespace halley::frontend
