#include "passes/gradient/Step.h"

#include "dialects/ta/Levels.h"
#include "passes/support/Explain.h"
#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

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
  return pool.newIndex(size, "g" + std::to_string(indexCount++));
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
  Statement statement =
      Statement::storing(root, levels, type, loc, backward.labelFor(namesake));
  statement.loops.assign(indices);
  return emitStatement(builder, statement);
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
  return ta::isBoundIndex(subscript) ? pool.coordinate(subscript)
                                     : pool.scalar(subscript);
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
  return rhs ? pool.meet(op, lhs, rhs, type) : pool.map(op, lhs, type);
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
  return used.empty() ? term : pool.sum(used, term);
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
  return term == presence || llvm::is_contained(limitsOf(term), presence)
             ? term
             : pool.filtered(term, presence);
}

Term Step::outside(Term term, Term presence) {
  return pool.filtered(
      term, pool.zerosOf(pool.orZero(pool.ones(presence, term->type))));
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
      else if (mayBeEmpty(index))
        presence = within(presence, pool.unlessEmpty(index));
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
    term = old ? pool.join(Operator::Add, old, term) : term;
  } else if (old && term->hasMatch) {
    // In this form, it costs only the entries that it changes.
    term = pool.join(Operator::Add, old, pool.filtered(term, old));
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
