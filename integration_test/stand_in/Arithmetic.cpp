// The instructions that only compute, as NVIDIA's PTX manual defines them.
#include "integration_test/stand_in/Ptx.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

namespace halley::stand_in {
namespace {

using enum Opcode;
using Signed = std::int64_t;

[[noreturn]] void refuse() {
  throw Error{"not supported on this type", cuda::LaunchFailed};
}

template <class Real> Real realOf(Word word) {
  return std::bit_cast<Real>(
      std::conditional_t<sizeof(Real) == 4, std::uint32_t, Word>(word));
}
Word wordOf(float real) { return std::bit_cast<std::uint32_t>(real); }
Word wordOf(double real) { return std::bit_cast<Word>(real); }

class Rounding {
public:
  explicit Rounding(const Instruction &instruction)
      : mode(instruction.has(Modifier::Rz)   ? FE_TOWARDZERO
             : instruction.has(Modifier::Rm) ? FE_DOWNWARD
             : instruction.has(Modifier::Rp) ? FE_UPWARD
                                             : FE_TONEAREST) {
    if (mode != FE_TONEAREST)
      std::fesetround(mode);
  }
  ~Rounding() {
    if (mode != FE_TONEAREST)
      std::fesetround(FE_TONEAREST);
  }

private:
  int mode;
};

template <class T> bool compare(Comparison comparison, T a, T b) {
  using enum Comparison;
  if (std::isunordered(a, b))
    return comparison >= Equ && comparison != Num;
  switch (comparison) {
    // clang-format off
  case Eq: case Equ: return a == b;
  case Ne: case Neu: return a != b;
  case Lt: case Ltu: return a < b;
  case Le: case Leu: return a <= b;
  case Gt: case Gtu: return a > b;
  case Ge: case Geu: return a >= b;
  default: return comparison == Num;
    // clang-format on
  }
}

/// A NaN loses, and -0 is below 0.
template <class Real> Real extreme(bool isLeast, Real a, Real b) {
  if (std::isunordered(a, b))
    return std::isnan(a) ? b : a;
  return (a < b || (a == b && std::signbit(a))) == isLeast ? a : b;
}

template <class Real>
Word onReals(const Instruction &instruction, Real a, Real b, Real c) {
  Rounding rounding(instruction);
  switch (instruction.opcode) {
    // clang-format off
  case Add: return wordOf(a + b);
  case Sub: return wordOf(a - b);
  case Mul: return wordOf(a * b);
  case Div: return wordOf(a / b);
  case Fma: return wordOf(std::fma(a, b, c));
  case Abs: return wordOf(std::abs(a));
  case Neg: return wordOf(-a);
  case Min: case Max: return wordOf(extreme(instruction.opcode == Min, a, b));
  case Sqrt: return wordOf(std::sqrt(a));
  case Rcp: return wordOf(1 / a);
  case Ex2: return wordOf(std::exp2(a));
  case Lg2: return wordOf(std::log2(a));
  case Copysign: return wordOf(std::copysign(b, a));
  case Setp: return compare(instruction.comparison, a, b);
  default: refuse();
    // clang-format on
  }
}

Word permuteBytes(Word both, Word selectors) {
  Word result = 0;
  for (int byte = 0; byte < 4; ++byte, selectors >>= 4) {
    Word picked = both >> 8 * (selectors & 7) & 255;
    result |= (selectors & 8 ? (picked >> 7) * 255 : picked) << 8 * byte;
  }
  return result;
}

/// `a` and `b` have been extended by the type. The rest are as they were.
Word onIntegers(const Instruction &instruction, Word a, Word b, Word shift,
                Word c, Word d) {
  Type type = instruction.type;
  bool isSigned = type.kind == 's';
  auto wide = [&](Word word) {
    return isSigned ? __int128(Signed(word)) : __int128(word);
  };
  auto shiftedRight = [&](Word by) {
    return Word(wide(a) >> std::min<Word>(by, 64));
  };
  if ((instruction.opcode == Div || instruction.opcode == Rem) && b == 0)
    throw Error{"an integer is divided by zero", cuda::LaunchFailed};
  switch (instruction.opcode) {
    // clang-format off
  case Add: return a + b;
  case Sub: return a - b;
  case Neg: return -a;
  case Abs: return Signed(a) < 0 ? -a : a;
  case Div: return Word(wide(a) / wide(b));
  case Rem: return Word(wide(a) % wide(b));
  case Min: case Max: return (wide(a) < wide(b)) == (instruction.opcode == Min) ? a : b;
  case And: return a & b;
  case Or: return a | b;
  case Xor: return a ^ b;
  case Not: return ~a;
  case Shl: return shift < 64 ? a << shift : 0;
  case Shr: return shiftedRight(shift);
  case Popc: return std::popcount(a);
  case Clz: return std::countl_zero(a) - (64 - type.bits);
  case Prmt: return permuteBytes(b << 32 | a, c);
  case Setp: return isSigned ? compare(instruction.comparison, Signed(a), Signed(b)) : compare(instruction.comparison, a, b);
    // clang-format on
  case Mul:
  case Mad:
    return c + (instruction.has(Modifier::Hi)
                    ? Word(static_cast<unsigned __int128>(wide(a)) * wide(b) >>
                           type.bits)
                    : a * b);
  case Shf:
    shift = instruction.has(Modifier::Wrap)
                ? c & 31
                : std::min<Word>(std::uint32_t(c), 32);
    return instruction.has(Modifier::L) ? (b << 32 | a) << shift >> 32
                                        : (b << 32 | a) >> shift;
  case Bfe:
    return c & 255
               ? Type{type.kind, int(c & 255)}.extend(shiftedRight(shift & 255))
               : 0;
  case Bfi: {
    Word field = Type{'u', int(d)}.extend(~Word{0}) << c;
    return (b & ~field) | (a << c & field);
  }
  default:
    refuse();
  }
}

double rounded(const Instruction &instruction, double real) {
  return instruction.has(Modifier::Rni)   ? std::nearbyint(real)
         : instruction.has(Modifier::Rzi) ? std::trunc(real)
         : instruction.has(Modifier::Rmi) ? std::floor(real)
         : instruction.has(Modifier::Rpi) ? std::ceil(real)
                                          : real;
}

Word convert(const Instruction &instruction, Word word) {
  Type to = instruction.type, from = instruction.source;
  Rounding rounding(instruction);
  auto asReal = [&](auto number) {
    return to.bits == 32 ? wordOf(float(number)) : wordOf(double(number));
  };
  if (from.kind != 'f') {
    if (instruction.has(Modifier::Sat))
      refuse();
    word = from.extend(word);
    return to.kind != 'f'     ? to.extend(word)
           : from.kind == 's' ? asReal(Signed(word))
                              : asReal(word);
  }
  double real = rounded(instruction, from.bits == 32 ? realOf<float>(word)
                                                     : realOf<double>(word));
  if (to.kind == 'f')
    return asReal(instruction.has(Modifier::Sat)
                      ? std::fmin(std::fmax(real, 0), 1)
                      : real);
  if (std::isnan(real))
    return from.bits == 64 || to.bits == 64 ? Word{1} << (to.bits - 1) : 0;
  long double limit = std::ldexp(1.0L, to.bits - (to.kind == 's'));
  return Word(__int128(
      std::clamp<long double>(real, to.kind == 's' ? -limit : 0, limit - 1)));
}

} // namespace

Word compute(const Instruction &instruction, const Word *slots) {
  const std::vector<int> &operands = instruction.operands;
  auto given = [&](std::size_t place) {
    return place < operands.size() ? slots[operands[place]] : 0;
  };
  Type type = instruction.type;
  Word a = type.extend(given(1)), b = type.extend(given(2)), c = given(3);
  switch (instruction.opcode) {
  case Mov: {
    int bits = type.bits / int(operands.size() - 1);
    Word packed = 0;
    for (std::size_t place = 1; place < operands.size(); ++place)
      packed |= Type{'u', bits}.extend(given(place)) << (place - 1) * bits;
    return packed;
  }
  case Cvta: {
    Word base = instruction.has(Modifier::Shared)  ? baseOf(Shared)
                : instruction.has(Modifier::Local) ? baseOf(Local)
                : instruction.has(Modifier::Param) ? baseOf(Parameters)
                                                   : 0;
    return instruction.has(Modifier::To) ? a - base : a + base;
  }
  case Cvt:
    return convert(instruction, given(1));
  case Selp:
    return c & 1 ? a : b;
  default:
    if (type.kind != 'f')
      return onIntegers(instruction, a, b, std::uint32_t(given(2)), c,
                        given(4));
    return type.bits == 32 ? onReals(instruction, realOf<float>(a),
                                     realOf<float>(b), realOf<float>(c))
                           : onReals(instruction, realOf<double>(a),
                                     realOf<double>(b), realOf<double>(c));
  }
}

} // namespace halley::stand_in
