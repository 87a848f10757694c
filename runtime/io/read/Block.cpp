#include "runtime/io/read/Block.h"

#include "runtime/io/Text.h"
#include "runtime/io/read/Fields.h"
#include "runtime/io/read/Numbers.h"

#include <algorithm>
#include <charconv>
#include <fast_float/fast_float.h>
#include <limits>

namespace halley::runtime {

void Extent::include(const Extent &later, int64_t linesBefore) {
  for (int column = 0; column < maxRank; ++column) {
    if (later.largest[column] > largest[column]) {
      largest[column] = later.largest[column];
      largestLine[column] = linesBefore + later.largestLine[column];
    }
  }
  if (!zeroLine && later.zeroLine)
    zeroLine = linesBefore + *later.zeroLine;
}

// A block ends with a line end, which stops each of these.

static const char *skipBlanks(const char *at) {
  while (isBlank(*at))
    ++at;
  return at;
}

static const char *findLineEnd(const char *at) {
  while (!isLineEnd(*at))
    ++at;
  return at;
}

static bool isFieldEnd(char c) { return isBlank(c) || isLineEnd(c); }

static std::string_view fieldAt(const char *begin) {
  const char *end = begin;
  while (!isFieldEnd(*end))
    ++end;
  return {begin, end};
}

static bool startsData(char c) { return !isLineEnd(c) && !startsComment(c); }

namespace {

/// Each number is first tried in its plain spelling, in place. Only the others
/// pay for the general parsers, and only a faulty line for its explanation.
class BlockParser {
public:
  BlockParser(const Request &request, Block &block)
      : header(request.header), request(request), block(block),
        blockEnd(block.text.data() + block.text.size()) {
    int64_t widest = request.entryType().wideIndices ? INT64_MAX : INT32_MAX;
    for (int column = 0; column < header.coordinateColumns; ++column)
      limits[column] =
          header.sizes[column] == unknownSize ? widest : header.sizes[column];
    for (int level = 0; level < request.type.rank; ++level)
      columnsByLevel[level] = request.columnOf(level);
  }

  template <class T> void parseLines() {
    for (const char *at = block.text.data(); at < blockEnd;) {
      line = at = skipBlanks(at);
      ++block.lineCount;
      if (startsData(*at)) {
        at = parseEntry<T>(at);
      } else {
        block.skippedLines.push_back(block.lineCount);
        at = findLineEnd(at);
      }
      at = skipLineEnd(at, blockEnd);
    }
  }

private:
  /// Returns the line's end.
  template <class T> const char *parseEntry(const char *at) {
    for (int column = 0; column < header.coordinateColumns; ++column)
      at = skipBlanks(parseCoordinate(at, column));
    T value = 1;
    if (header.hasValues)
      at = skipBlanks(parseValue(at, value));
    for (int64_t more = header.moreValues; more > 0; --more) {
      append(value);
      at = skipBlanks(parseValue(at, value));
    }
    if (!isLineEnd(*at))
      refuse("");
    ++block.dataLineCount;
    if (triangle == Triangle::All || contains(triangle, written[0], written[1]))
      append(value);
    else
      block.skippedLines.push_back(block.lineCount);
    return at;
  }

  template <class T> void append(T value) {
    EntryChunk &entries = block.entries;
    int64_t position = entries.count++;
#pragma clang loop vectorize(disable) unroll(disable)
    for (int level = 0, rank = entries.rank; level < rank; ++level)
      entries.crd[level].set(position, written[columnsByLevel[level]] - 1);
    entries.values.as<T>()[position] = value;
  }

  const char *parseCoordinate(const char *begin, int column) {
    constexpr int mostSafeDigits = 18;
    const char *at = begin;
    std::uint64_t digits = 0;
    for (; isDigit(*at); ++at)
      digits = 10 * digits + (*at - '0');
    auto coordinate = static_cast<int64_t>(digits);
    if (!isFieldEnd(*at) || at - begin > mostSafeDigits || coordinate == 0 ||
        coordinate > limits[column]) [[unlikely]]
      return parseOddCoordinate(fieldAt(begin), column);
    record(coordinate, column);
    return at;
  }

  void record(int64_t coordinate, int column) {
    written[column] = coordinate;
    if (coordinate > block.extent.largest[column]) {
      block.extent.largest[column] = coordinate;
      block.extent.largestLine[column] = block.lineCount;
    }
  }

  [[gnu::noinline]] const char *parseOddCoordinate(std::string_view field,
                                                   int column) {
    Whole whole = field == "0" ? Whole{Whole::Exact, 0} : parseWhole(field);
    if (whole.status != Whole::Exact || whole.value > limits[column] ||
        whole.value < (header.mayStartAtZero ? 0 : 1))
      refuse("the coordinate " + quote(field) + " " +
             explainCoordinate(whole, column));
    if (whole.value == 0 && !block.extent.zeroLine)
      block.extent.zeroLine = block.lineCount;
    record(whole.value, column);
    return field.end();
  }

  std::string explainCoordinate(Whole whole, int column) const {
    if (whole.status == Whole::Fraction)
      return "is not a whole number";
    bool isExact = whole.status == Whole::Exact;
    if (isExact && whole.value < 0)
      return "is negative";
    if (isExact && whole.value == 0)
      return "is out of range: Matrix Market counts from 1";
    if (header.sizes[column] != unknownSize)
      return "is out of range: " +
             std::string(header.sizesLine ? "the" : "the tensor's") +
             " size is " + std::to_string(header.sizes[column]);
    return isExact ? "does not fit 32-bit indices; use --index-width 64"
                   : "is too large";
  }

