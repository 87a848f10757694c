#include "passes/support/Assembly.h"

using namespace mlir;

namespace halley {

/// Folding into the fill gives the right value only if the fill is neutral.
static bool canFoldIntoFill(ta::Operator combiner, TypedAttr fill) {
  return !ta::foldsFromIdentity(combiner) ||
         fill == ta::identityOf(combiner, fill.getType());
}

it::WriteKind chooseAssembly(ArrayRef<Value> loops,
                             const Destination &destination) {
  ArrayRef<Value> levels = destination.levels;
  if (destination.startsFromTensor)
    return it::WriteKind::Accumulate;
  if (destination.knowsPositions) {
    if (!destination.combiner)
      return it::WriteKind::Store;
    return canFoldIntoFill(*destination.combiner, destination.fill)
               ? it::WriteKind::Accumulate
               : it::WriteKind::Collect;
  }
  // A logical fold turns even a lone entry into 0 or 1.
  if (loops == levels &&
      !(destination.combiner && ta::traitsOf(*destination.combiner).givesTruth))
    return it::WriteKind::Append;
  // A fibre needs a loop of its own, which a diagonal's last level lacks.
  ArrayRef<Value> above = levels.drop_back();
  return destination.combiner && loops.size() > above.size() &&
                 loops.take_front(above.size()) == above &&
                 loops.back() == levels.back()
             ? it::WriteKind::Workspace
             : it::WriteKind::Collect;
}

} // namespace halley
