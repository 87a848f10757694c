// How large a program may be. Within these bounds no walk over a program, here
// or in MLIR, can exhaust the stack or run for hours. docs/limits.md lists
// them.
#pragma once

namespace halley::frontend::limits {

/// The length of a program's file.
constexpr unsigned long mebibytes = 32;
/// Names, numbers and punctuation in one file.
constexpr unsigned tokens = 1'000'000;
/// Brackets, blocks and calls inside one another.
constexpr unsigned nesting = 200;
/// In one expression. Each element of a literal counts by itself.
constexpr unsigned operators = 1000;
/// `where`s inside each other's conditions, each of which doubles the work.
constexpr unsigned conditions = 8;
/// In one statement, so that a set of them is one word.
constexpr unsigned indices = 64;
/// Operands, operators and statements that inlining adds to one function.
constexpr unsigned inlinedSize = 200'000;
/// Errors and warnings shown for one file.
constexpr unsigned diagnostics = 50;

} // namespace halley::frontend::limits
