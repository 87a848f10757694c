// Estimates that are worked out at run time, from sizes and numbers of entries.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// Emits doubles, as a product of sizes can overflow.
class Counts {
public:
  using Value = mlir::Value;

  Counts(mlir::OpBuilder &builder, mlir::Location loc)
      : builder(builder), loc(loc) {}

  Value number(double value);
  /// Either may be a whole number.
  Value apply(ta::Operator op, Value a, Value b);
  Value times(double factor, Value value) {
    return apply(ta::Operator::Mul, value, number(factor));
  }
  /// An i1.
  Value less(Value a, Value b);

  Value volume(llvm::ArrayRef<Index> indices);
  Value entries(Value tensor);
  Value size(Value tensor, unsigned dimension);

private:
  Value real(Value value);

  mlir::OpBuilder &builder;
  mlir::Location loc;
};

} // namespace halley
