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
    if (subscript.isBare())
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
  NumberKind type = widen(op, operand->type, operand->type);
  return make({Term::Map,
               place,
               ta::traitsOf(op).givesReal ? partKindOf(type) : type,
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

std::optional<unsigned> FormulaBuilder::freshIndex(Span place) {
  std::optional<unsigned> number = index("", place);
  if (number)
    formula->indices[*number].name = "at";
  return number;
}

/// A name that is neither a variable nor a subscript has no meaning.
LogicalResult FormulaBuilder::checkIndicesHaveSizes() {
  Scope &scope = checker.scope;
  bool allHaveSizes = true;
  for (Index &index : formula->indices) {
    if (!index.uses.empty() ||
        (index.isInSubscript && succeeded(takeSizeOfLabel(index))))
      continue;
    allHaveSizes = false;
    if (index.isInSubscript)
      continue;
    if (scope.find(index.name))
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
    if (subscript.isBare() && subscript.index == index)
      return subscript.place;
  for (const Term *operand : term.inner())
    if (operand->free[index])
      return findFreeUse(*operand, index);
  return term.place;
}

const Formula *FormulaBuilder::finish(Term *root, Purpose purpose,
                                      IndexSet target) {
  formula->root = root;
  if (!root || failed(checkComplexOperands(checker, *root)) ||
      failed(checkIndicesHaveSizes()) ||
      failed(placeReductions(*formula, *root, target, checker.diagnostics)))
    return nullptr;
  if (purpose == Purpose::Real && isComplex(root->type))
    return checker.error(formula->text,
                         "a complex number cannot stand here; write real(...), "
                         "imag(...) or abs(...)");
  warnOfFalseIndices(*root, assigned, checker.diagnostics, isAccumulated);
  IndexSet leftover = root->free & ~target;
  if (leftover.count() == (purpose == Purpose::Find ? 1 : 0))
    return formula;
  if (purpose == Purpose::Find)
    return checker.error(
        formula->text,
        "find needs one index left, as in find(x[i] > 0), but this has {0}",
        leftover.count());
  unsigned first = membersOf(leftover).front();
  return reportLeftover(
      {formula->indices[first].name, findFreeUse(*root, first)}, purpose);
}

} // namespace halley::frontend
