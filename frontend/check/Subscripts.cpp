// Tells bare, fixed and computed subscripts apart, and sizes the indices that
// are only ever in computed ones.

#include "frontend/check/Calls.h"
#include "frontend/check/FormulaBuilder.h"

using namespace llvm;

namespace halley::frontend {

using ta::Operator;

SmallVector<Term *> Term::inner() const {
  SmallVector<Term *> terms(operands.begin(), operands.end());
  for (const Subscript &subscript : subscripts)
    if (subscript.computed)
      terms.push_back(subscript.computed);
  return terms;
}

bool Term::readsTensor() const {
  return kind == Access ? !isScalar()
                        : any_of(operands, std::mem_fn(&Term::readsTensor));
}

static bool usesIndexBesides(const Term &term, unsigned index) {
  return (term.kind == Term::Coordinate && term.index != index) ||
         any_of(term.subscripts,
                [&](const Subscript &each) {
                  return each.isBare() && each.index != index;
                }) ||
         any_of(term.inner(), [&](const Term *inner) {
           return usesIndexBesides(*inner, index);
         });
}

/// Gives the indices in `term` their new `numbers`, and notes
/// `i % n` and `n * i`.
static void adopt(Term &term, ArrayRef<unsigned> numbers, Formula &formula) {
  for (Term *inner : term.inner())
    adopt(*inner, numbers, formula);
  if (term.kind == Term::Coordinate || term.kind == Term::Along)
    term.index = numbers[term.index];
  for (Subscript &subscript : term.subscripts)
    if (subscript.isBare())
      subscript.index = numbers[subscript.index];
  if (term.kind != Term::Meet && term.kind != Term::Product)
    return;
  for (const Term *side : term.operands)
    if (side->kind == Term::Coordinate &&
        (term.op == Operator::Mul
             ? usesIndexBesides(term, side->index)
             : side == term.operands[1] &&
                   is_contained({Operator::Rem, Operator::Quot}, term.op)))
      formula.indices[side->index].scaling = side->place;
}

std::optional<Subscript>
FormulaBuilder::subscript(const ast::Expression &syntax) {
  if (isIndexName(checker, syntax)) {
    checker.scope.useAsIndex(syntax.token);
    std::optional<unsigned> bare = index(syntax.token, syntax.token);
    return bare ? std::optional(Subscript{syntax.token, *bare}) : std::nullopt;
  }
  if (findNamedTensor(checker, syntax)) {
    checker.error(syntax.token,
                  "'{0}' is a tensor, so it cannot be a subscript; to gather "
                  "by it, write {0}[i], "
                  "and otherwise give the index another name",
                  syntax.token);
    return std::nullopt;
  }
  // Only once it is built can we see whether it is a scalar on its own.
  FormulaBuilder own(checker, syntax.text);
  Term *term = checkTerm(own, syntax);
  if (!term)
    return std::nullopt;
  if (!leavesAnIndex(*term) &&
      none_of(own.formula->indices, [](const Index &each) {
        return each.uses.empty() && !each.isInSubscript;
      })) {
    const Formula *fixed = own.finish(term, Purpose::Real);
    return fixed
               ? std::optional(Subscript{.place = syntax.text, .fixed = fixed})
               : std::nullopt;
  }
  if (failed(checkComplexOperands(checker, *term)))
    return std::nullopt;
  if (!isInteger(term->type)) {
    checker.error(
        syntax.text,
        "a computed subscript must be an int or a long, but this is {0}",
        isComplex(term->type) ? "complex"
                              : "a real; "
                                "to divide whole numbers, write div(a, b)");
    return std::nullopt;
  }
  SmallVector<unsigned> numbers;
  for (const Index &inner : own.formula->indices) {
    std::optional<unsigned> number = index(inner.name, inner.place);
    if (!number)
      return std::nullopt;
    numbers.push_back(*number);
    formula->indices[*number].uses.append(inner.uses);
    formula->indices[*number].isInSubscript = true;
  }
  adopt(*term, numbers, *formula);
  return Subscript{.place = syntax.text, .computed = term};
}

LogicalResult FormulaBuilder::takeSizeOfLabel(Index &index) {
  const Symbol *symbol = checker.scope.find(index.name);
  if (!symbol || !symbol->label || !symbol->label->isSized)
    return checker
        .error(index.place,
               "index '{0}' has no size, as it is in no subscript by itself; "
               "give it one with 'IndexLabel [{0}] = [...];'",
               index.name)
        .suggest(index.name, checker.scope.visibleNames());
  if (!index.scaling.empty())
    return checker.error(index.scaling,
                         "label '{0}' is an index here, and not its size; "
                         "for a size, write dim(A, 0)",
                         index.name);
  index.uses.push_back({index.place, nullptr, 0, symbol->label});
  return success();
}

} // namespace halley::frontend
