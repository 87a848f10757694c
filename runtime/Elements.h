// The element types: the one table that the compiler, the runtime, --emit-lib
// and Python read.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>

namespace halley::runtime {

enum class ElementKind : std::uint8_t { Integer, Real, Complex };

/// C's complex types. Unlike std::complex, they mix with other numbers as reals
/// do, and __real__ and __imag__ take any number.
using ComplexFloat = _Complex float;
using ComplexDouble = _Complex double;

inline constexpr int maxElementBytes = 16;

/// Describes an element type. Code that only moves values needs just `bytes`,
/// which is 4, 8 or 16; code that computes with them needs a row of the table.
struct Element {
  ElementKind kind;
  std::uint8_t bytes;

  bool operator==(const Element &) const = default;

  /// Never 0, so a list of codes can be a C string.
  constexpr std::uint8_t encode() const { return int(kind) << 5 | bytes; }
  static constexpr Element decode(std::uint8_t code) {
    return {ElementKind(code >> 5), std::uint8_t(code & 31)};
  }
};

struct ElementTraits {
  Element element;
  /// Its names: in a program; in C structs' names; in C; in NumPy.
  const char *keyword, *suffix, *cType, *dtype;
  /// The `d` of `dgemm`, or null if BLAS lacks the type.
  const char *blasPrefix;
  /// The size of a running sum, which has the same kind. A sum of floats needs
  /// a double: in a float, 2^24 + 1 is 2^24.
  std::uint8_t sumBytes;
  /// The significant digits that `print` gives a real scalar, or each part.
  int digits;

  constexpr Element sum() const { return {element.kind, sumBytes}; }
};

template <class T> struct ElementRow : ElementTraits {
  using Type = T;
};

/// In the order of widening, except that `double` and `cfloat` widen to
/// `complex`.
inline constexpr std::tuple elementTable = [] {
  using enum ElementKind;
  // clang-format off
  return std::tuple{
      ElementRow<std::int32_t> {{{Integer, 4},  "int",     "i32",  "int32_t",         "int32",      nullptr, 4,  0}},
      ElementRow<std::int64_t> {{{Integer, 8},  "long",    "i64",  "int64_t",         "int64",      nullptr, 8,  0}},
      ElementRow<float>        {{{Real,    4},  "float",   "f32",  "float",           "float32",    "s",     8,  6}},
      ElementRow<double>       {{{Real,    8},  "double",  "f64",  "double",          "float64",    "d",     8,  12}},
      ElementRow<ComplexFloat> {{{Complex, 8},  "cfloat",  "c64",  "float _Complex",  "complex64",  "c",     16, 6}},
      ElementRow<ComplexDouble>{{{Complex, 16}, "complex", "c128", "double _Complex", "complex128", "z",     16, 12}}};
  // clang-format on
}();

/// The table without its C++ types, for loops.
inline constexpr std::array elementTypes =
    std::apply([](auto... rows) { return std::array{ElementTraits(rows)...}; },
               elementTable);

/// The size of the table, if `element` is not in it.
constexpr std::size_t rowOf(Element element) {
  std::size_t row = 0;
  while (row < elementTypes.size() && elementTypes[row].element != element)
    ++row;
  return row;
}

constexpr const ElementTraits &traitsOf(Element element) {
  return elementTypes.at(rowOf(element));
}

template <class T>
inline constexpr Element elementOf =
    std::get<ElementRow<T>>(elementTable).element;

template <std::size_t Row>
using TypeInRow = std::tuple_element_t<Row, decltype(elementTable)>::Type;

template <class T> using SumOf = TypeInRow<rowOf(traitsOf(elementOf<T>).sum())>;

constexpr bool isComplex(Element element) {
  return element.kind == ElementKind::Complex;
}

/// The type of each part of a complex `T`, and otherwise `T`.
template <class T> using PartOf = decltype(+__real__ T{});

template <class T>
concept ComplexNumber = sizeof(PartOf<T>) < sizeof(T);

/// The type to compute a `T` in. Integers wrap, which C++ promises only of
/// unsigned ones.
template <class T>
using Wrapping =
    std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                       std::type_identity<T>>::type;

/// Calls a lambda `[&]<class T>() {...}` with the C++ type of `element`.
template <std::size_t End = elementTypes.size(), std::size_t Row = 0,
          class Visitor>
decltype(auto) visitElement(Element element, Visitor &&visitor) {
  if (element == elementTypes[Row].element)
    return visitor.template operator()<TypeInRow<Row>>();
  if constexpr (Row + 1 < End)
    return visitElement<End, Row + 1>(element, visitor);
  __builtin_trap();
}

/// The same, for an element that has an order, and so is not complex.
decltype(auto) visitOrdered(Element element, auto &&visitor) {
  return visitElement<rowOf(elementOf<ComplexFloat>)>(element, visitor);
}

/// One column for a message, as in "int, long, float, double, cfloat or
/// complex".
inline std::string listElements(const char *ElementTraits::*column) {
  std::string text = elementTypes[0].*column;
  for (std::size_t row = 1; row < elementTypes.size(); ++row)
    text.append(row + 1 < elementTypes.size() ? ", " : " or ")
        .append(elementTypes[row].*column);
  return text;
}

} // namespace halley::runtime
