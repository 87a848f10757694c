#include "passes/support/Term.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;

static ta::Binder binderOf(BlockArgument index) {
  return cast<ta::Binder>(index.getOwner()->getParentOp());
}

Value sizeOf(Index index) {
  auto argument = cast<BlockArgument>(index);
  return binderOf(argument).getSizes()[argument.getArgNumber()];
}

std::optional<int64_t> knownSizeOf(Index index) {
  return getConstantIntValue(sizeOf(index));
}

double largestSizeOf(Index index) {
  return static_cast<double>(knownSizeOf(index).value_or(INT64_MAX));
}

bool mayBeEmpty(Index index) { return knownSizeOf(index).value_or(0) <= 0; }

ta::TensorType formatOf(Value value) {
  return dyn_cast<ta::TensorType>(value.getType());
}

StringRef nameOf(Index index) {
  auto argument = cast<BlockArgument>(index);
  return cast<StringAttr>(
      binderOf(argument).getIndexNames()[argument.getArgNumber()]);
}

bool TermNode::isZero() const {
  return constant && llvm::all_of(ta::partsOf(constant), [](TypedAttr part) {
           return matchPattern(part, m_Zero()) ||
                  matchPattern(part, m_AnyZeroFloat());
         });
}

bool TermNode::isFiniteConstant() const {
  return constant && llvm::all_of(ta::partsOf(constant), [](TypedAttr part) {
           auto real = dyn_cast<FloatAttr>(part);
           return !real || real.getValue().isFinite();
         });
}

const void *TermNode::patternKey() const {
  if (temporary)
    return temporary;
  return pattern ? pattern.getAsOpaquePointer() : value.getAsOpaquePointer();
}

ta::Presence TermNode::presence() const {
  switch (kind) {
  case Access:
    return ta::Presence::Stored;
  case Scalar:
  case Coordinate:
  case Random:
  case Full:
    return ta::Presence::Everywhere;
  case Gather:
  case Map:
  case Meet:
    return ta::Presence::Intersection;
  case Join:
    return ta::Presence::Union;
  case Match:
  case Nonzero:
    return ta::Presence::Tested;
  case Reduce:
    return ta::Presence::Projected;
  }
}

static void deriveProperties(TermNode &node) {
  node.isEverywhere =
      ta::isEverywhere(node.presence(), node.format && node.format.isDense(),
                       node.operands, std::mem_fn(&TermNode::isEverywhere));
  node.hasMatch = node.is(Match);
  node.hasSparseAccess = node.isSparseAccess() || node.hasMatch;
  node.hasReduction = node.is(Reduce);
  node.free.clear();
  for (Term operand : node.operands) {
    node.free.insert_range(operand->free);
    node.hasSparseAccess |= operand->hasSparseAccess;
    node.hasMatch |= operand->hasMatch;
    node.hasReduction |= operand->hasReduction;
  }
  if (node.is(Reduce))
    node.free.set_subtract(node.indices);
  else
    node.free.insert_range(
        llvm::make_filter_range(node.indices, ta::isBoundIndex));
}

static auto contentOf(Term term) {
  return std::tuple(term->kind, term->type, term->op, term->isZeroFilled,
                    term->isRare, ArrayRef(term->operands),
                    ArrayRef(term->indices), term->value,
                    Attribute(term->constant), term->temporary);
}

unsigned TermPool::ByContent::getHashValue(Term term) {
  return llvm::hash_value(contentOf(term));
}

bool TermPool::ByContent::isEqual(Term a, Term b) {
  auto isMarker = [](Term term) {
    return term == getEmptyKey() || term == getTombstoneKey();
  };
  return a == b ||
         (!isMarker(a) && !isMarker(b) && contentOf(a) == contentOf(b));
}

Term TermPool::make(TermNode node) {
  if (auto found = known.find(&node); found != known.end())
    return *found;
  deriveProperties(node);
  return *known.insert(&nodes.emplace_back(std::move(node))).first;
}

Index TermPool::newIndex(Value size, StringRef name) {
  OpBuilder nowhere(size.getContext());
  binders.emplace_back(ta::ReduceOp::create(
      nowhere, size.getLoc(), ta::EntryType::get(nowhere.getI64Type()),
      ta::Operator::Add, size, name));
  return binders.back()->getBody()->getArgument(0);
}

Term TermPool::access(StringAttr label, Value tensor,
                      ArrayRef<Index> subscripts) {
  auto format = llvm::cast<ta::TensorType>(tensor.getType());
  return make({.kind = Access,
               .type = format.getElementType(),
               .indices = llvm::to_vector<4>(subscripts),
               .value = tensor,
               .format = format,
               .label = label});
}

Term TermPool::map(ta::Operator op, Term term, Type type) {
  return make({.kind = Map, .type = type, .op = op, .operands = {term}});
}

Term TermPool::cast(Term term, Type type) {
  return term->type == type ? term : map(ta::Operator::Cast, term, type);
}

Term TermPool::scalar(Value value, LocationAttr loc) {
  if (TypedAttr known = ta::constantOf(value))
    return constant(known, loc);
  Type type = value.getType();
  if (type.isIndex())
    type = IntegerType::get(type.getContext(), 64);
  return make({.kind = Scalar, .type = type, .value = value, .loc = loc});
}

Term TermPool::constant(TypedAttr value, LocationAttr loc) {
  if (value.getType().isIndex())
    value = IntegerAttr::get(IntegerType::get(value.getContext(), 64),
                             llvm::cast<IntegerAttr>(value).getInt());
  return make(
      {.kind = Scalar, .type = value.getType(), .constant = value, .loc = loc});
}

