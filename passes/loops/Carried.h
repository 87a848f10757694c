// What the code for an it.for carries from one iteration to the next: a
// reduction's totals, or an ordered loop's own values.
#pragma once

#include "passes/loops/Traversal.h"

namespace halley {

Values initialValues(Frame &frame, it::ForOp loop, Traversal &traversal);
/// Takes in what the loop's body, just emitted, yields.
Values nextValues(Frame &frame, it::ForOp loop, mlir::ValueRange carried);
Values resultsOf(Frame &frame, it::ForOp loop, Traversal &traversal,
                 Values carried);

} // namespace halley
