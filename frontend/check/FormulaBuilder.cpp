#include "frontend/check/FormulaBuilder.h"

using namespace llvm;

namespace halley::frontend {

using ta::Operator;

SmallVector<unsigned> membersOf(IndexSet set) {
  SmallVector<unsigned> members;
  for (uint64_t rest = set.to_ullong(); rest; rest &= rest - 1)
    members.push_back(countr_zero(rest));
  return members;
}

Term *FormulaBuilder::make(Term term) {
  ++checker.function.size;
  return checker.program.keep(std::move(term));
}

Term *FormulaBuilder::whole(Span place, int64_t value, NumberKind type) {
  return make(
      {.kind = Term::Constant,
       .place = place,
       .type = type,
       .constant = mlir::Builder(&checker.context).getI64IntegerAttr(value)});
}

Term *FormulaBuilder::real(Span place, double value) {
  return make(
      {.kind = Term::Constant,
       .place = place,
       .type = NumberKind::Real,
       .constant = mlir::Builder(&checker.context).getF64FloatAttr(value)});
}

Term *FormulaBuilder::scalar(Span place, const Variable *variable) {
  return make({.kind = Term::Scalar,
               .place = place,
               .type = variable->kind,
               .variable = variable});
}

Term *FormulaBuilder::coordinate(Span place, unsigned index) {
  return make({.kind = Term::Coordinate,
               .place = place,
               .type = NumberKind::Long,
               .index = index});
}

Term *FormulaBuilder::access(Span place, const Variable *tensor,
                             std::vector<Subscript> subscripts) {
  checker.tensorUses.push_back({place, tensor});
  for (auto [dimension, subscript] : llvm::enumerate(subscripts))
    if (!subscript.fixed)
      formula->indices[subscript.index].uses.push_back(
          {subscript.place, tensor, static_cast<unsigned>(dimension),
           tensor->labels[dimension]});
  return make({.kind = Term::Access,
               .place = place,
               .type = tensor->kind,
               .variable = tensor,
               .subscripts = std::move(subscripts)});
}

Term *FormulaBuilder::map(Span place, Operator op, Term *operand) {
  if (!operand)
    return nullptr;
  return make({Term::Map,
               place,
               widen(op, operand->type, operand->type),
               {operand},
               op});
}

static NumberKind resultType(const Term &term) {
  if (term.kind == Term::Test)
    return NumberKind::Whole;
  // A join may pass on either side, so it needs a type that holds both.
  if (term.kind != Term::Join && term.op == Operator::First)
    return term.operands[0]->type;
  if (term.kind != Term::Join && term.op == Operator::Second)
    return term.operands[1]->type;
  return term.operandType();
}

Term *FormulaBuilder::binary(Term::Kind kind, Span place, Operator op,
                             Term *left, Term *right) {
  if (!left || !right)
    return nullptr;
  Term *term = make({kind, place, {}, {left, right}, op});
  term->type = resultType(*term);
  return term;
}

Term *FormulaBuilder::zeroFilled(Span place, Operator op, Term *left,
                                 Term *right) {
  Term *join = binary(Term::Join, place, op, left, right);
  // Adding 0 changes nothing, and a plain join is cheaper.
  if (join)
    join->isZeroFilled = op != Operator::Add;
  return join;
}

Term *FormulaBuilder::isZero(Span place, Term *operand) {
  return binary(Term::Test, place, Operator::Eq, operand, whole(place, 0));
}

Term *FormulaBuilder::has(Span place, Term *operand) {
  return operand ? make({Term::Has, place, NumberKind::Whole, {operand}})
                 : nullptr;
}

Term *FormulaBuilder::select(Span place, Term *value, Term *condition) {
  return binary(Term::Select, place, Operator::First, value, condition);
}

std::optional<unsigned> FormulaBuilder::index(StringRef name, Span place) {
  std::vector<Index> &indices = formula->indices;
  unsigned number =
      std::ranges::find(indices, name, &Index::name) - indices.begin();
  if (number == limits::indices) {
    checker.error(place,
                  "this statement has more than {0} indices; split it in two",
                  limits::indices);
    return std::nullopt;
  }
  if (number == indices.size())
    indices.push_back({name, place});
  return number;
}

/// A name that is neither a variable nor a subscript has no meaning.
LogicalResult FormulaBuilder::checkIndicesHaveSizes(Purpose purpose) {
  Scope &scope = checker.scope;
  bool allHaveSizes = true;
  for (const Index &index : formula->indices) {
    if (!index.uses.empty())
      continue;
    allHaveSizes = false;
    bool isLabel = scope.find(index.name) != nullptr;
    if (purpose == Purpose::Subscript &&
        (isLabel || closestTo(index.name, scope.visibleNames()).empty()))
      return reportLeftover(index, purpose);
    if (isLabel)
      checker.error(index.place,
                    "label '{0}' subscripts no tensor in this statement, so it "
                    "has no value; for its size, write dim(A, 0)",
                    index.name);
    else
      scope.reportUndeclared(index.place);
  }
  return success(allHaveSizes);
}

Diagnostic &FormulaBuilder::reportLeftover(const Index &index,
                                           Purpose purpose) {
  if (purpose == Purpose::Subscript)
    return checker.error(
        formula->text,
        "a subscript cannot be computed from index '{0}'; it must be an index "
        "name alone, or a scalar. To shift or gather, multiply by a tensor of "
        "ones, such as S[i, k] = k == i + 1",
        index.name);
  StringRef wayOut = "";
  if (purpose == Purpose::Tensor)
    wayOut = ", or put it on the left side";
  else if (purpose == Purpose::ScalarVariable)
    wayOut = ", or declare a Tensor: a 'var' holds one number";
  return checker.error(index.place,
                       "index '{0}' is left over; reduce it with SUM(...){1}",
                       index.name, wayOut);
}

/// Where `index` stands in a part of the term that leaves it unreduced.
static Span findFreeUse(const Term &term, unsigned index) {
  for (const Subscript &subscript : term.subscripts)
    if (!subscript.fixed && subscript.index == index)
      return subscript.place;
  for (const Term *operand : term.operands)
    if (operand->free[index])
      return findFreeUse(*operand, index);
  return term.place;
}

const Formula *FormulaBuilder::finish(Term *root, Purpose purpose,
                                      IndexSet target) {
  formula->root = root;
  if (!root || failed(checkIndicesHaveSizes(purpose)) ||
      failed(placeReductions(*formula, target, checker.diagnostics)))
    return nullptr;
  warnOfFalseIndices(*root, assigned, checker.diagnostics);
  IndexSet leftover = root->free & ~target;
  if (leftover.none())
    return formula;
  unsigned first = membersOf(leftover).front();
  return reportLeftover(
      {formula->indices[first].name, findFreeUse(*root, first)}, purpose);
}

} // namespace halley::frontend