  template <std::floating_point T>
  [[gnu::always_inline]] const char *parseValue(const char *begin, T &value) {
    fast_float::from_chars_result result;
    // Inlined, the tests of its options fold away.
    [[clang::always_inline]] result = fast_float::from_chars_advanced(
        begin, blockEnd, value, fast_float::parse_options());
    if (result.ec == std::errc() && isFieldEnd(*result.ptr)) [[likely]]
      return result.ptr;
    return parseOddReal(fieldAt(begin), value);
  }

  template <class T>
  [[gnu::noinline]] const char *parseOddReal(std::string_view field, T &value) {
    std::optional<T> real = parseReal<T>(field);
    if (!real)
      refuse("");
    value = *real;
    return field.end();
  }

  template <ComplexNumber T>
  const char *parseValue(const char *begin, T &value) {
    if (header.hasTwoParts) {
      PartOf<T> real, imaginary;
      begin = parseValue(skipBlanks(parseValue(begin, real)), imaginary);
      value = __builtin_complex(real, imaginary);
      return begin;
    }
    std::optional<T> number = parseComplex<T>(fieldAt(begin));
    if (!number)
      refuse("");
    value = *number;
    return fieldAt(begin).end();
  }

  template <std::integral T>
  const char *parseValue(const char *begin, T &value) {
    auto [end, error] = std::from_chars(begin, blockEnd, value);
    if (*end == '.')
      end = std::find_if(end + 1, blockEnd, [](char c) { return c != '0'; });
    if (error != std::errc() || !isFieldEnd(*end)) [[unlikely]] {
      Whole whole = parseWhole(fieldAt(begin));
      if (whole.status != Whole::Exact || !std::in_range<T>(whole.value))
        refuseInteger(quote(fieldAt(begin)), whole.status);
      value = whole.value;
      end = fieldAt(begin).end();
    }
    if (header.symmetry == Symmetry::Skew &&
        value == std::numeric_limits<T>::min())
      refuseInteger("the negative of " + quote(fieldAt(begin)),
                    value == INT32_MIN ? Whole::Exact : Whole::TooLarge);
    return end;
  }

  [[noreturn, gnu::noinline]] void refuseInteger(const std::string &number,
                                                 Whole::Status status) const {
    refuse(explainUnheld(request.type.element, number, status == Whole::Exact));
  }

  /// A field that is no number, or a wrong number of fields, explains a faulty
  /// line better than the `cause` that it led to.
  [[noreturn, gnu::noinline]] void refuse(const std::string &cause) const {
    Fields fields = splitFields({line, findLineEnd(line)});
    if (fields.size() > 1 && !parseComplex<ComplexDouble>(fields[0]) &&
        std::ranges::none_of(fields[0], isDigit))
      throw FileError{block.lineCount,
                      quote(fields[0]) + " is not a number; to keep a title or "
                                         "a heading, start its line with '%'"};
    bool takesComplex = isComplex(request.type.element) && !header.hasTwoParts;
    for (int column = 0; std::string_view field : fields)
      if (column++ >= header.coordinateColumns && takesComplex
              ? !parseComplex<ComplexDouble>(field)
              : !parseReal<double>(field))
        throw FileError{block.lineCount, explainMalformed(field)};
    if (std::ssize(fields) != header.fieldCount() + header.moreValues)
      throw FileError{block.lineCount, explainFieldCount(fields.size())};
    throw FileError{block.lineCount, cause};
  }

  std::string explainFieldCount(int64_t found) const {
    std::string expected =
        countOf(header.coordinateColumns, "coordinate", "coordinates");
    if (header.isArray())
      expected = header.moreValues ? std::to_string(header.moreValues + 1) +
                                         " values, as in the first row"
                                   : "one value";
    else
      expected += header.hasValues ? " and a value" : " and no value";
    if (header.hasTwoParts)
      expected += " in two parts";
    if (header.mayStartAtZero)
      expected += " for a tensor of rank " + std::to_string(request.type.rank);
    return "expected " + expected + ", but found " +
           countOf(found, "number", "numbers");
  }

  const Header &header;
  const Request &request;
  Block &block;
  const char *const blockEnd;
  /// An array file's entries have no coordinates yet.
  const Triangle triangle =
      header.isArray() ? Triangle::All : request.listedTriangle();
  Columns limits{};
  std::array<int, maxRank> columnsByLevel{};

  const char *line = nullptr;
  /// A Matrix Market vector leaves out its column, which is 1.
  Columns written{1, 1};
};

} // namespace

void parseBlock(Context &context, const Request &request, Block &block) {
  int64_t mostEntries = request.header.countMostLines(block.text.size());
  if (!block.entries.storage || block.entries.capacity < mostEntries)
    block.entries =
        EntryChunk(context, request.lineType(), 2 * mostEntries + 1);
  block.entries.count = block.lineCount = block.dataLineCount = 0;
  block.skippedLines.clear();
  block.extent = {};
  block.error.reset();
  try {
    BlockParser parser(request, block);
    visitElement(request.type.element,
                 [&]<class T>() { parser.parseLines<T>(); });
  } catch (FileError &error) {
    block.error = std::move(error);
  }
}

int64_t findDataLine(std::string_view text, int64_t skipped) {
  const char *at = text.begin();
  for (int64_t line = 1;; ++line) {
    if (startsData(*skipBlanks(at)) && skipped-- == 0)
      return line;
    at = skipLineEnd(findLineEnd(at), text.end());
  }
}

} // namespace halley::runtime
