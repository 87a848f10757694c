// The bytes of a file or pipe, inflated if they start with gzip's magic number.
#pragma once

#include "runtime/io/Descriptor.h"
#include "runtime/support/Range.h"

#include <optional>
#include <span>
#include <string>
#include <vector>
#include <zlib.h>

namespace halley::runtime {

class ByteSource {
public:
  /// Throws a FileError if the file cannot be opened.
  explicit ByteSource(const std::string &path);
  ByteSource(const ByteSource &) = delete;
  ~ByteSource();

  /// Fills `room`, unless the bytes end or a failure comes first.
  std::size_t read(std::span<char> room);

  /// Why the bytes ended early. It is kept rather than thrown so that the text
  /// before it is judged first, in blocks of whatever size.
  const std::optional<std::string> &getFailure() const { return failure; }

  /// How many bytes `read` gives in all, where that is known.
  std::optional<int64_t> getLength() const;

  /// Leaves one of `parts` equal shares of the rest of a regular file, and what
  /// follows that share up to an LF. Gzip data is inflated to find it.
  void keepShare(int part, int parts);

  const std::string &getPath() const { return path; }
  int64_t getBytesTaken() const { return bytesTaken; }
  /// The size on disk; 0 for a pipe.
  int64_t getFileSize() const { return fileSize; }

private:
  /// Gives how many bytes there were, if they end first.
  int64_t skipTo(int64_t offset);
  std::size_t readFile(std::span<char> room);
  bool refillInput();
  std::size_t copyInto(std::span<char> room);
  bool findMember();
  std::size_t inflateInto(std::span<char> room);

  std::string path;
  Descriptor file;
  int64_t fileSize = 0;
  int64_t bytesTaken = 0;
  bool isExhausted = false;
  /// These count what `read` gives.
  int64_t bytesGiven = 0, shareEnd = INT64_MAX;
  std::optional<int64_t> shareLength;
  bool isPastShare = false;
  std::optional<std::string> failure;

  std::vector<char> input;
  /// Its next_in and avail_in say what is left of `input`, gzip or not.
  z_stream stream{};
  bool isGzip = false;
  bool isInsideMember = false;
};

} // namespace halley::runtime
