// What the libFuzzer targets for the two file readers have in common.
#pragma once

#include <string_view>

namespace halley::runtime {

/// `input` is a file, and then two bytes that choose the tensor to read it
/// into. Aborts unless a read comes out the same in one block on one thread as
/// in many blocks on several.
void tryReading(std::string_view input);

/// This is what decides the reader, as the file's name has no ending.
inline bool mentionsMarket(std::string_view input) {
  return input.find("%%MatrixMarket") != std::string_view::npos;
}

} // namespace halley::runtime
