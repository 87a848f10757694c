#pragma once

#include <stdexcept>
#include <string>

namespace halley {

/// Why a program was not compiled. `what()` is the whole report, in lines.
struct CompileError : std::runtime_error {
  explicit CompileError(const std::string &report, bool isWrongCall = false)
      : runtime_error(report), isWrongCall(isWrongCall) {}

  /// For a cause that has no place in the program.
  static CompileError because(const std::string &cause,
                              bool isWrongCall = false) {
    return CompileError("halley: error: " + cause + '\n', isWrongCall);
  }

  /// The options are at fault, not the program.
  bool isWrongCall;
};

} // namespace halley
