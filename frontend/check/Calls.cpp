#include "frontend/check/Calls.h"

#include "frontend/check/FormulaBuilder.h"
#include "frontend/syntax/Hints.h"

using namespace llvm;

namespace halley::frontend {

using ta::Operator;

static constexpr BuiltIn specialForms[] = {
    {"SUM", BuiltIn::Reduce, 1, 1, Operator::Add},
    {"MIN", BuiltIn::Reduce, 1, 1, Operator::Min},
    {"MAX", BuiltIn::Reduce, 1, 1, Operator::Max},
    {"ARGMIN", BuiltIn::Reduce, 1, 1, Operator::Argmin},
    {"ARGMAX", BuiltIn::Reduce, 1, 1, Operator::Argmax},
    {"COUNT", BuiltIn::Count, 1, 1},
    {"min", BuiltIn::ZeroFilled, 2, 2, Operator::Min},
    {"max", BuiltIn::ZeroFilled, 2, 2, Operator::Max},
    {"complex", BuiltIn::ZeroFilled, 2, 2, Operator::Compose},
    {"pow", BuiltIn::Meet, 2, 2, Operator::Pow},
    {"div", BuiltIn::Meet, 2, 2, Operator::Quot},
    {"where", BuiltIn::Where, 3, 3},
    {"CUMSUM", BuiltIn::Cumsum, 2, 2},
    {"RANK", BuiltIn::Rank, 2, 2},
    {"TOP", BuiltIn::Top, 3, 3},
    {"has", BuiltIn::Has, 1, 1},
    {"full", BuiltIn::Full, 2, 2},
    {"select", BuiltIn::Select, 2, 2},
    {"transpose", BuiltIn::Transpose, 2, 2},
    {"nnz", BuiltIn::Nnz, 1, 1},
    {"dim", BuiltIn::Dim, 2, 2},
    {"random", BuiltIn::Random, 0, 0},
    {"getTime", BuiltIn::Time, 0, 0},
    {"read", BuiltIn::Read, 0, 2},
    {"comet_read", BuiltIn::Read, 0, 2},
    {"read_from_file", BuiltIn::Read, 0, 2},
    {"read_table", BuiltIn::Read, 1, 1},
    {"find", BuiltIn::Find, 1, 1},
    {"pack", BuiltIn::Pack, 1, BuiltIn::many},
    {"unpack", BuiltIn::Unpack, 1, 1},
    {"solve", BuiltIn::Factorise, 2, 2},
    {"cholesky", BuiltIn::Factorise, 1, 1},
    {"qr", BuiltIn::Factorise, 1, 1},
    {"eigh", BuiltIn::Factorise, 1, 1},
    {"svd", BuiltIn::Factorise, 1, 1},
    {"grad", BuiltIn::Grad, 2, BuiltIn::many},
    {"print", BuiltIn::Print, 1, BuiltIn::many},
    {"show", BuiltIn::Show, 1, 1},
    {"write", BuiltIn::Write, 2, 2},
    {"printElapsedTime", BuiltIn::PrintElapsed, 2, 2},
    rangeBuiltIn};

/// Those, and the operator table's functions of one number.
static ArrayRef<BuiltIn> builtIns() {
  static const SmallVector<BuiltIn, 0> all = [] {
    SmallVector<BuiltIn, 0> list;
    for (Operator op : ta::allOperators())
      if (StringRef name = ta::traitsOf(op).function; !name.empty())
        list.push_back({name, BuiltIn::Map, 1, 1, op});
    append_range(list, specialForms);
    return list;
  }();
  return all;
}

const BuiltIn *findBuiltIn(Checker &checker, const ast::Expression &syntax) {
  if (syntax.kind != ast::Expression::Call ||
      checker.functions.contains(syntax.token))
    return nullptr;
  ArrayRef<BuiltIn> all = builtIns();
  const auto *found = std::ranges::find(all, syntax.token, &BuiltIn::name);
  return found == all.end() ? nullptr : found;
}

static std::string describeCount(unsigned fewest, unsigned most) {
  if (most == BuiltIn::many)
    return "at least " + counted(fewest, "argument");
  return (fewest == most ? "" : std::to_string(fewest) + " to ") +
         counted(most, "argument");
}

static Diagnostic *checkCount(Checker &checker, const ast::Expression &call,
                              unsigned fewest, unsigned most) {
  size_t given = call.operands.size();
  if (given >= fewest && given <= most)
    return nullptr;
  return &checker.error(call.token, "'{0}' takes {1}, not {2}", call.token,
                        describeCount(fewest, most), given);
}

LogicalResult checkArgumentCount(Checker &checker, const ast::Expression &call,
                                 const BuiltIn &builtIn) {
  Diagnostic *error =
      checkCount(checker, call, builtIn.fewestArguments, builtIn.mostArguments);
  if (error && is_contained({Operator::Min, Operator::Max}, builtIn.op) &&
      builtIn.kind == BuiltIn::ZeroFilled && call.operands.size() == 1)
    error->note(call.token, "to reduce an index, write {0}",
                call.token.upper());
  if (error && builtIn.kind == BuiltIn::Reduce && call.operands.size() > 1)
    error->note(call.token,
                "there is no axis to name: y[i] = {0}(A[i, j]) reduces j, "
                "because the left side lacks it",
                call.token);
  return failure(error != nullptr);
}

Diagnostic &reportMisplaced(Checker &checker, const BuiltIn &builtIn,
                            Span place) {
  StringRef home = "gives a value that is never used; assign or print it";
  if (builtIn.kind == BuiltIn::Range)
    home = "belongs in a loop, as in 'for t in range(n) { }'";
  else if (builtIn.kind == BuiltIn::Find)
    home = "stands alone, as in 'v = find(c);' or 'for k in find(c) { }'";
  else if (builtIn.kind == BuiltIn::Grad)
    home = "stands alone, as in 'value, dx = grad(f(x), x);'";
  else if (builtIn.kind >= BuiltIn::Print)
    home = "gives no value; make it a statement of its own";
  else if (builtIn.kind >= BuiltIn::Read)
    home = "must be the whole right side of an assignment to a tensor";
  return checker.error(place, "'{0}' {1}", place, home);
}

static Diagnostic &reportUnknownFunction(Checker &checker, Span name) {
  if (const Variable *variable = checker.scope.findVariable(name);
      variable && variable->isTensor())
    return checker.error(name,
                         "'{0}' is a tensor, not a function; subscripts go in "
                         "square brackets",
                         name);
  if (StringRef advice = adviseOnFunction(name); !advice.empty())
    return checker.error(name, "there is no function '{0}'; {1}", name, advice);
  auto names = to_vector(checker.functions.keys());
  sort(names);
  for (const BuiltIn &builtIn : builtIns())
    names.push_back(builtIn.name);
  return checker.error(name, "there is no function '{0}'", name)
      .suggest(name, names);
}

const Variable *findNamedTensor(Checker &checker,
                                const ast::Expression &syntax) {
  if (syntax.kind != ast::Expression::Name)
    return nullptr;
  const Variable *variable = checker.scope.findVariable(syntax.token);
  return variable && variable->isTensor() ? variable : nullptr;
}

bool meansWholeTensor(Checker &checker, const ast::Expression &syntax) {
  if (syntax.kind != ast::Expression::Access)
    return findNamedTensor(checker, syntax);
  return all_of(syntax.operands, [&](const ast::Expression &subscript) {
    return isIndexName(checker, subscript);
  });
}

const Variable *checkTensorArgument(Checker &checker,
                                    const ast::Expression &syntax,
                                    StringRef function) {
  if (syntax.kind != ast::Expression::Name)
    return checker.error(syntax.text,
                         "'{0}' takes a tensor's bare name here; {1}", function,
                         syntax.kind == ast::Expression::Access
                             ? "drop the subscripts"
                             : "assign this to a tensor first");
  const Variable *tensor = checker.scope.tensor(syntax.token);
  if (tensor)
    checker.tensorUses.push_back({syntax.token, tensor});
  return tensor;
}

const Variable *checkWholeTensor(Checker &checker,
                                 const ast::Expression &syntax,
                                 bool mayRepeat) {
  if (syntax.kind == ast::Expression::Name)
    return checker.scope.tensor(syntax.token);
  const Variable *tensor = checkAccessed(checker, syntax);
  if (!tensor)
    return nullptr;
  StringSet<> seen;
  for (const ast::Expression &subscript : syntax.operands) {
    if (!isIndexName(checker, subscript) ||
        !(mayRepeat || seen.insert(subscript.token).second))
      return checker.error(subscript.text,
                           "all of '{0}' is meant here, so its subscripts must "
                           "be distinct index names; copy a slice or a "
                           "diagonal in a statement of its own",
                           syntax.token);
    checker.scope.useAsIndex(subscript.token);
  }
  return tensor;
}

static std::optional<Argument> checkArgument(Checker &checker, Span function,
                                             const ast::Expression &syntax,
                                             const Variable &parameter) {
  Argument argument{syntax.text};
  const Variable *tensor = findNamedTensor(checker, syntax);
  if (tensor && tensor->rank() != parameter.rank())
    checker
        .error(syntax.text, "'{0}' has rank {1}, but '{2}' takes {3} here",
               syntax.token, tensor->rank(), function,
               parameter.isTensor()
                   ? "a tensor of rank " + std::to_string(parameter.rank())
                   : "a scalar")
        .note(parameter.place, "the parameter is declared here");
  else if (parameter.isTensor())
    argument.tensor = checkTensorArgument(checker, syntax, function);
  else
    argument.scalar = checkScalar(checker, syntax, Purpose::Scalar);
  if ((!argument.tensor && !argument.scalar) ||
      failed(checkHolds(checker, syntax.text, parameter,
                        argument.tensor ? argument.tensor->kind
                                        : argument.scalar->root->type)))
    return std::nullopt;
  return argument;
}

static unsigned countRequired(const Function &function) {
  unsigned count = function.parameters.size();
  while (count > 0 && function.parameters[count - 1].defaultValue)
    --count;
  return count;
}

/// Every call is inlined, so a few lines can stand for a huge program.
static LogicalResult accountForInlining(Checker &checker, const Call &call) {
  Function &caller = checker.function;
  caller.inlinedSize += call.callee->size + call.callee->inlinedSize;
  unsigned depth = checker.scope.depth() + call.callee->depth;
  caller.depth = std::max(caller.depth, depth);
  if (caller.inlinedSize <= limits::inlinedSize && depth <= limits::nesting)
    return success();
  caller.isCallable = false;
  if (std::exchange(checker.isTooLarge, true))
    return failure();
  if (depth > limits::nesting)
    return checker.error(call.place,
                         "calls and blocks are nested more than {0} deep; "
                         "merge some of the functions",
                         limits::nesting);
  return checker.error(call.place,
                       "with its calls expanded, '{0}' grows by more than {1} "
                       "operations; repeat a call with a loop instead",
                       caller.name, limits::inlinedSize);
}

const Call *checkCall(Checker &checker, const ast::Expression &syntax) {
  const Function *callee = checker.functions.lookup(syntax.token);
  if (!callee)
    return reportUnknownFunction(checker, syntax.token);
  if (!callee->isCallable)
    return nullptr;
  if (Diagnostic *error = checkCount(checker, syntax, countRequired(*callee),
                                     callee->parameters.size()))
    return error->note(callee->name, "'{0}' is defined here", callee->name);
  Call call{syntax.token, callee};
  for (auto [operand, parameter] : zip(syntax.operands, callee->parameters))
    if (auto argument =
            checkArgument(checker, syntax.token, operand, *parameter.variable))
      call.arguments.push_back(*argument);
  if (call.arguments.size() < syntax.operands.size() ||
      failed(accountForInlining(checker, call)))
    return nullptr;
  return checker.program.keep(std::move(call));
}

} // namespace halley::frontend
