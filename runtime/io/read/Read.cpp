// `read`: finding the file, telling its kind, and naming it in a fault.

#include "runtime/FileName.h"
#include "runtime/io/FileError.h"
#include "runtime/io/Paths.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Body.h"
#include "runtime/io/read/Fields.h"
#include "runtime/io/read/Finish.h"
#include "runtime/io/read/Readers.h"
#include "runtime/ranks/Layouts.h"

#include <filesystem>
#include <sys/stat.h>

namespace halley::runtime {

static std::optional<std::pair<uint64_t, uint64_t>>
identifyPipe(const std::string &path) {
  struct stat status;
  if (::stat(path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode))
    return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

/// A pipe whose bytes are used up would look like a FROSTT file with no
/// entries. A named one may be read again, as a new writer can fill it.
static void refuseDrainedPipe(Context &context, const ByteSource &bytes) {
  auto pipe = identifyPipe(bytes.getPath());
  if (!pipe)
    return;
  if (bytes.getBytesTaken() > 0)
    context.drainedPipes.insert(*pipe);
  else if (context.drainedPipes.contains(*pipe))
    throw FileError{0, "an earlier read has emptied this pipe; read it once "
                       "and copy the tensor, or save the data in a file"};
  else if (pipe == identifyPipe(context.options.sourcePath))
    throw FileError{0, "the program's own text came through this pipe; put "
                       "the program or the data in a file"};
}

static FileError explainBanner(const char *rule, const Line &found) {
  return {found.number, rule +
                            std::string(", such as '%%MatrixMarket matrix "
                                        "coordinate real general', but "
                                        "this line is ") +
                            quote(found.text)};
}

/// A banner that is misspelt or out of place would look like a comment, and the
/// rest like a FROSTT file, without its symmetry.
static void refuseStrayBanner(TextSource &text) {
  std::optional<Line> line;
  while ((line = text.peekLine()) && !holdsData(splitFields(line->text))) {
    if (toLower(line->text).find("%%matrix") != std::string::npos)
      throw explainBanner("a Matrix Market banner must come first, as five "
                          "words with spaces between",
                          *line);
    text.takeLine();
  }
}

static std::optional<Line> peekFirstLine(TextSource &text) {
  std::optional<Line> first;
  while ((first = text.peekLine()) && splitFields(first->text).empty())
    text.takeLine();
  return first;
}

static Header readHeader(TextSource &text, const TensorType &type,
                         const int64_t *sizes) {
  std::optional<Line> first = peekFirstLine(text);
  if (first && isMarketBanner(first->text))
    return readMarketHeader(text, type);
  Header stated = readSizesComment(text, type.rank);
  refuseStrayBanner(text);
  if (FileName::of(text.getBytes().getPath()).kind != FileName::Market)
    return readFrosttHeader(text, type, stated, sizes);
  if (!first)
    throw FileError{1, "the file is empty"};
  throw explainBanner("a .mtx file must start with a banner", *first);
}

static TensorRef readTable(Context &context, TextSource &text,
                           const TensorType &type, bool isShared) {
  std::optional<Line> first =
      text.isNumPy() ? std::nullopt : peekFirstLine(text);
  if (text.isNumPy() || (first && isMarketBanner(first->text)))
    throw FileError{0,
                    "it is no table of text; use read in place of read_table"};
  return readTableFile(context, type, readSizesComment(text, type.rank), text,
                       isShared);
}

static TensorRef readTensor(Context &context, TextSource &text,
                            const TensorType &type, Triangle triangle,
                            const int64_t *sizes, bool isShared) {
  if (text.isNumPy())
    return readNumPyFile(context, type, triangle, text);
  Request request{readHeader(text, type, sizes), type, triangle, isShared};
  Header &header = request.header;
  // As a vector, a symmetric matrix is 1 x 1: it has nothing to mirror.
  if (type.rank == 1)
    header.symmetry = Symmetry::General;
  for (int64_t size : header.sizes)
    checkSize(request, size, header.sizesLine);
  beginBody(context, request, text);
  return header.isArray() ? readArrayFile(context, request, text)
                          : readCoordinateFile(context, request, text);
}

using Reader = FunctionRef<TensorRef(TextSource &, bool isShared)>;

/// The ranks share a regular file of text, unless it is small. Rank 0 reads any
/// other for them. `text` is null on the other ranks.
static TensorRef readOnRanks(Context &context, const std::string &file,
                             const TensorType &type, TextSource *text,
                             Reader read) {
  int64_t bytes =
      Group::of(context)
          .gather(text && !text->isNumPy() ? text->getBytes().getFileSize() : 0)
          .front();
  if (bytes < context.grain)
    return spread(context, type, text ? read(*text, false) : nullptr);
  if (text)
    return read(*text, true);
  TextSource own(file);
  if (own.getBytes().getFileSize() != bytes)
    throw FileError{0, "rank " + std::to_string(context.rank) +
                           " finds another file there than rank 0 does"};
  return read(own, true);
}

static HalleyTensor *readFile(Context &context, const std::string &file,
                              const TensorType &type, Reader read) {
  try {
    if (!context.isFirstRank())
      return context.adopt(readOnRanks(context, file, type, nullptr, read));
    TextSource text(file);
    refuseDrainedPipe(context, text.getBytes());
    return context.adopt(context.group
                             ? readOnRanks(context, file, type, &text, read)
                             : read(text, false));
  } catch (const FileError &error) {
    throw Fault{error.line == 0 ? "cannot read '" + file + "': " + error.cause
                                : file + ":" + std::to_string(error.line) +
                                      ": " + error.cause};
  } catch (const Fault &fault) {
    throw Fault{"cannot read '" + file + "': " + fault.message};
  }
}

} // namespace halley::runtime

using namespace halley::runtime;

HalleyTensor *halley_read(HalleyContext *opaque, HalleySite site,
                          HalleyType code, const char *path, int64_t input,
                          int64_t triangle, const int64_t *sizes) {
  Context &context = Context::enter(opaque, site);
  TensorType type = TensorType::decode(code);
  return readFile(context, findPath(context, "read(", path, input), type,
                  [&](TextSource &text, bool isShared) {
                    return readTensor(context, text, type, Triangle(triangle),
                                      sizes, isShared);
                  });
}

HalleyTensor *halley_read_table(HalleyContext *opaque, HalleySite site,
                                HalleyType code, const char *path,
                                int64_t input) {
  Context &context = Context::enter(opaque, site);
  TensorType type = TensorType::decode(code);
  return readFile(context, findPath(context, "read_table(", path, input), type,
                  [&](TextSource &text, bool isShared) {
                    return readTable(context, text, type, isShared);
                  });
}

int64_t halley_write_count(HalleyContext *opaque, HalleySite site,
                           const char *path, int64_t input) {
  Context &context = Context::enter(opaque, site);
  std::string file = findPath(context, "read(", path, input);
  int64_t total = 0;
  for (const auto &[written, count] : context.writeCounts)
    if (std::error_code error;
        std::filesystem::equivalent(written, file, error))
      total += count;
  return context.group ? context.group->gather(total).front() : total;
}
