#include "runtime/context/Report.h"

#include <algorithm>
#include <cstdio>

namespace halley::runtime {

static std::string_view takeLine(std::string_view &text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string_view sourceLine(std::string_view sourceText, int line) {
  std::string_view text;
  for (int number = 1; number <= line; ++number)
    text = takeLine(sourceText);
  if (text.ends_with('\r'))
    text.remove_suffix(1);
  return text;
}

static std::string heading(const RunOptions &options, int line, int column,
                           std::string_view severity, std::string_view text) {
  std::string result(options.sourceName);
  if (line > 0)
    result += ':' + std::to_string(line) + ':' + std::to_string(column);
  return result.append(": ").append(severity).append(": ").append(text) + '\n';
}

/// Repeats the line's tabs, and counts a UTF-8 sequence once, so that the caret
/// lands under its character.
static std::string excerpt(std::string_view line, int column) {
  if (line.empty())
    return "";
  std::string result = std::string(line) + '\n';
  for (char byte : line.substr(0, std::max(column, 1) - 1))
    if ((byte & 0xC0) != 0x80)
      result += byte == '\t' ? '\t' : ' ';
  return result + "^\n";
}

static std::string note(const RunOptions &options, const std::string &text) {
  int line = 0, column = 0, used = 0;
  // NOLINTNEXTLINE(*-string-to-number-conversion): `used` tells of failure.
  std::sscanf(text.c_str(), "%9d:%9d:%n", &line, &column, &used);
  return heading(options, used ? line : 0, column, "note", text.substr(used));
}

std::string formatReport(const RunOptions &options, HalleySite site,
                         std::string_view severity, std::string_view message) {
  int line = lineOf(site), column = columnOf(site);
  std::string report =
      heading(options, line, column, severity, takeLine(message)) +
      excerpt(sourceLine(options.sourceText, line), column);
  while (!message.empty())
    report += note(options, std::string(takeLine(message)));
  return report;
}

} // namespace halley::runtime
