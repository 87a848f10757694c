// No formula has a fast-math flag: the sign of a zero picks the side of a
// branch cut, and z .* conj(z) must come out real.
#include "dialects/ta/Complex.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;

namespace halley::ta::formulas {

//===-- Parts -------------------------------------------------------------===//

template <typename Op> static Part apply(Part x, auto... others) {
  return {x.arithmetic, x.arithmetic->make<Op>(x.value, others.value...)};
}

/// A constant of the type of `like`.
static Part number(Part like, double value) {
  return {like.arithmetic,
          like.arithmetic->number(like.value.getType(), value)};
}

static Part compare(arith::CmpFPredicate predicate, Part x, Part y) {
  return {x.arithmetic,
          x.arithmetic->make<arith::CmpFOp>(predicate, x.value, y.value)};
}

static Part operator-(Part x) { return apply<arith::NegFOp>(x); }
static Part operator+(Part x, Part y) { return apply<arith::AddFOp>(x, y); }
static Part operator-(Part x, Part y) { return apply<arith::SubFOp>(x, y); }
static Part operator*(Part x, Part y) { return apply<arith::MulFOp>(x, y); }
static Part operator*(Part x, double y) { return x * number(x, y); }
static Part operator/(Part x, Part y) { return apply<arith::DivFOp>(x, y); }
static Part operator&(Part p, Part q) { return apply<arith::AndIOp>(p, q); }
static Part operator|(Part p, Part q) { return apply<arith::OrIOp>(p, q); }
static Part operator<(Part x, Part y) {
  return compare(arith::CmpFPredicate::OLT, x, y);
}
static Part operator<(Part x, double y) { return x < number(x, y); }
static Part operator==(Part x, Part y) {
  return compare(arith::CmpFPredicate::OEQ, x, y);
}
static Part isZero(Part x) { return x == number(x, 0); }
static Part magnitude(Part x) { return apply<math::AbsFOp>(x); }

static Part choose(Part condition, Part then, Part otherwise) {
  return apply<arith::SelectOp>(condition, then, otherwise);
}

static Complex choose(Part condition, Complex then, Complex otherwise) {
  return {choose(condition, then.re, otherwise.re),
          choose(condition, then.im, otherwise.im)};
}

/// `x` times `factor`, where an exact 0 stays 0 beside a factor that
/// overflowed.
static Part scale(Part x, Part factor) {
  return choose(isZero(x), x, x * factor);
}

/// cosh and sinh, the second of which stays accurate near 0.
static std::pair<Part, Part> hyperbolic(Part x) {
  Part up = apply<math::ExpM1Op>(x), down = apply<math::ExpM1Op>(-x);
  return {(up + down) * 0.5 + number(x, 1), (up - down) * 0.5};
}

//===-- Operators ---------------------------------------------------------===//

Part real(Complex z) { return z.re; }
Part imag(Complex z) { return z.im; }
Complex compose(Complex z, Complex w) { return {z.re, w.re}; }
Complex negate(Complex z) { return {-z.re, -z.im}; }
Complex conj(Complex z) { return {z.re, -z.im}; }
Complex add(Complex z, Complex w) { return {z.re + w.re, z.im + w.im}; }
Complex subtract(Complex z, Complex w) { return {z.re - w.re, z.im - w.im}; }

Complex multiply(Complex z, Complex w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

/// Smith's method, which divides by the larger part so that nothing overflows.
Complex divide(Complex z, Complex w) {
  Part isSteep = magnitude(w.re) < magnitude(w.im);
  z = choose(isSteep, {z.im, -z.re}, z);
  w = choose(isSteep, {w.im, -w.re}, w);
  Part ratio = choose(isZero(w.im), w.im, w.im / w.re);
  Part divisor = w.re + w.im * ratio;
  return {(z.re + z.im * ratio) / divisor, (z.im - z.re * ratio) / divisor};
}

Part equal(Complex z, Complex w) { return (z.re == w.re) & (z.im == w.im); }

Part unequal(Complex z, Complex w) {
  return compare(arith::CmpFPredicate::UNE, z.re, w.re) |
         compare(arith::CmpFPredicate::UNE, z.im, w.im);
}

//===-- Functions ---------------------------------------------------------===//

/// Huge and tiny parts are scaled by a power of 2, so that their squares fit.
Part abs(Complex z) {
  int range = z.re.value.getType().isF32() ? 128 : 1024;
  double limit = std::ldexp(1, range * 4 / 10),
         shift = std::ldexp(1, range * 7 / 10);
  Part size = magnitude(z.re) + magnitude(z.im);
  auto factor = [&](double ifTiny) {
    return choose(
        size < 1 / limit, number(size, ifTiny),
        choose(size < limit, number(size, 1), number(size, 1 / ifTiny)));
  };
  Part in = factor(shift), x = z.re * in, y = z.im * in;
  return apply<math::SqrtOp>(x * x + y * y) * factor(1 / shift);
}

Part angle(Complex z) { return apply<math::Atan2Op>(z.im, z.re); }

Complex sqrt(Complex z) {
  Part large = apply<math::SqrtOp>(magnitude(z.re) * 0.5 + abs(z) * 0.5);
  Part small = choose(isZero(large), large, magnitude(z.im) / (large * 2));
  Complex root = choose(z.re < 0, Complex{small, large}, {large, small});
  return {root.re, apply<math::CopySignOp>(root.im, z.im)};
}

Complex exp(Complex z) {
  Part size = apply<math::ExpOp>(z.re);
  return {apply<math::CosOp>(z.im) * size,
          scale(apply<math::SinOp>(z.im), size)};
}

Complex log(Complex z) { return {apply<math::LogOp>(abs(z)), angle(z)}; }

Complex sin(Complex z) {
  auto [cosh, sinh] = hyperbolic(z.im);
  return {scale(apply<math::SinOp>(z.re), cosh),
          apply<math::CosOp>(z.re) * sinh};
}

Complex cos(Complex z) {
  auto [cosh, sinh] = hyperbolic(z.im);
  return {apply<math::CosOp>(z.re) * cosh, -(apply<math::SinOp>(z.re) * sinh)};
}

Complex tanh(Complex z) {
  Part x = apply<math::TanhOp>(z.re), y = apply<math::TanOp>(z.im);
  return divide({x, y}, {number(x, 1), x * y});
}

/// A small whole power is a product, as in NumPy. For a constant one, all but
/// that product folds away.
Complex pow(Complex z, Complex w) {
  constexpr int bits = 7;
  Complex one{number(z.re, 1), number(z.re, 0)}, product = one, square = z;
  Part rest = magnitude(w.re);
  for (int bit = 0; bit < bits; ++bit) {
    Part half = apply<math::FloorOp>(rest * 0.5);
    product = choose(half * 2 < rest, multiply(product, square), product);
    square = multiply(square, square);
    rest = half;
  }
  Part isSmallWhole =
      isZero(w.im) & isZero(rest) & (w.re == apply<math::FloorOp>(w.re));
  Part vanishes = isZero(z.re) & isZero(z.im) & (-w.re < 0);
  return choose(isSmallWhole, choose(w.re < 0, divide(one, product), product),
                choose(vanishes, {one.im, one.im}, exp(multiply(w, log(z)))));
}

} // namespace halley::ta::formulas
