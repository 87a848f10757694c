#include "frontend/syntax/Hints.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace halley::frontend {

static constexpr std::pair<StringLiteral, StringLiteral> hints[] = {
    {"//", "'//' is not an operator; a comment starts with '#'"},
    {"/*", "a comment starts with '#' and runs to the end of its line"},
    {"**", "'**' is not an operator; write pow(a, b)"},
    {"^", "'^' is not an operator; write pow(a, b)"},
    {"++", "'++' is not an operator; write 'n += 1'"},
    {"|", "'|' is not an operator; write 'or' inside @( ), and '||' elsewhere"},
    {"&",
     "'&' is not an operator; write 'and' inside @( ), and '&&' elsewhere"},
    {"\"", "this string has no closing '\"' on its line"},
    {"';", "there is no ' operator; to transpose, write B[j, i] = A[i, j]"},
    {"\u00a0", "this is a no-break space; write a plain one"},
    {"\u2212", "this is a typographic minus; write a plain '-'"},
    {"\u2013", "this is a dash; write a plain '-'"},
    {"'", "a string takes double quotes, as in \"a.mtx\""},
};

static std::string explainCharacter(Span rest) {
  const UTF8 *next = rest.bytes_begin();
  UTF32 code = 0;
  convertUTF8Sequence(&next, rest.bytes_end(), &code, strictConversion);
  Span character = rest.take_front(next - rest.bytes_begin());
  if (code >= U'‘' && code <= U'‟')
    return formatv("{0} is a curly quote; write a plain \"", character);
  if (code < 0x80 && isPrint(code))
    return formatv("'{0}' has no meaning here", character);
  return formatv("character U+{0:X-4} may stand only in a comment or a string; "
                 "write plain ASCII here",
                 code);
}

std::string explainForeignText(Span rest) {
  for (auto [start, hint] : hints)
    if (rest.starts_with(start))
      return hint.str();
  return explainCharacter(rest);
}

/// Each part of a pattern lists what it may be, between bars. An empty part
/// matches anything.
static constexpr std::pair<Slip, StringLiteral> habits[] = {
    {{.found = "."},
     "there are no methods, and a path takes quotes; write SUM(x[i]), "
     "dim(A, 0), B[j, i] = A[i, j] or \"a.mtx\""},
    {{.previous = "[|,", .found = ":"},
     "an index name stands for a whole dimension, as in A[2, j]"},
    {{.found = ":", .expected = "']'"},
     "a range is an index with an offset, as in y[i] = x[i + 2]"},
    {{.previous = "]", .found = "[", .expected = "';'"},
     "subscripts share one pair of brackets, as in A[i, j]"},
    {{.previous = ")", .found = "=|+=|-=", .expected = "';'"},
     "subscripts go in square brackets, as in y[i] = A[i, j] * x[j]"},
    {{.first = "if|while", .found = "=", .expected = "')'"},
     "to compare, write '=='"},
    {{.found = "=", .expected = "')'"},
     "arguments have no names; to compare, write '=='"},
    {{.found = "?", .expected = "';'|')'"},
     "to choose by a condition, write where(c, a, b)"},
    {{.found = "and|or"}, "write '&&' for 'and', and '||' for 'or'"},
    {{.previous = "not"}, "write '!' for 'not'"},
    {{.found = "int|long|float|double", .expected = "a value"},
     "there are no casts; assign the value to a variable of that type"},
    {{.found = "j", .expected = "';'|')'"},
     "an imaginary number is written complex(0, 2)"},
    {{.found = "%", .expected = "a statement"}, "a comment starts with '#'"},
    {{.found = "import|from"}, "a program is one file, and imports nothing"},
    {{.first = "elif|elseif"}, "write 'else if'"},
    {{.first = "print", .previous = "print"}, "write print(x)"},
    {{.first = "IndexLabel", .found = ","},
     "several labels take brackets, as in 'IndexLabel [i, j];'"},
    {{.first = "Tensor", .found = "="},
     "a tensor is declared with sizes and a format, and then assigned in a "
     "statement of its own"},
    {{.first = "IndexVar", .previous = "IndexVar"},
     "index names need no declaration"},
    {{.first = "Format", .previous = "Format"},
     "a format is written in the tensor's declaration, as CSR or {D, CU}"}};

static bool fits(StringRef pattern, StringRef text) {
  return pattern.empty() || is_contained(split(pattern, '|'), text);
}

StringRef adviseOnHabit(const Slip &slip) {
  for (const auto &[pattern, advice] : habits)
    if (fits(pattern.first, slip.first) &&
        fits(pattern.previous, slip.previous) &&
        fits(pattern.found, slip.found) &&
        fits(pattern.expected, slip.expected))
      return advice;
  return {};
}

static constexpr std::pair<StringLiteral, StringLiteral> foreignFunctions[] = {
    {"dot|matmul|einsum|tensordot|inner|outer",
     "'*' sums over the indices that its operands share, as in "
     "y[i] = A[i, j] * x[j]"},
    {"inv|inverse|pinv|lstsq|spsolve|lu", "write X = solve(A, B)"},
    {"eig|eigvals|eigvalsh", "w, V = eigh(A) serves a symmetric matrix"},
    {"chol", "write L = cholesky(A)"},
    {"norm", "write sqrt(x[k] * x[k])"},
    {"conjugate", "write conj(z)"},
    {"arg|phase|atan2|arctan2", "the angle of a point is angle(complex(x, y))"},
    {"mean", "write SUM(x[i]) / dim(x, 0)"},
    {"len|size|shape", "a size is dim(A, 0), and the entry count nnz(A)"},
    {"cumsum", "write CUMSUM(x[i], i)"},
    {"sort|argsort",
     "order[RANK(x[i], i)] = i sorts, so that x[order[i]] ascends"},
    {"nonzero", "write v = find(x[i])"},
    {"round", "rint(x) rounds halves to even"},
    {"maximum|minimum", "write max(a, b) or min(a, b)"},
    {"zeros|ones", "a number fills a tensor, as in x[i] = 1"},
    {"eye|identity|diag", "a diagonal is written D[i, i] = 1"},
    {"arange", "an index name gives its coordinate, as in x[i] = i"},
    {"load|mmread", "write A = read(\"a.mtx\")"},
    {"loadtxt|read_csv", "write A = read_table(\"a.csv\")"},
    {"save|mmwrite", "write(A, \"a.mtx\") saves a tensor"}};

StringRef adviseOnFunction(StringRef name) {
  for (auto [names, advice] : foreignFunctions)
    if (fits(names, name))
      return advice;
  return {};
}

} // namespace halley::frontend
