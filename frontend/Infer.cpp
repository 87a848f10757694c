#include "frontend/Infer.h"

#include "frontend/Analyze.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace halley::frontend {

using Accesses = SmallVector<const Term *>;

static bool isZero(const Term &term) {
  return term.kind == Term::Constant &&
         (matchPattern(term.constant, m_Zero()) ||
          matchPattern(term.constant, m_AnyZeroFloat()));
}

/// The sparse operands without which `term` would be missing, or usually 0.
static Accesses limitsOf(const Term &term) {
  if (term.isScalar() || term.kind == Term::Full)
    return {};
  if (term.kind == Term::Access && !term.variable->tensorType().isDense())
    return {&term};
  Accesses limits;
  bool isWhere = term.kind == Term::Where;
  SmallVector<Term *> inner = term.inner();
  for (const Term *operand : llvm::drop_begin(inner, isWhere ? 1 : 0)) {
    Accesses found = limitsOf(*operand);
    if ((term.kind == Term::Join || isWhere) && found.empty() &&
        !isZero(*operand))
      return {};
    llvm::append_range(limits, found);
  }
  return limits;
}

/// Most rows of a sparse matrix have an entry, so one index of a matrix is no
/// reason for a sparse result: a product with a dense operand is dense.
static bool staysSparse(const Accesses &limits, IndexSet kept) {
  IndexSet limited;
  bool hasVector = false;
  for (const Term *access : limits) {
    limited |= access->free & kept;
    hasVector |= access->free.count() == 1;
  }
  return limited.count() > (hasVector ? 0 : 1);
}

/// The levels of an operand with just the target's indices, in its order, so
/// that the target can share them. Null if it has others.
static ta::TensorType formatLike(const Term &access, ArrayRef<int64_t> at,
                                 Type element) {
  ta::TensorType type = access.variable->tensorType();
  SmallVector<unsigned> dimensions;
  for (const Subscript &subscript : type.byLevel(access.subscripts))
    dimensions.push_back(!subscript.isBare()
                             ? at.size()
                             : llvm::find(at, subscript.index) - at.begin());
  if (!std::ranges::is_permutation(
          dimensions, llvm::to_vector(llvm::seq<unsigned>(at.size()))))
    return {};
  return ta::TensorType::get(element.getContext(), element, type.getLevels(),
                             dimensions, indexWidth);
}

/// A sparse vector, CSR, or COO.
static ta::TensorType usualSparseFormat(Type element, unsigned rank) {
  using enum ta::LevelKind;
  SmallVector<ta::LevelKind> levels(rank, rank > 2 ? S : CU);
  if (rank > 1)
    levels.front() = rank > 2 ? CN : D;
  return ta::TensorType::inOrder(element, levels, indexWidth);
}

static Type inferTensor(const Compute &compute, MLIRContext &context) {
  const Term &value = *compute.value->root;
  Type element = typeOf(value.type, &context);
  Accesses limits = limitsOf(value);
  if (!staysSparse(limits, value.free))
    return denseTypeOf(element, compute.at.size());
  for (const Term *access : limits)
    if (ta::TensorType type = formatLike(*access, compute.at, element))
      return type;
  return usualSparseFormat(element, compute.at.size());
}

Type inferTarget(const Source &source, MLIRContext &context,
                 raw_ostream &stream) {
  SourceFile file(source);
  std::optional<Program> program =
      analyze(file, /*isLibrary=*/true, context, stream);
  if (!program)
    return {};
  const Function &function = *program->functions.back();
  const Statement::Action &last = function.body.statements.back().action;
  if (const auto *compute = std::get_if<Compute>(&last))
    return inferTensor(*compute, context);
  if (const auto *scalar = std::get_if<AssignScalar>(&last))
    return typeOf(scalar->value->root->type, &context);
  for (const Statement &statement : function.body.statements)
    if (const auto *factorise = std::get_if<Factorise>(&statement.action))
      return factorise->results.front()->type;
  const Variable *target = function.results.front().tensor;
  return target ? target->type : Float64Type::get(&context);
}

} // namespace halley::frontend
