// Where an expression has entries, given where its operands have them. The
// frontend and the passes each name one of these rules for every kind of term.
#pragma once

#include "llvm/ADT/STLExtras.h"

namespace halley::ta {

enum class Presence : uint8_t {
  /// Where a tensor stores one.
  Stored,
  Everywhere,
  /// Where every operand has one.
  Intersection,
  /// Where any operand has one.
  Union,
  /// At those of its operand's entries whose values pass a test.
  Tested,
  /// Where its operand has one at some point of the indices that it reduces.
  Projected
};

/// Whether a term is absent wherever one of its operands is.
constexpr bool needsEveryOperand(Presence rule) {
  switch (rule) {
  case Presence::Intersection:
  case Presence::Tested:
  case Presence::Projected:
    return true;
  case Presence::Stored:
  case Presence::Everywhere:
  case Presence::Union:
    return false;
  }
}

/// Whether a term has an entry at every point, by its form alone. `isDense` is
/// about the tensor of a `Stored` term, and `everywhere` asks of an operand.
bool isEverywhere(Presence rule, bool isDense, const auto &operands,
                  auto everywhere) {
  switch (rule) {
  case Presence::Stored:
    return isDense;
  case Presence::Everywhere:
    return true;
  case Presence::Intersection:
    return llvm::all_of(operands, everywhere);
  case Presence::Union:
    return llvm::any_of(operands, everywhere);
  case Presence::Tested:
  case Presence::Projected: // A reduced index may have size 0.
    return false;
  }
}

} // namespace halley::ta
