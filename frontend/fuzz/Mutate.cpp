// Mutations that keep a program's syntax. Nearly any change of bytes is a
// syntax error, and so never reaches the checks or the emitter.

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size,
                                        std::size_t capacity);

namespace {

using Pieces = std::vector<std::string_view>;

bool isInWord(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) || byte == '_';
}

bool isInOperator(char byte) {
  return std::string_view("+-*/%<>=!&|").find(byte) != std::string_view::npos;
}

bool isInStatement(char byte) { return byte != '\n'; }

/// The longest runs of such bytes.
Pieces runsOf(std::string_view text, bool (*belongs)(char)) {
  Pieces runs;
  for (const char *end = text.begin();;) {
    const char *begin = std::find_if(end, text.end(), belongs);
    if (begin == text.end())
      return runs;
    end = std::find_if_not(begin, text.end(), belongs);
    runs.emplace_back(begin, end);
  }
}

Pieces words(std::string_view text) { return runsOf(text, isInWord); }
Pieces operators(std::string_view text) { return runsOf(text, isInOperator); }

Pieces statements(std::string_view text) {
  Pieces lines = runsOf(text, isInStatement);
  std::erase_if(lines, [](auto line) { return !line.ends_with(';'); });
  return lines;
}

/// Numbers, and names with the brackets that follow them.
Pieces operands(std::string_view text) {
  Pieces pieces = words(text);
  for (std::string_view &piece : pieces) {
    const char *end = piece.end();
    for (int depth = 0; end != text.end(); ++end) {
      depth += *end == '(' || *end == '[';
      if (depth == 0)
        break;
      depth -= *end == ')' || *end == ']';
    }
    piece = {piece.begin(), end};
  }
  return pieces;
}

} // namespace

/// Puts a piece of this program or an earlier one in place of a like piece.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data,
                                               std::size_t size,
                                               std::size_t capacity,
                                               unsigned seed) {
  static std::string earlier;
  std::mt19937 random(seed);
  std::string text(data, data + size);
  if (random() % 16 == 0)
    earlier = text;

  constexpr Pieces (*kinds[])(std::string_view) = {words, operators, operands,
                                                   statements};
  auto *piecesOf = kinds[random() % std::size(kinds)];
  Pieces places = piecesOf(text);
  Pieces donors = random() % 3 == 0 ? piecesOf(earlier) : places;
  if (places.empty() || donors.empty() || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, capacity);

  std::string_view place = places[random() % places.size()];
  text.replace(place.data() - text.data(), place.size(),
               std::string(donors[random() % donors.size()]));
  return text.copy(reinterpret_cast<char *>(data), capacity);
}
