// Assignments to a tensor with subscripts: `C[i, j]<M> += e` and `x[3] = s`.

#include "frontend/check/FormulaBuilder.h"
#include "frontend/check/Sizes.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace halley::frontend {

using ta::Operator;

static LogicalResult checkHint(Checker &checker, Span hint, Compute &compute) {
  compute.direction = ta::symbolizeDirection(hint);
  if (compute.direction || hint.empty() || hint == "auto")
    return success();
  return checker
      .error(hint, "a mask's hint is push, pull or auto, not '{0}'", hint)
      .suggest(hint, {"push", "pull", "auto"});
}

/// A sparse mask passes its entries, and a dense one its non-zeros.
Term *applyMask(FormulaBuilder &builder, const ast::Mask &mask,
                const Variable &target, std::vector<Subscript> subscripts,
                Term *value) {
  Span place = mask.tensor;
  const Variable *tensor = builder.checker.scope.tensor(place);
  if (!tensor)
    return nullptr;
  if (tensor->rank() != target.rank())
    return builder.checker.error(
        place, "mask '{0}' has rank {1}, but '{2}' has rank {3}", place,
        tensor->rank(), target.name, target.rank());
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

Operator operatorOf(Span assigner) {
  return StringSwitch<Operator>(assigner)
      .Case("+=", Operator::Add)
      .Case("-=", Operator::Sub)
      .Case("*=", Operator::Mul)
      .Case("/=", Operator::Div)
      .Case("min", Operator::Min)
      .Case("max", Operator::Max)
      .Default(Operator::Second);
}

Term *applyAssigner(FormulaBuilder &builder, Span assigner, Term *target,
                    Term *value) {
  Operator op = operatorOf(assigner);
  if (op == Operator::Second || !value)
    return value;
  if (op == Operator::Add || op == Operator::Sub)
    return builder.zeroFilled(assigner, op, target, value);
  if (op == Operator::Mul || op == Operator::Div)
    return builder.binary(Term::Meet, assigner, op, target, value);
  // A single entry that is missing would otherwise count as 0.
  if (target->kind == Term::Access &&
      all_of(target->subscripts, std::mem_fn(&Subscript::fixed))) {
    Term *identity = builder.real(assigner, ta::traitsOf(op).identity);
    identity->type = widen(op, target->type, value->type);
    target = builder.binary(Term::Full, assigner, op, target, identity);
  }
  return builder.binary(Term::Join, assigner, op, target, value);
}

/// Whether a slice can be assigned as a scatter is, which costs only the slice:
/// under its own mask, with no entry dropped or rounded.
static bool staysInPattern(const ast::Assignment &syntax, const Term &target,
                           const Term &value) {
  return syntax.mask && !syntax.mask->isComplement &&
         syntax.mask->tensor == target.place && syntax.assigner != "=" &&
         widen(Operator::Add, target.type, value.type) == target.type;
}

/// Whether the target has dense levels whose fill could differ from a dropped
/// zero.
static bool needsRefill(const Compute &compute) {
  return compute.filledBy && compute.value->root->dropsZeros &&
         compute.target->tensorType().hasDenseFibres();
}

/// `left` has the indices of the left side.
static LogicalResult checkCompute(FormulaBuilder &builder, Term *target,
                                  IndexSet left, const ast::Assignment &syntax,
                                  Term *value) {
  Checker &checker = builder.checker;
  Compute compute{target->variable, {}, nullptr};
  bool isWhole = all_of(target->subscripts, std::mem_fn(&Subscript::isBare));
  bool isScatter =
      any_of(target->subscripts, std::mem_fn(&Subscript::computed));
  if (!isWhole && !isScatter &&
      left.count() <
          size_t(count_if(target->subscripts, std::mem_fn(&Subscript::isBare))))
    return checker.error(target->place,
                         "an index cannot repeat in a slice; to reach a "
                         "diagonal, write one of them as i + 0");
  if ((syntax.mask || isScatter) && is_contained({"*=", "/="}, syntax.assigner))
    return checker.error(
        syntax.assigner, "{0} cannot {1}; write it out with a plain '='",
        syntax.assigner, isScatter ? "scatter" : "take a mask");
  if (syntax.mask && failed(checkHint(checker, syntax.mask->hint, compute)))
    return failure();
  isScatter |= !isWhole && staysInPattern(syntax, *target, *value);
  builder.isAccumulated = isScatter && syntax.assigner != "=";
  Term *root = value;
  if (syntax.mask && !isScatter)
    root = applyMask(builder, *syntax.mask, *target->variable,
                     target->subscripts, value);
  if (!isScatter)
    root = applyAssigner(builder, syntax.assigner, target, root);
  compute.value = builder.finish(root, Purpose::Tensor, left);
  if (!compute.value)
    return failure();
  // Where the value has entries everywhere, what is not stored is a 0.
  if (syntax.assigner == "=" && !isScatter && !root->isEverywhere)
    compute.filledBy = outermostExtreme(*value);
  if (!isWhole || needsRefill(compute))
    return checkUpdate(builder, syntax, std::move(compute), target, left,
                       isScatter);

  for (const Subscript &subscript : target->subscripts)
    compute.at.push_back(subscript.index);
  settleSizes(checker, compute);
  bool updatesDiagonal =
      syntax.assigner != "=" && left.count() < compute.at.size();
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
  IndexSet indices =
      maskTrailingOnes<uint64_t>(builder.formula->indices.size());
  Term *value = result ? builder.scalar(syntax.value.token, result)
                       : checkTerm(builder, syntax.value);
  if (!value ||
      failed(
          checkHolds(checker, target->place, *target->variable, value->type)) ||
      failed(checkTakes(checker, syntax.assigner, operatorOf(syntax.assigner),
                        target->type)))
    return failure();
  return indices.none() ? checkSetEntry(builder, target, syntax, value)
                        : checkCompute(builder, target, indices, syntax, value);
}

} // namespace halley::frontend
