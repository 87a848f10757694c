#include "passes/gradient/Step.h"

#include "dialects/ta/Levels.h"
#include "passes/support/Explain.h"
#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

static ta::TensorType formatOf(Value value) {
  return dyn_cast<ta::TensorType>(value.getType());
}

//===-- Backward ----------------------------------------------------------===//

ArrayRef<Value> Backward::sizesOf(Value tensor) {
  SmallVector<Value> &known = sizes[tensor];
  OpBuilder after(tensor.getContext());
  after.setInsertionPointAfterValue(tensor);
  while (known.size() < formatOf(tensor).getRank())
    known.push_back(
        after.createOrFold<ta::DimOp>(tensor.getLoc(), tensor, known.size()));
  return known;
}

StringAttr Backward::labelFor(Value value) {
  auto maker = value ? value.getDefiningOp<ta::ComputeOp>() : nullptr;
  StringRef name = maker ? maker.getLabel() : "";
  if (value && name.empty())
    for (Operation *user : value.getUsers())
      if (auto access = dyn_cast<ta::AccessOp>(user))
        name = access.getLabel();
  return builder.getStringAttr(name.empty() ? "gradient" : "d" + name.str());
}

void Backward::refuse(Location loc, const Twine &cause) {
  if (!std::exchange(hasFailed, true))
    refuseProgram(loc, "no gradient goes through " + cause);
}

//===-- Terms -------------------------------------------------------------===//

Index Step::newIndex(Value size) {
  OpBuilder nowhere(loc.getContext());
  std::string name = "g" + std::to_string(binders.size());
  binders.emplace_back(ta::ReduceOp::create(
      nowhere, loc, ta::EntryType::get(nowhere.getI64Type()), Operator::Add,
      size, StringRef(name)));
  return binders.back()->getBody()->getArgument(0);
}

Step::IndexList Step::indicesFor(Value tensor) {
  if (!formatOf(tensor))
    return {};
  return llvm::map_to_vector(backward.sizesOf(tensor),
                             [&](Value size) { return newIndex(size); });
}

Term Step::at(Value tensor, ArrayRef<Index> indices) {
  if (!formatOf(tensor))
    return pool.scalar(tensor);
  auto maker = tensor.getDefiningOp<ta::ComputeOp>();
  StringRef name = backward.labelFor(tensor).getValue();
  name.consume_front("d");
  return pool.access(maker ? maker.getLabelAttr() : builder.getStringAttr(name),
                     tensor, formatOf(tensor).byLevel(indices));
}

Value Step::make(Type type, Value namesake, ArrayRef<Index> indices,
                 Term root) {
  auto format = dyn_cast<ta::TensorType>(type);
  if (!format && root->is(Scalar))
    return emitScalar(builder, loc, root);
  IndexList levels = format ? format.byLevel(indices) : IndexList();
  if (root->is(Access) && format && format.isDense() &&
      root->format == format && root->indices == levels)
    return root->value;
  return emitStatement(builder, {.loc = loc,
                                 .label = backward.labelFor(namesake),
                                 .type = type,
                                 .fill = ta::numberAttr(root->type, 0),
                                 .loops = IndexList(indices),
                                 .levels = levels,
                                 .root = root});
}

Term Step::store(Term term) {
  if (term->is(Scalar) || term->free.size() > ta::TensorType::maxRank)
    return term;
  StringAttr label =
      builder.getStringAttr(backward.labelFor(subject).getValue() + "#part");
  return storeTerm(builder, term, label,
                   {.loc = loc, .type = term->type, .root = term}, pool);
}

Term Step::storeDensely(Term term) {
  if (Term known = denseCopies.lookup(term))
    return known;
  for (Term access : accessesIn(term)) {
    Indices dense;
    for (auto [level, index] : llvm::enumerate(access->indices))
      if (ta::traitsOf(access->format, level).costsItsSize &&
          term->free.contains(index))
        dense.insert(index);
    if (dense.empty() || dense.size() < term->free.size())
      continue;
    auto format = ta::TensorType::inOrder(
        term->type, SmallVector<ta::LevelKind>(dense.size(), ta::LevelKind::D),
        access->format.getIndexWidth());
    Value stored = make(format, subject, dense.getArrayRef(), term);
    return denseCopies[term] = at(stored, dense.getArrayRef());
  }
  return nullptr;
}

