// A planned statement, on ranks.
#pragma once

#include "passes/ranks/Layout.h"

namespace halley {

mlir::Value distributeNest(mlir::OpBuilder &builder, const Statement &nest,
                           Layout &layout, TermPool &pool);

} // namespace halley
