// The banner and the line of sizes of a Matrix Market file.

#include "runtime/io/FileError.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Fields.h"
#include "runtime/io/read/Header.h"
#include "runtime/io/read/Numbers.h"

#include <algorithm>

namespace halley::runtime {

namespace {
struct Banner {
  bool isVector, isArray, isPattern, isComplex;
  Symmetry symmetry;
};
} // namespace

bool isMarketBanner(std::string_view line) {
  Fields fields = splitFields(line);
  std::string first = fields.empty() ? "" : toLower(fields[0]);
  return first == "%%matrixmarket" || first == "%matrixmarket";
}

static void expectOneOf(std::string_view field, std::string_view choices,
                        int64_t line) {
  if (!std::ranges::count(splitFields(choices), field))
    throw FileError{line,
                    "the banner has " + quote(field) +
                        " where it needs one of: " + std::string(choices)};
}

static Banner parseBanner(const Line &line) {
  std::string text = toLower(line.text);
  Fields fields = splitFields(text);
  if (fields.size() != 5)
    throw FileError{line.number, "the banner needs five words, as in "
                                 "'%%MatrixMarket matrix coordinate real "
                                 "general'"};
  bool isVector = fields[1] == "vector", isArray = fields[2] == "array";
  expectOneOf(fields[1], "matrix vector", line.number);
  expectOneOf(fields[2], "coordinate array", line.number);
  // SciPy adds unsigned-integer to the standard's.
  std::string numbers = "real double float integer unsigned-integer complex";
  expectOneOf(fields[3], isArray ? numbers : numbers + " pattern", line.number);
  expectOneOf(fields[4],
              isVector ? "general"
                       : "general symmetric skew-symmetric hermitian",
              line.number);
  return {isVector, isArray, fields[3] == "pattern", fields[3] == "complex",
          fields[4] == "general"          ? Symmetry::General
          : fields[4] == "skew-symmetric" ? Symmetry::Skew
          : fields[4] == "hermitian"      ? Symmetry::Hermitian
                                          : Symmetry::Symmetric};
}

static std::string describeShape(const Header &header) {
  return std::to_string(header.sizes[0]) + " x " +
         std::to_string(header.sizes[1]);
}

/// A symmetric array file lists the lower triangle, and a skew one leaves out
/// the diagonal too.
static int64_t countArrayValues(const Header &header) {
  __int128 rows = header.sizes[0];
  __int128 count = header.symmetry == Symmetry::General ? rows * header.sizes[1]
                   : header.symmetry == Symmetry::Skew  ? rows * (rows - 1) / 2
                                                        : rows * (rows + 1) / 2;
  if (count > INT64_MAX)
    throw FileError{header.sizesLine,
                    "no file can list " + describeShape(header) + " values"};
  return count;
}

static void parseSizes(const Line &line, const Banner &banner, Header &header) {
  std::string expected = banner.isVector ? "length" : "rows columns";
  expected += banner.isArray ? "" : " entries";
  Fields fields = splitFields(line.text);
  if (fields.size() != splitFields(expected).size())
    throw FileError{line.number, "expected the sizes as '" + expected +
                                     "', but found " + quote(line.text)};
  header.sizesLine = header.countLine = line.number;
  header.sizes[0] = parseCount(fields[0], "size", line.number);
  header.sizes[1] =
      banner.isVector ? 1 : parseCount(fields[1], "size", line.number);
  if (header.symmetry != Symmetry::General &&
      header.sizes[0] != header.sizes[1])
    throw FileError{line.number, "a symmetric matrix must be square, not " +
                                     describeShape(header)};
  header.count = banner.isArray
                     ? countArrayValues(header)
                     : parseCount(fields.back(), "entry count", line.number);
}

/// A vector takes the long side of an n x 1 or 1 x n matrix.
static void fitRank(Header &header, int rank) {
  bool isThin = header.sizes[0] == 1 || header.sizes[1] == 1;
  if (rank > 2 || (rank == 1 && !isThin))
    throw FileError{header.sizesLine, "the file holds a " +
                                          describeShape(header) +
                                          " matrix, but the tensor has rank " +
                                          std::to_string(rank)};
  if (rank == 1 && header.sizes[0] == 1)
    header.columns[0] = 1;
}

Header readMarketHeader(TextSource &text, const TensorType &type) {
  Banner banner = parseBanner(*text.takeLine());
  if (banner.isComplex && !isComplex(type.element))
    throw FileError{text.getLinesTaken(), explainComplex(type.element)};
  Header header{.coordinateColumns = banner.isArray    ? 0
                                     : banner.isVector ? 1
                                                       : 2,
                .hasValues = !banner.isPattern,
                .hasTwoParts = banner.isComplex,
                .symmetry = banner.symmetry};
  std::optional<Line> sizes = text.takeDataLine();
  if (!sizes)
    throw FileError{text.getLinesTaken(), "the file ends before its sizes"};
  parseSizes(*sizes, banner, header);
  fitRank(header, type.rank);
  return header;
}

} // namespace halley::runtime
