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
    {"*=", "'*=' is not an operator; write 'a = a * b'"},
    {"/=", "'/=' is not an operator; write 'a = a / b'"},
    {"|", "'|' is not an operator; write 'or' inside @( ), and '||' elsewhere"},
    {"&",
     "'&' is not an operator; write 'and' inside @( ), and '&&' elsewhere"},
    {"\"", "this string has no closing '\"' on its line"},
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

} // namespace halley::frontend
