// A checked expression: its names resolved, its types known, and its reductions
// placed.
#pragma once

#include "frontend/check/Numbers.h"
#include "frontend/syntax/Limits.h"
#include "frontend/syntax/SourceFile.h"

#include <bitset>

namespace halley::frontend {

struct Formula;
struct Function;
struct Label;
struct Term;
struct Variable;

/// Bit n stands for `Formula::indices[n]`.
using IndexSet = std::bitset<limits::indices>;

llvm::SmallVector<unsigned> membersOf(IndexSet set);

/// Bare, which is an index alone; `fixed`, a scalar with indices of its own; or
/// `computed` from the statement's indices.
struct Subscript {
  Span place;
  unsigned index = 0;
  const Formula *fixed = nullptr;
  Term *computed = nullptr;

  bool isBare() const { return !fixed && !computed; }
};

/// A whole tensor or a scalar, as functions take and return them.
struct Argument {
  Span place;
  const Variable *tensor = nullptr;
  const Formula *scalar = nullptr;
};

struct Call {
  Span place;
  const Function *callee = nullptr;
  /// Trailing parameters may be left to their defaults.
  std::vector<Argument> arguments;
};

struct Term {
  enum Kind : uint8_t {
    Constant,
    /// A scalar variable.
    Scalar,
    /// An index name as a number.
    Coordinate,
    Access,
    Random,
    Time,
    Nnz,
    /// Of `variable`, with one fixed subscript.
    Dim,
    Result,
    Map,
    /// Has an entry where both operands have one.
    Meet,
    /// A meet that folds shared indices.
    Product,
    /// Has an entry where either operand has one.
    Join,
    /// A comparison or a logical operator.
    Test,
    Has,
    Full,
    Select,
    /// Of a condition and two values.
    Where,
    /// CUMSUM, RANK or TOP along `index`. TOP's count is a fixed subscript.
    Along,
    Reduce
  };

  Kind kind;
  /// The name, number or operator that it comes from.
  Span place;
  NumberKind type;
  llvm::SmallVector<Term *, 2> operands;
  ta::Operator op = {};
  /// The reduction of a Product or a Reduce.
  ta::Operator fold = ta::Operator::Add;
  /// In a Join, a missing side counts as 0.
  bool isZeroFilled = false;
  /// An i64 or an f64.
  mlir::TypedAttr constant = {};
  const Variable *variable = nullptr;
  std::vector<Subscript> subscripts;
  unsigned index = 0;
  const Call *call = nullptr;
  ta::Along along = {};

  /// In parentheses, or the whole argument of a function.
  bool isEnclosed = false;
  /// An earlier link in a chain of like products.
  bool isLink = false;

  // Set by placeReductions.

  /// The indices that its value depends on.
  IndexSet free;
  IndexSet reduced;
  /// Has an entry at every coordinate, by its form alone.
  bool isEverywhere = false;

  /// The same, but an edge is no limit. A sparse target then gets only
  /// non-zeros.
  bool dropsZeros = false;

  /// Its operands, and then its computed subscripts.
  llvm::SmallVector<Term *> inner() const;
  /// Whether it reads a tensor at some index. As a subscript it must then stay
  /// in range, where any other is just missing past an edge.
  bool readsTensor() const;
  bool isScalar() const { return free.none(); }
  /// The type that an operator's operands are brought to.
  NumberKind operandType() const {
    return widen(op, operands.front()->type, operands.back()->type);
  }
};

struct Index {
  /// A dimension that the index subscripts.
  struct Use {
    Span place;
    const Variable *tensor;
    unsigned dimension;
    const Label *label;
  };

  llvm::StringRef name;
  /// Where it first appears.
  Span place;
  llvm::SmallVector<Use, 0> uses;
  bool isInSubscript = false;
  /// Where a computed subscript uses it as a size would be used, if anywhere.
  Span scaling;
};

struct Formula {
  Span text;
  Term *root = nullptr;
  /// The target's come first, in the order in which they appear.
  std::vector<Index> indices;
};

/// For a statement that the compiler makes up.
constexpr llvm::StringRef madeUpIndexNames[ta::TensorType::maxRank] = {
    "i", "j", "k", "l", "m", "n", "o", "p"};

} // namespace halley::frontend
