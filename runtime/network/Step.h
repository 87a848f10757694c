// One step of a network: the product of two factors.
#pragma once

#include "runtime/network/Factor.h"

namespace halley::runtime {

/// Neither may be without entries. Sums over the indices that are not `kept`,
/// each of which both must have. The product has an entry wherever any two
/// meet. If `last` is given, it orders the product's dense indices where that
/// costs nothing.
Factor multiplyFactors(Context &context, Element element, const Factor &a,
                       const Factor &b, Set kept, const Extents *last);

} // namespace halley::runtime