Term Step::coordinateOf(Value subscript) {
  if (!ta::isBoundIndex(subscript))
    return pool.scalar(subscript);
  return pool.make({.kind = Coordinate,
                    .type = builder.getI64Type(),
                    .indices = {subscript}});
}

Term Step::apply(Operator op, Term lhs, Term rhs) {
  Type type = lhs->type;
  Term one = pool.number(type, 1);
  if (rhs == one &&
      llvm::is_contained({Operator::Mul, Operator::Div, Operator::Pow}, op))
    return lhs;
  if (lhs == one && op == Operator::Mul)
    return rhs;
  if (lhs->is(Scalar) && (!rhs || rhs->is(Scalar))) {
    Value left = emitScalar(builder, loc, lhs);
    return pool.scalar(
        ta::emitBinary(builder, loc, op, left,
                       rhs ? emitScalar(builder, loc, rhs) : Value(), type));
  }
  return rhs ? pool.meet(op, lhs, rhs, type)
             : pool.make(
                   {.kind = Map, .type = type, .op = op, .operands = {lhs}});
}

Term Step::join(Operator op, Term lhs, Term rhs) {
  return pool.make(
      {.kind = Join, .type = lhs->type, .op = op, .operands = {lhs, rhs}});
}

Term Step::sumOver(ArrayRef<Index> indices, Term term) {
  IndexList used;
  for (Index index : indices)
    if (term->free.contains(index))
      used.push_back(index);
    else
      term = apply(
          Operator::Mul, term,
          pool.scalar(ta::emitCast(builder, loc, sizeOf(index), term->type)));
  if (used.empty())
    return term;
  Term sum = pool.reduce(Operator::Add, used, term);
  return term->isEverywhere ? pool.full(sum, pool.number(sum->type, 0)) : sum;
}

Term Step::slopeOf(const ta::Slope &slope, Term x, Term y, Term z) {
  switch (slope.kind) {
  case ta::Slope::Number:
    return pool.number(z->type, slope.number);
  case ta::Slope::Left:
    return x;
  case ta::Slope::Right:
    return y;
  case ta::Slope::Result:
    return z;
  case ta::Slope::Applied:
    Term lhs = slopeOf(slope.operands[0], x, y, z);
    return apply(slope.op, lhs,
                 slope.operands.size() > 1 ? slopeOf(slope.operands[1], x, y, z)
                                           : nullptr);
  }
}

//===-- Presence ----------------------------------------------------------===//

Term Step::within(Term term, Term presence) {
  if (!term || !presence)
    return term ? term : presence;
  SmallVector<Term> limits;
  addLimitingAccesses(term, limits);
  return term == presence || llvm::is_contained(limits, presence)
             ? term
             : pool.filtered(term, presence);
}

Term Step::outside(Term term, Term presence) {
  Term zero = pool.number(term->type, 0);
  Term count = pool.full(
      pool.meet(Operator::Pair, presence, presence, term->type), zero);
  return pool.filtered(
      term, pool.nonzero(apply(Operator::Eq, count, zero), /*isRare=*/false));
}

Term Step::presenceOf(Term term) {
  if (term->isEverywhere)
    return nullptr;
  switch (term->presence()) {
  case ta::Presence::Stored:
  case ta::Presence::Everywhere:
  case ta::Presence::Tested:
    return term;
  case ta::Presence::Intersection:
    return within(presenceOf(term->lhs()),
                  term->is(Meet) ? presenceOf(term->rhs()) : nullptr);
  case ta::Presence::Union: {
    Term left = presenceOf(term->lhs()), right = presenceOf(term->rhs());
    return left && right ? eitherOf(left, right, pool) : nullptr;
  }
  case ta::Presence::Projected:
    Term presence = presenceOf(term->operand());
    IndexList used;
    for (Index index : term->indices)
      if (presence && presence->free.contains(index))
        used.push_back(index);
      else if (knownSizeOf(index).value_or(0) == 0)
        presence = within(presence, pool.nonzero(pool.scalar(sizeOf(index)),
                                                 /*isRare=*/false));
    return used.empty() ? presence : pool.reduce(Operator::Any, used, presence);
  }
}

