// Complex arithmetic, as formulas on the two parts. It therefore folds,
// vectorises and runs on a GPU as real arithmetic does. MLIR's own expansions
// would give sqrt(-4) and pow(1j, 2) a spurious second part.
#pragma once

#include "dialects/ta/Arithmetic.h"

namespace halley::ta::formulas {

/// A real, or a truth value. Operators on it emit ops.
struct Part {
  Arithmetic *arithmetic;
  mlir::Value value;
};

struct Complex {
  Part re, im;
};

Complex add(Complex z, Complex w);
Complex subtract(Complex z, Complex w);
Complex multiply(Complex z, Complex w);
Complex divide(Complex z, Complex w);
Complex pow(Complex z, Complex w);
/// Of the real parts of the two.
Complex compose(Complex z, Complex w);
Part equal(Complex z, Complex w);
Part unequal(Complex z, Complex w);

Complex negate(Complex z);
Complex conj(Complex z);
Complex sqrt(Complex z);
Complex exp(Complex z);
Complex log(Complex z);
Complex sin(Complex z);
Complex cos(Complex z);
Complex tanh(Complex z);
Part real(Complex z);
Part imag(Complex z);
Part abs(Complex z);
Part angle(Complex z);

/// One of those formulas, as an operator's `emitComplex`.
template <auto formula>
mlir::Value emit(Arithmetic &a, mlir::Value lhs, mlir::Value rhs) {
  auto split = [&](mlir::Value number) {
    llvm::SmallVector<mlir::Value> parts = a.parts(number);
    return Complex{{&a, parts[0]}, {&a, parts[1]}};
  };
  auto result = [&] {
    if constexpr (std::is_invocable_v<decltype(formula), Complex>)
      return formula(split(lhs));
    else
      return formula(split(lhs), split(rhs));
  }();
  if constexpr (std::is_same_v<decltype(result), Part>)
    return result.value;
  else
    return a.fromParts({result.re.value, result.im.value});
}

} // namespace halley::ta::formulas
