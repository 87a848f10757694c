// Calls of built-ins and of the program's own functions.
#pragma once

#include "frontend/check/Checker.h"

namespace halley::frontend {

struct BuiltIn {
  enum Kind : uint8_t {
    // Within an expression.
    Map,
    ZeroFilled,
    Meet,
    Where,
    Cumsum,
    Rank,
    Top,
    Has,
    Full,
    Select,
    Reduce,
    Count,
    Transpose,
    Nnz,
    Dim,
    Random,
    Time,
    // As the whole right side of an assignment.
    Read,
    Find,
    Pack,
    Unpack,
    Factorise,
    Grad,
    // As a statement.
    Print,
    Show,
    Write,
    PrintElapsed,
    // In the head of a `for`.
    Range
  };
  static constexpr unsigned many = -1;

  llvm::StringRef name;
  Kind kind;
  unsigned fewestArguments;
  unsigned mostArguments;
  ta::Operator op = {};
};

constexpr BuiltIn rangeBuiltIn{"range", BuiltIn::Range, 1, 3};

/// Null unless `syntax` calls a built-in that no `def` hides.
const BuiltIn *findBuiltIn(Checker &checker, const ast::Expression &syntax);
llvm::LogicalResult checkArgumentCount(Checker &checker,
                                       const ast::Expression &call,
                                       const BuiltIn &builtIn);
/// Says where the built-in belongs.
Diagnostic &reportMisplaced(Checker &checker, const BuiltIn &builtIn,
                            Span place);

/// A call of one of the program's own functions.
const Call *checkCall(Checker &checker, const ast::Expression &syntax);

/// Null unless `syntax` is a tensor's bare name.
const Variable *findNamedTensor(Checker &checker,
                                const ast::Expression &syntax);
/// Whether `syntax` is such a name, or an access with no subscript fixed.
bool meansWholeTensor(Checker &checker, const ast::Expression &syntax);
/// A tensor's bare name, as an argument of `function`.
const Variable *checkTensorArgument(Checker &checker,
                                    const ast::Expression &syntax,
                                    llvm::StringRef function);
/// A tensor's name, bare or with indices, which are distinct unless
/// `mayRepeat`.
const Variable *checkWholeTensor(Checker &checker,
                                 const ast::Expression &syntax,
                                 bool mayRepeat = false);

} // namespace halley::frontend
