// Slices and scatters. Each becomes a statement over all of the target's
// dimensions, in which a dimension without an index of its own gets one that
// matches its subscript.

#include "frontend/check/FormulaBuilder.h"
#include "frontend/check/Sizes.h"

using namespace llvm;

namespace halley::frontend {

LogicalResult checkUpdate(FormulaBuilder &builder,
                          const ast::Assignment &syntax, Compute compute,
                          Term *target, IndexSet left, bool isScatter) {
  Checker &checker = builder.checker;
  if (failed(
          placeReductions(*compute.value, *target, left, checker.diagnostics)))
    return failure();
  std::vector<Subscript> dimensions;
  IndexSet at;
  for (const Subscript &subscript : target->subscripts) {
    std::optional<unsigned> index = subscript.isBare() && !at[subscript.index]
                                        ? subscript.index
                                        : builder.freshIndex(subscript.place);
    if (!index)
      return failure();
    at.set(*index);
    compute.at.push_back(*index);
    dimensions.push_back({subscript.place, *index});
  }
  // These accesses give the new indices their sizes, and have the mask's
  // checked.
  builder.access(target->place, target->variable, dimensions);
  Term *mask = nullptr;
  if (syntax.mask) {
    mask = applyMask(builder, *syntax.mask, *target->variable, dimensions,
                     builder.whole(target->place, 1));
    if (!mask ||
        failed(placeReductions(*compute.value, *mask, at, checker.diagnostics)))
      return failure();
  }
  settleSizes(checker, compute);
  Update update{std::move(compute), target, left};
  if (isScatter) {
    update.scatter = operatorOf(syntax.assigner);
    update.mask = mask;
  }
  checker.append(std::move(update));
  return success();
}

} // namespace halley::frontend