Term TermPool::number(Type type, double value) {
  return constant(ta::numberAttr(type, value));
}

Term TermPool::coordinate(Index index) {
  return make({.kind = Coordinate,
               .type = IntegerType::get(index.getContext(), 64),
               .indices = {index}});
}

Term TermPool::join(ta::Operator op, Term lhs, Term rhs) {
  return make(
      {.kind = Join, .type = lhs->type, .op = op, .operands = {lhs, rhs}});
}

Term TermPool::meet(ta::Operator op, Term lhs, Term rhs, Type type) {
  return make({.kind = Meet, .type = type, .op = op, .operands = {lhs, rhs}});
}

Term TermPool::product(Term lhs, Term rhs) {
  return meet(ta::Operator::Mul, lhs, rhs, lhs->type);
}

Term TermPool::filtered(Term term, Term filter) {
  return meet(ta::Operator::First, term, filter, term->type);
}

Term TermPool::ones(Term term, Type type) {
  return meet(ta::Operator::Pair, term, term, type);
}

Term TermPool::full(Term term, Term otherwise) {
  return make(
      {.kind = Full, .type = term->type, .operands = {term, otherwise}});
}

Term TermPool::match(Index index, Term term) {
  return make({.kind = Match,
               .type = term->type,
               .operands = {term},
               .indices = {index}});
}

Term TermPool::nonzero(Term term, bool isRare) {
  return make({.kind = Nonzero,
               .type = term->type,
               .isRare = isRare,
               .operands = {term}});
}

Term TermPool::zerosOf(Term term) {
  return nonzero(
      meet(ta::Operator::Eq, term, number(term->type, 0), term->type));
}

Term TermPool::attains(Term term, Term extreme) {
  // A NaN wins, and then it is the extreme too.
  Type type = term->type;
  return nonzero(meet(ta::Operator::Or,
                      meet(ta::Operator::Eq, term, extreme, type),
                      meet(ta::Operator::Ne, term, term, type), type));
}

Term TermPool::reduce(ta::Operator op, ArrayRef<Index> indices, Term body) {
  Type type = ta::traitsOf(op).givesCoordinate
                  ? IntegerType::get(body->type.getContext(), 64)
                  : body->type;
  return make({.kind = Reduce,
               .type = type,
               .op = op,
               .operands = {body},
               .indices = llvm::to_vector<4>(indices)});
}

Term TermPool::sum(ArrayRef<Index> indices, Term body) {
  Term total = reduce(ta::Operator::Add, indices, body);
  return body->isEverywhere ? orZero(total) : total;
}

Term TermPool::withOperands(Term term, ArrayRef<Term> operands) {
  if (operands == ArrayRef(term->operands))
    return term;
  TermNode node = *term;
  node.operands.assign(operands.begin(), operands.end());
  return make(std::move(node));
}

Term TermPool::rewrite(Term term, function_ref<Term(Term)> change) {
  auto operands = llvm::map_to_vector<2>(
      term->operands, [&](Term operand) { return rewrite(operand, change); });
  return change(withOperands(term, operands));
}

Term withoutIdleDefault(Term term, TermPool &pool) {
  if (term->is(Full) && term->lhs()->isEverywhere)
    return term->lhs();
  if (term->is(Nonzero) && term->operand()->defaultsToZero())
    return pool.withOperands(term, term->operand()->lhs());
  return term;
}

std::optional<unsigned> passedOperand(Term term) {
  ta::OperatorTraits traits = ta::traitsOf(term->op);
  if (!term->is(Meet) || traits.ignoresLeft == traits.ignoresRight)
    return std::nullopt;
  return traits.ignoresLeft ? 1 : 0;
}

Term withoutFilters(Term term) {
  while (std::optional<unsigned> passed = passedOperand(term))
    term = term->operands[*passed];
  return term;
}

Term withoutCast(Term term) {
  return term->is(Map, ta::Operator::Cast) ? term->operand() : term;
}

SmallVector<Term> coordinatesOfGather(Term gather) {
  SmallVector<Term> coordinates(formatOf(gather->value).getRank());
  Term rest = gather->operand();
  for (Term &coordinate : llvm::reverse(llvm::drop_begin(coordinates))) {
    if (!rest->is(Meet, ta::Operator::Add) ||
        !rest->lhs()->is(Meet, ta::Operator::Mul) ||
        !rest->lhs()->rhs()->is(Scalar))
      return {};
    coordinate = rest->rhs();
    rest = rest->lhs()->lhs();
  }
  coordinates.front() = rest;
  return coordinates;
}

ta::Operator extremeOf(Term reduce) {
  return reduce->op == ta::Operator::Argmax ? ta::Operator::Max
                                            : ta::Operator::Min;
}

bool haveSameIndices(Term a, Term b) {
  return a->free.size() == b->free.size() &&
         llvm::set_is_subset(a->free, b->free);
}

bool isRepeatable(Term term) {
  return !term->is(Reduce, ta::Operator::Add) &&
         !term->is(Reduce, ta::Operator::Mul) &&
         ta::traitsOf(term->op).libraryOp.empty() &&
         llvm::all_of(term->operands, isRepeatable);
}

void walk(Term term, function_ref<void(Term)> visit) {
  visit(term);
  for (Term operand : term->operands)
    walk(operand, visit);
}

SmallVector<Term> accessesIn(Term term) {
  llvm::SetVector<Term, SmallVector<Term>> accesses;
  walk(term, [&](Term inner) {
    if (inner->is(Access))
      accesses.insert(inner);
  });
  return accesses.takeVector();
}

} // namespace halley
