// What a caller chooses about a translation.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace halley::frontend {

struct Options {
  /// From `--set`: the text of a number for some of main's parameters.
  std::map<std::string, std::string> settings;
  /// The paths of `read(0)`, `read(1)` and so on, if known. They are not
  /// opened; they only appear in messages.
  std::vector<std::string> inputs;
  /// Every `def` is a public function, and `main` is optional and ordinary.
  /// Otherwise only `main` is public, and it has no arguments or results.
  bool isLibrary = false;
  /// Puts a ta.begin_statement before each statement.
  bool marksStatements = false;
  /// Puts a ta.poll in each loop.
  bool polls = false;
};

} // namespace halley::frontend