//===-- Adjoints ----------------------------------------------------------===//

Value Step::adjointOf(Value value) {
  if (Value known = backward.adjoints.lookup(value))
    return known;
  ta::TensorType format = formatOf(value);
  if (format && format.isDense())
    return ta::EmptyOp::create(builder, loc, format, backward.sizesOf(value));
  IndexList indices = indicesFor(value);
  Term zero = pool.number(ta::elementTypeOf(value.getType()), 0);
  return make(value.getType(), value, indices,
              format ? pool.filtered(zero, at(value, indices)) : zero);
}

void Step::addAdjoint(Value value, Value change) {
  if (!backward.activity.has(value) ||
      backward.adjoints.try_emplace(value, change).second)
    return;
  IndexList indices = indicesFor(value);
  emitChange(value,
             {formatOf(value) ? formatOf(value).byLevel(indices) : indices,
              at(change, indices)});
}

void Step::send(Value value, ArrayRef<Term> coordinates, Term term,
                ArrayRef<Index> scope) {
  IndexList levels, rest(scope);
  for (auto [level, coordinate] : llvm::enumerate(coordinates)) {
    if (coordinate->is(Coordinate) &&
        llvm::is_contained(rest, coordinate->indices[0])) {
      levels.push_back(coordinate->indices[0]);
      llvm::erase(rest, levels.back());
      continue;
    }
    levels.push_back(newIndex(
        backward.sizesOf(value)[formatOf(value).getDimensions()[level]]));
    term = pool.filtered(term, pool.match(levels.back(), coordinate));
  }
  term = sumOver(rest, term);
  for (Change &change : changes[value])
    if (change.levels == levels && change.term == term) {
      ++change.count;
      return;
    }
  changes[value].push_back({levels, term});
}

void Step::emitChange(Value value, const Change &change) {
  ta::TensorType format = formatOf(value);
  IndexList indices =
      format ? byDimension<Index>(format, change.levels) : IndexList();
  Term term = apply(Operator::Mul, change.term, change.count);
  Term zero = pool.number(term->type, 0);
  Value sum = backward.adjoints.lookup(value);
  Term old = sum ? at(sum, indices) : nullptr;
  if (!format) {
    term = pool.scalar(make(value.getType(), value, {}, term));
    term = old ? apply(Operator::Add, old, term) : term;
  } else if (format.isDense()) {
    term = old ? join(Operator::Add, old, term) : term;
  } else if (old && term->hasMatch) {
    // In this form, it costs only the entries that it changes.
    term = join(Operator::Add, old, pool.filtered(term, old));
  } else {
    term = withoutIdleDefault(pool.full(term, zero), pool);
    term = old ? apply(Operator::Add, old, term)
               : pool.filtered(term, at(value, indices));
  }
  backward.adjoints[value] = make(value.getType(), value, indices, term);
}

/// An op that changes part of a dense tensor passes the rest of its adjoint on.
/// That is then updated in place, so all that reads it must come first.
void Step::emitChanges() {
  auto passesOn = [](const Change &change) {
    Term term = change.term->is(Join, Operator::Second) ? change.term->lhs()
                                                        : change.term;
    return term->is(Access) && term->isEverywhere &&
           term->indices == change.levels;
  };
  auto waiting = changes.takeVector();
  std::ranges::stable_partition(waiting, [&](auto &each) {
    return llvm::none_of(each.second, passesOn);
  });
  for (auto &[value, parts] : waiting) {
    std::ranges::stable_partition(parts, passesOn);
    for (Change &part : llvm::drop_begin(parts))
      if (passesOn(parts[0]) && parts[0].term->is(Join) &&
          !part.term->isEverywhere)
        part.term = part.term->free.empty() ? part.term : store(part.term);
    for (const Change &part : parts)
      emitChange(value, part);
  }
}

} // namespace halley
