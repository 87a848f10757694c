// Parsing a block of whole lines, which needs nothing from any other block.
#pragma once

#include "runtime/assembly/Sort.h"
#include "runtime/io/FileError.h"
#include "runtime/io/read/Request.h"

namespace halley::runtime {

/// How far some lines' coordinates, as written, reach.
struct Extent {
  /// By column, with the first line that has it.
  Columns largest{}, largestLine{};
  /// The first line with a coordinate of 0, if there is one.
  std::optional<int64_t> zeroLine;

  /// Takes in later lines, which are numbered from after `linesBefore`.
  void include(const Extent &later, int64_t linesBefore);
};

/// Lines are numbered from 1 within the block. Everything describes only the
/// lines before `error`.
struct Block {
  std::string_view text;

  /// Coordinates are one less than written, which wraps if they start at 0.
  EntryChunk entries;
  /// Lines that gave no entry: blanks, comments, and those outside the
  /// triangle.
  std::vector<std::int32_t> skippedLines;
  int64_t lineCount = 0;
  int64_t dataLineCount = 0;
  Extent extent;
  std::optional<FileError> error;
};

/// Fills in the rest of `block` from its text, reusing its memory.
void parseBlock(Context &context, const Request &request, Block &block);

/// The line of `text` that has `skipped` lines of data before it.
int64_t findDataLine(std::string_view text, int64_t skipped);

} // namespace halley::runtime
