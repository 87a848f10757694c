// Calls within an expression.

#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"

using namespace llvm;

namespace halley::frontend {

using ta::Operator;

static Term *reduce(FormulaBuilder &builder, Span place, Operator fold,
                    Term *operand) {
  bool givesLong = ta::traitsOf(fold).givesCoordinate ||
                   (fold == Operator::Add && operand->type == NumberKind::Int);
  return builder.make({.kind = Term::Reduce,
                       .place = place,
                       .type = givesLong ? NumberKind::Long : operand->type,
                       .operands = {operand},
                       .fold = fold});
}

static Term *count(FormulaBuilder &builder, Span place, Term *operand) {
  if (operand->kind == Term::Test)
    return builder.checker.error(
        place, "COUNT of a comparison would count every coordinate; to count "
               "where it holds, write SUM");
  Term *one = builder.whole(place, 1, NumberKind::Long);
  return reduce(
      builder, place, Operator::Add,
      builder.binary(Term::Meet, place, Operator::Second, operand, one));
}

static Term *meet(FormulaBuilder &builder, Span place, Operator op, Term *left,
                  Term *right) {
  if (op == Operator::Quot && !isInteger(std::max(left->type, right->type)))
    return builder.checker.error(
        place, "div takes whole numbers; for reals, write floor(a / b)");
  return builder.binary(Term::Meet, place, op, left, right);
}

/// How many `where`s lie within each other's conditions, at most.
static unsigned conditionDepth(const Term &term) {
  unsigned depth = 0;
  for (const Term *inner : term.inner())
    depth =
        std::max(depth, conditionDepth(*inner) + (term.kind == Term::Where &&
                                                  inner == term.operands[0]));
  return depth;
}

static Term *where(FormulaBuilder &builder, Span place,
                   ArrayRef<Term *> operands) {
  Term *term =
      builder.make({Term::Where, place,
                    widen(Operator::Add, operands[1]->type, operands[2]->type),
                    to_vector<2>(operands)});
  if (conditionDepth(*term) <= limits::conditions)
    return term;
  return builder.checker.error(place,
                               "conditions of where are nested more than {0} "
                               "deep; assign one to a tensor first",
                               limits::conditions);
}

/// `CUMSUM`, `RANK` and `TOP`.
static Term *checkAlong(FormulaBuilder &builder, ta::Along along,
                        const ast::Expression &call) {
  Checker &checker = builder.checker;
  const ast::Expression &name = call.operands[1];
  if (!isIndexName(checker, name))
    return checker.error(name.text,
                         "the second argument of {0} is the index to go along, "
                         "as in {0}(x[i], i{1})",
                         call.token, along == ta::Along::Top ? ", 3" : "");
  Term *operand = checkTerm(builder, call.operands[0]);
  std::optional<unsigned> index = builder.index(name.token, name.token);
  if (!operand || !index)
    return nullptr;
  bool givesLong = along == ta::Along::Rank ||
                   (along == ta::Along::Sum && isInteger(operand->type));
  Term term{.kind = Term::Along,
            .place = call.token,
            .type = givesLong ? NumberKind::Long : operand->type,
            .operands = {operand},
            .index = *index,
            .along = along};
  for (const ast::Expression &count : drop_begin(call.operands, 2))
    if (!term.subscripts
             .emplace_back(count.text, 0, checkScalar(checker, count))
             .fixed)
      return nullptr;
  return builder.make(std::move(term));
}

/// Indices are matched by name, so a transpose is its operand.
static Term *checkTranspose(FormulaBuilder &builder,
                            const ast::Expression &call) {
  const ast::Expression &access = call.operands[0], &order = call.operands[1];
  if (access.kind != ast::Expression::Access ||
      order.kind != ast::Expression::Order)
    return builder.checker.error(call.token,
                                 "transpose takes a tensor and a new order of "
                                 "its indices: transpose(A[i, j], {{j, i})");
  Term *term = checkTerm(builder, access);
  if (!term || std::ranges::is_permutation(access.operands, order.names, {},
                                           &ast::Expression::text))
    return term;
  return builder.checker.error(order.text,
                               "{0} must list each index of {1} once",
                               order.text, access.text);
}

/// `nnz` and `dim`.
static Term *checkMeasure(FormulaBuilder &builder, Term::Kind kind,
                          const ast::Expression &call) {
  Checker &checker = builder.checker;
  Term term{kind, call.token, NumberKind::Long};
  term.variable = checkTensorArgument(checker, call.operands[0], call.token);
  if (!term.variable)
    return nullptr;
  for (const ast::Expression &which : drop_begin(call.operands)) {
    const Formula *dimension = checkScalar(checker, which);
    if (!dimension)
      return nullptr;
    term.subscripts.push_back({.place = which.text, .fixed = dimension});
  }
  return builder.make(std::move(term));
}

static Term *checkResult(FormulaBuilder &builder,
                         const ast::Expression &syntax) {
  Checker &checker = builder.checker;
  const Call *call = checkCall(checker, syntax);
  if (!call)
    return nullptr;
  ArrayRef<Argument> results = call->callee->results;
  if (results.empty())
    return checker.error(syntax.token,
                         "'{0}' returns no value; make its call a statement of "
                         "its own",
                         syntax.token);
  if (results.size() > 1 || results[0].tensor)
    return checker.error(syntax.token,
                         "'{0}' returns {1}, so its call must be the whole "
                         "right side of an assignment with a plain '='",
                         syntax.token,
                         results.size() > 1 ? counted(results.size(), "value")
                                            : "a tensor");
  return builder.make({.kind = Term::Result,
                       .place = syntax.token,
                       .type = results[0].scalar->root->type,
                       .call = call});
}

/// Checks arguments that are all part of the expression, and passes them on.
static Term *withOperands(FormulaBuilder &builder, const ast::Expression &call,
                          function_ref<Term *(ArrayRef<Term *>)> make) {
  auto operands = map_to_vector(call.operands, [&](const auto &argument) {
    return checkTerm(builder, argument);
  });
  if (is_contained(operands, nullptr))
    return nullptr;
  for (Term *operand : operands)
    operand->isEnclosed = true;
  return make(operands);
}

// NOLINTNEXTLINE(readability-function-size): a table.
Term *checkCallTerm(FormulaBuilder &builder, const ast::Expression &call) {
  Checker &checker = builder.checker;
  const BuiltIn *builtIn = findBuiltIn(checker, call);
  if (!builtIn)
    return checkResult(builder, call);
  if (builtIn->kind < BuiltIn::Read &&
      failed(checkArgumentCount(checker, call, *builtIn)))
    return nullptr;
  Span place = call.token;
  Operator op = builtIn->op;
  auto with = [&](auto make) { return withOperands(builder, call, make); };
  switch (builtIn->kind) {
  case BuiltIn::Map:
    return with([&](auto x) { return builder.map(place, op, x[0]); });
  case BuiltIn::ZeroFilled:
    return with(
        [&](auto x) { return builder.zeroFilled(place, op, x[0], x[1]); });
  case BuiltIn::Meet:
    return with([&](auto x) { return meet(builder, place, op, x[0], x[1]); });
  case BuiltIn::Where:
    return with([&](auto x) { return where(builder, place, x); });
  case BuiltIn::Cumsum:
    return checkAlong(builder, ta::Along::Sum, call);
  case BuiltIn::Rank:
    return checkAlong(builder, ta::Along::Rank, call);
  case BuiltIn::Top:
    return checkAlong(builder, ta::Along::Top, call);
  case BuiltIn::Has:
    return with([&](auto x) { return builder.has(place, x[0]); });
  case BuiltIn::Full:
    return with([&](auto x) {
      return builder.binary(Term::Full, place, op, x[0], x[1]);
    });
  case BuiltIn::Select:
    return with([&](auto x) { return builder.select(place, x[0], x[1]); });
  case BuiltIn::Reduce:
    return with([&](auto x) { return reduce(builder, place, op, x[0]); });
  case BuiltIn::Count:
    return with([&](auto x) { return count(builder, place, x[0]); });
  case BuiltIn::Transpose:
    return checkTranspose(builder, call);
  case BuiltIn::Nnz:
    return checkMeasure(builder, Term::Nnz, call);
  case BuiltIn::Dim:
    return checkMeasure(builder, Term::Dim, call);
  case BuiltIn::Random:
    return builder.make({Term::Random, place, NumberKind::Double});
  case BuiltIn::Time:
    return builder.make({Term::Time, place, NumberKind::Double});
  case BuiltIn::Read:
  case BuiltIn::Find:
  case BuiltIn::Pack:
  case BuiltIn::Unpack:
  case BuiltIn::Factorise:
  case BuiltIn::Grad:
  case BuiltIn::Print:
  case BuiltIn::Show:
  case BuiltIn::Write:
  case BuiltIn::PrintElapsed:
  case BuiltIn::Range:
    return reportMisplaced(checker, *builtIn, place);
  }
}

} // namespace halley::frontend
