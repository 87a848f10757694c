#include "frontend/syntax/Diagnostics.h"

#include "frontend/syntax/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace halley::frontend {

/// Ignores case, and counts shuffled letters as one slip.
static unsigned slipsBetween(StringRef typed, StringRef meant) {
  if (typed.equals_insensitive(meant))
    return 0;
  if (std::ranges::is_permutation(typed.lower(), meant.lower()))
    return 1;
  return typed.edit_distance_insensitive(meant);
}

StringRef closestTo(StringRef misspelt, ArrayRef<StringRef> candidates) {
  constexpr size_t longestWorthComparing = 100;
  if (misspelt.size() > longestWorthComparing)
    return {};
  StringRef best;
  unsigned fewest = (misspelt.size() + 1) / 3 + 1;
  for (StringRef candidate : candidates) {
    if (unsigned slips = slipsBetween(misspelt, candidate); slips < fewest) {
      best = candidate;
      fewest = slips;
    }
  }
  return best;
}

std::string counted(size_t count, StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

Diagnostic &Diagnostic::suggest(StringRef misspelt,
                                ArrayRef<StringRef> candidates) {
  if (StringRef meant = closestTo(misspelt, candidates); !meant.empty())
    parts.front().message += formatv("; did you mean '{0}'?", meant);
  return *this;
}

Diagnostic &Diagnostics::add(Diagnostic::Part part) {
  found.emplace_back().parts.push_back(std::move(part));
  return found.back();
}

static bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

/// Keeps tabs, so that the caret lines up however wide a terminal draws them.
static void printCaretAfter(StringRef text, raw_ostream &stream) {
  ListSeparator tab("\t");
  for (StringRef piece : split(text, '\t')) {
    int width = sys::unicode::columnWidthUTF8(piece);
    (stream << tab).indent(width < 0 ? piece.size() : width);
  }
  stream << "^\n";
}

/// SourceMgr's own printer drops the caret from a line that is not ASCII, and
/// echoes a line of any length.
static void printExcerpt(Span line, size_t offset, raw_ostream &stream) {
  constexpr size_t margin = 120;
  Span before = line.take_front(offset), after = line.drop_front(offset);
  std::string lead = before.str();
  if (before.size() > margin)
    lead =
        "..." + before.take_back(margin).drop_while(continuesCharacter).str();
  Span rest = after.substr(margin).drop_while(continuesCharacter);
  stream << lead << after.drop_back(rest.size()) << (rest.empty() ? "" : "...")
         << '\n';
  printCaretAfter(lead, stream);
}

void Diagnostics::print(const Diagnostic::Part &part,
                        raw_ostream &stream) const {
  auto [line, column] = file.positionOf(part.place);
  stream << formatv("{0}:{1}:{2}: {3}: {4}\n", file.name(), line, column,
                    part.severity, part.message);
  Span text = file.lineAround(part.place);
  if (json::isUTF8(text) && !text.contains('\0'))
    printExcerpt(text, column - 1, stream);
}

void Diagnostics::print(raw_ostream &stream) {
  auto isError = [](const Diagnostic &diagnostic) {
    return diagnostic.parts.front().severity == "error";
  };
  // Warnings must not crowd out the reason for a failure.
  if (anyError && found.size() > limits::diagnostics)
    std::erase_if(found, std::not_fn(isError));
  std::ranges::sort(found, {}, [](const Diagnostic &diagnostic) {
    const Diagnostic::Part &first = diagnostic.parts.front();
    return std::pair(first.place.data(), StringRef(first.message));
  });
  size_t shown = std::min<size_t>(found.size(), limits::diagnostics);
  for (const Diagnostic &diagnostic : drop_end(found, found.size() - shown))
    for (const Diagnostic::Part &part : diagnostic.parts)
      print(part, stream);
  if (shown < found.size())
    stream << formatv("{0}: note: {1} more not shown\n", file.name(),
                      found.size() - shown);
}

} // namespace halley::frontend
