// The product of two factors that both have sparse indices.
#pragma once

#include "runtime/network/Factor.h"

namespace halley::runtime {

/// As multiplyFactors.
Factor multiplySparse(Context &context, Element element, const Factor &a,
                      const Factor &b, Set kept);

} // namespace halley::runtime
