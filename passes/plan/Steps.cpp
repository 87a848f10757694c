#include "passes/plan/Steps.h"

#include "dialects/ta/Levels.h"
#include "passes/support/Match.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

/// Sparse accesses and matches that drive the loops together.
using Drivers = SmallVector<Term>;
using Alternatives = SmallVector<Drivers>;
static constexpr size_t mostAlternatives = 16;

static Alternatives together(const Alternatives &a, const Alternatives &b) {
  Alternatives both;
  for (const Drivers &first : a)
    for (const Drivers &second : b)
      if (both.size() < mostAlternatives)
        both.emplace_back(first).append(second);
  return both;
}

static Alternatives driversOf(Term term) {
  if (term->isRare)
    return {};
  Alternatives all = {term->isSparseAccess() || term->is(Match) ? Drivers{term}
                                                                : Drivers()};
  if (term->isEverywhere)
    return all;
  if (term->is(Join)) {
    all = driversOf(term->lhs());
    all.append(driversOf(term->rhs()));
    return all;
  }
  for (Term operand : term->operands)
    all = together(all, driversOf(operand));
  return all;
}

std::optional<unsigned> levelToWalk(Term access, Index index,
                                    const Indices &outer) {
  const Value *next = llvm::find_if(access->indices, [&](Value subscript) {
    return ta::isBoundIndex(subscript) && !outer.contains(subscript);
  });
  unsigned level = next - access->indices.begin();
  if (!access->is(Access) || level >= access->format.getNumSparseLevels() ||
      *next != index)
    return std::nullopt;
  return level;
}

static Steps stepsThrough(ArrayRef<Index> loops, const Drivers &drivers) {
  Steps steps;
  Indices outer, covered;
  for (Index index : loops) {
    auto solves = [&](Term match) {
      return match->is(Match) && match->free.contains(index) &&
             isSolvable(match, index) &&
             llvm::all_of(match->free, [&](Index other) {
               return other == index || outer.contains(other);
             });
    };
    // The best walk has the next loops' indices, and none that another walk
    // has.
    std::optional<std::tuple<bool, ptrdiff_t, size_t, unsigned>> best;
    for (auto [number, access] : llvm::enumerate(drivers))
      if (std::optional<unsigned> level = levelToWalk(access, index, outer)) {
        auto isNew = [&](Value below) {
          return !covered.contains(below) && llvm::is_contained(loops, below);
        };
        bool isWhole =
            llvm::all_of(ArrayRef(access->indices).drop_front(*level), isNew);
        std::tuple rank(
            !isWhole, llvm::find(loops, access->indices.back()) - loops.begin(),
            number, *level);
        if (isWhole || ta::traitsOf(access->format, *level).canDrive())
          best = std::min(best.value_or(rank), rank);
      }
    outer.insert(index);
    if (!covered.insert(index) || llvm::any_of(drivers, solves))
      continue;
    if (!best) {
      steps.ranges.push_back(index);
      continue;
    }
    auto [isPartial, end, number, level] = *best;
    steps.walks.emplace_back(drivers[number], level);
    if (!isPartial)
      covered.insert_range(drivers[number]->indices);
  }
  return steps;
}

/// Adds the steps of the reductions in `term`, each of which runs inside the
/// last of `loops` that it depends on. Returns whether one runs inside them
/// all.
static bool addReductions(Term term, ArrayRef<Index> loops,
                          const Alternatives &around,
                          SmallVectorImpl<Steps> &all);

static void addLoops(Term body, ArrayRef<Index> loops,
                     const Alternatives &around, SmallVectorImpl<Steps> &all) {
  Alternatives drivers = together(around, driversOf(body));
  if (!addReductions(body, loops, drivers, all) && !loops.empty())
    for (const Drivers &each : drivers)
      all.push_back(stepsThrough(loops, each));
}

static bool addReductions(Term term, ArrayRef<Index> loops,
                          const Alternatives &around,
                          SmallVectorImpl<Steps> &all) {
  if (!term->is(Reduce))
    return llvm::count_if(term->operands, [&](Term operand) {
             return addReductions(operand, loops, around, all);
           }) > 0;
  SmallVector<Index> inner(loops);
  while (!inner.empty() && !term->free.contains(inner.back()))
    inner.pop_back();
  bool isInnermost = inner.size() == loops.size();
  inner.append(term->indices);
  addLoops(term->operand(), inner, around, all);
  return isInnermost;
}

SmallVector<Steps> stepsOf(const Statement &nest) {
  SmallVector<Steps> all;
  addLoops(nest.root, nest.loops, {Drivers()}, all);
  return all;
}

std::string Steps::describe() const {
  SmallVector<std::string> factors;
  for (auto [access, above] : walks) {
    StringRef name = access->label.getValue();
    std::string &text = factors.emplace_back(llvm::formatv("nnz({0})", name));
    for (auto [subscript, dimension] :
         llvm::zip(ArrayRef(access->indices).take_front(above),
                   access->format.getDimensions()))
      text += ta::isBoundIndex(subscript)
                  ? llvm::formatv(" / size({0})", nameOf(subscript)).str()
                  : llvm::formatv(" / dim({0}, {1})", name, dimension).str();
  }
  for (Index index : ranges)
    factors.push_back(llvm::formatv("size({0})", nameOf(index)));
  return factors.empty() ? "1" : llvm::join(factors, " * ");
}

Value Steps::emit(Counts &count) const {
  Value total = count.volume(ranges);
  for (auto [access, above] : walks) {
    total = count.apply(Operator::Mul, total, count.entries(access->value));
    for (unsigned dimension : access->format.getDimensions().take_front(above))
      total = count.apply(Operator::Div, total,
                          count.size(access->value, dimension));
  }
  return total;
}

} // namespace halley
