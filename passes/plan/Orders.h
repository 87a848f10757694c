// Which orders of the loops are worth pricing.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// Prices an order, and says whether it is the best so far.
using OrderAttempt = llvm::function_ref<bool(llvm::ArrayRef<Index>)>;

/// Attempts orders of the result's and the `reduced` indices, each once, that
/// start with the levels that the result shares. Beyond the first guesses it
/// goes on only while it `hasBudget`.
void exploreOrders(const Statement &statement, llvm::ArrayRef<Index> reduced,
                   OrderAttempt attempt, llvm::function_ref<bool()> hasBudget);

} // namespace halley
