// `solve`. A matrix's solver is kept for as long as its arrays stay unchanged.
#include "runtime/factor/Solver.h"
#include "runtime/memory/Pool.h"

using namespace halley::runtime;

static std::string shapeOf(const Tensor &tensor) {
  std::string text;
  for (int dimension = 0; dimension < tensor.rank(); ++dimension)
    text +=
        (dimension > 0 ? " x " : "") + std::to_string(tensor.sizes[dimension]);
  return text;
}

static void checkSizes(const Stack &a, const Stack &b) {
  auto refuse = [&](const std::string &need) {
    throw Fault{"solve: the matrix is " + shapeOf(a.tensor) + ", and " + need};
  };
  if (!isDense(a.tensor.type) && a.rows != a.columns)
    refuse("a sparse one must be square");
  if (a.rows < a.columns)
    refuse("so is wide: it has more unknowns than equations");
  if (!std::equal(a.tensor.sizes, a.tensor.sizes + a.batchRank + 1,
                  b.tensor.sizes))
    refuse("the right side " + shapeOf(b.tensor) +
           ", but they must have the same " +
           (a.batchRank > 0 ? "batch and " : "") + "number of rows");
}

/// A host's arrays stay unchanged only while this run lasts.
static Cache::Key keyOf(Context &context, const Tensor &a, Element element) {
  Cache::Key key;
  key.add(std::bit_cast<std::uintptr_t>(&notFinite));
  key.add(a.type.encode());
  key.add(element.encode());
  for (int dimension = 0; dimension < a.rank(); ++dimension)
    key.add(a.sizes[dimension]);
  std::vector<UsedBuffer> arrays = a.indexArrays();
  arrays.emplace_back(a.valuesBuffer(), a.values.length);
  for (auto [buffer, length] : arrays) {
    key.add(length);
    key.add(std::bit_cast<std::uintptr_t>(buffer.data()));
    key.add(buffer.isBorrowed() ? context.lifetime() : buffer);
  }
  return key;
}

static std::shared_ptr<const Solver> solverOf(Context &context, const Stack &a,
                                              Element element) {
  Cache &cache = context.pool().cache;
  Cache::Key key = keyOf(context, a.tensor, element);
  if (Cache::ItemRef known = cache.find(key).item) {
    context.note("solve: with the matrix's earlier factors");
    return std::static_pointer_cast<const Solver>(known);
  }
  std::shared_ptr<Solver> solver =
      isDense(a.tensor.type) ? denseSolver(context, a, element)
                             : sparseSolver(context, a.tensor, element);
  cache.keep(key, solver, tooMany);
  return solver;
}

void halley_solve(HalleyContext *opaque, HalleySite site,
                  HalleyTensor *const *operands, const HalleyType *types,
                  HalleyTensor **results) {
  Context &context = Context::enter(opaque, site);
  int batchRank = Tensor::of(operands[0]).rank() - 2;
  Stack a(Tensor::of(operands[0]), batchRank),
      b(Tensor::of(operands[1]), batchRank);
  checkSizes(a, b);
  TensorRef x = b.tensor.rank() < a.tensor.rank()
                    ? a.sibling(context, types[0], {a.columns})
                    : a.sibling(context, types[0], {a.columns, b.columns});
  if (x->values.length > 0)
    solverOf(context, a, x->type.element)
        ->solve(context, b, Stack(*x, batchRank));
  results[0] = context.adopt(std::move(x));
}
