// What the start of a file says about the lines that follow.
#pragma once

#include "runtime/TypeCode.h"
#include "runtime/io/read/TextSource.h"

namespace halley::runtime {

/// One number per column of a file.
using Columns = std::array<int64_t, maxRank>;

inline constexpr int64_t unknownSize = -1;

enum class Symmetry { General, Symmetric, Skew, Hermitian };

struct Header {
  /// How many coordinates start a line; 0 in an array file.
  int coordinateColumns = 0;
  bool hasValues = true;
  /// A complex Matrix Market file gives each part a field of its own.
  bool hasTwoParts = false;
  /// A table has several values on each line.
  int64_t moreValues = 0;
  Symmetry symmetry = Symmetry::General;
  /// FROSTT files come 0-based as well as 1-based.
  bool mayStartAtZero = false;

  /// By column. A Matrix Market vector counts as n x 1.
  Columns sizes{};
  /// For an unknown size: the first column with the same label.
  std::array<int, maxRank> labels{0, 1, 2, 3, 4, 5, 6, 7};
  /// The column that gives each dimension of the tensor.
  std::array<int, maxRank> columns{0, 1, 2, 3, 4, 5, 6, 7};
  /// Where the sizes are stated; 0 if they are the labels' or unknown.
  int64_t sizesLine = 0;

  /// How many lines of data are promised, and where.
  std::optional<int64_t> count;
  int64_t countLine = 0;

  /// A first line that is either an entry or COMET's `sizes count`. Only the
  /// rest of the file can tell.
  std::optional<Line> undecidedLine;

  bool isArray() const { return coordinateColumns == 0; }
  int fieldCount() const { return coordinateColumns + hasValues + hasTwoParts; }

  /// A field takes at least a digit and what ends it.
  int64_t countMostLines(int64_t bytes) const {
    return bytes / fieldCount() / 2;
  }
};

bool isMarketBanner(std::string_view line);

// These take the header's lines from `text`, and throw a FileError if it is
// faulty or does not describe a tensor of this rank.
Header readMarketHeader(TextSource &text, const TensorType &type);
/// `stated` is from readSizesComment, and `labelSizes` as for halley_read.
Header readFrosttHeader(TextSource &text, const TensorType &type, Header stated,
                        const int64_t *labelSizes);
/// Only the sizes that the first line states, if it is Halley's comment.
Header readSizesComment(TextSource &text, int rank);

} // namespace halley::runtime
