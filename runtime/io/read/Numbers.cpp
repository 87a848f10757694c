#include "runtime/io/read/Numbers.h"

#include "runtime/ComplexText.h"
#include "runtime/io/FileError.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fast_float/fast_float.h>

namespace halley::runtime {

/// In lower case, without a leading plus, and with Fortran's exponent as C's.
static std::string respell(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-"))
    field.remove_prefix(1);
  std::string text = toLower(field);
  std::ranges::replace(text, 'd', 'e');
  return text;
}

template <class Real> std::optional<Real> parseReal(std::string_view field) {
  std::string text = respell(field);
  const char *end = text.data() + text.size();
  Real value;
  auto [stop, error] = fast_float::from_chars(text.data(), end, value);
  if (error == std::errc::invalid_argument || stop != end)
    return std::nullopt;
  return value;
}

template std::optional<float> parseReal(std::string_view);
template std::optional<double> parseReal(std::string_view);

template <ComplexNumber T>
std::optional<T> parseComplex(std::string_view field) {
  auto [first, second] = splitComplex(field);
  auto real = parseReal<PartOf<T>>(first),
       imaginary = parseReal<PartOf<T>>(second);
  if (!real || !imaginary)
    return std::nullopt;
  return __builtin_complex(*real, *imaginary);
}

template std::optional<ComplexFloat> parseComplex(std::string_view);
template std::optional<ComplexDouble> parseComplex(std::string_view);

/// Saturates far beyond the length of any line.
static int64_t parseExponent(std::string_view text) {
  constexpr int64_t largest = 1'000'000'000'000;
  int64_t magnitude = 0;
  for (char c : text)
    if (isDigit(c))
      magnitude = std::min(largest, 10 * magnitude + (c - '0'));
  return text.starts_with('-') ? -magnitude : magnitude;
}

/// The number `digits` times ten to the `exponent`; `digits` may have a sign.
static Whole scale(std::string digits, int64_t exponent) {
  constexpr int mostDigits = 19;
  std::size_t last = digits.find_last_not_of("-0");
  if (last == std::string::npos)
    return {Whole::Exact, 0};
  exponent += digits.size() - (last + 1);
  if (exponent < 0)
    return {Whole::Fraction};
  if (exponent >= mostDigits)
    return {Whole::TooLarge};
  digits.resize(last + 1);
  digits.append(exponent, '0');
  int64_t value = 0;
  auto result =
      std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return {result.ec == std::errc() ? Whole::Exact : Whole::TooLarge, value};
}

Whole parseWhole(std::string_view field) {
  if (!parseReal<double>(field))
    return {Whole::Malformed};
  std::string text = respell(field);
  if (text.find('n') != std::string::npos)
    return {text.find("nan") == std::string::npos ? Whole::TooLarge
                                                  : Whole::Fraction};
  int64_t exponent = 0;
  if (std::size_t mark = text.find('e'); mark != std::string::npos) {
    exponent = parseExponent(std::string_view(text).substr(mark + 1));
    text.resize(mark);
  }
  if (std::size_t point = text.find('.'); point != std::string::npos) {
    text.erase(point, 1);
    exponent -= text.size() - point;
  }
  return scale(std::move(text), exponent);
}

/// What spreadsheets and word processors put into a number, with the way out.
static constexpr auto intruders =
    std::to_array<std::pair<std::string_view, const char *>>(
        {{"\u00a0", "it has a no-break space; write plain spaces, and do not "
                    "group digits"},
         {"\u202f", "it has a narrow no-break space; do not group digits"},
         {"\u2212", "it has a typographic minus; write a plain '-'"},
         {"\u2013", "it has a dash; write a plain '-'"},
         {"\ufeff", "it has a byte order mark, which may only start a file"},
         {"\"", "remove the quotes"},
         {";", "separate numbers with spaces or tabs"}});

static const char *findWayOut(std::string_view field) {
  for (auto [intruder, wayOut] : intruders)
    if (field.find(intruder) != std::string_view::npos)
      return wayOut;
  auto commas = std::ranges::count(field, ',');
  if (commas == 1 && !field.ends_with(','))
    return "write a decimal point, not a comma, and do not group digits";
  if (commas > 0)
    return "separate numbers with spaces or tabs, and do not group digits";
  if (field.size() == 1 && startsComment(field[0]))
    return "a comment needs a line of its own";
  return nullptr;
}

std::string explainMalformed(std::string_view field) {
  if (parseComplex<ComplexDouble>(field))
    return quote(field) +
           " is not a real number; a complex value needs a Tensor<complex>, "
           "and two fields in a complex .mtx file";
  const char *wayOut = findWayOut(field);
  return quote(field) + " is not a number" +
         (wayOut ? std::string("; ") + wayOut : "");
}

int64_t parseCount(std::string_view field, const char *what, int64_t line) {
  Whole count = parseWhole(field);
  if (count.status == Whole::Malformed)
    throw FileError{line, explainMalformed(field)};
  if (count.status == Whole::Exact && count.value >= 0)
    return count.value;
  const char *flaw = count.status == Whole::Exact      ? " is negative"
                     : count.status == Whole::Fraction ? " is not whole"
                                                       : " is too large";
  throw FileError{line, std::string("the ") + what + " " + quote(field) + flaw};
}

} // namespace halley::runtime
