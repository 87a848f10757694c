#include "runtime/io/read/ByteSource.h"

#include "runtime/io/FileError.h"
#include "runtime/io/Gzip.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <new>
#include <sys/stat.h>

namespace halley::runtime {

static constexpr std::size_t inputBytes = 1 << 16;

ByteSource::ByteSource(const std::string &path)
    : path(path), input(inputBytes) {
  file = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status;
  if (!file.isOpen() || ::fstat(file.get(), &status) != 0)
    throw FileError::fromErrno();
  if (S_ISDIR(status.st_mode))
    throw FileError{0, "this is a folder; name a .mtx or .tns file in it"};
  if (S_ISREG(status.st_mode))
    fileSize = status.st_size;

  refillInput();
  isGzip =
      std::string_view(input.data(), stream.avail_in).starts_with("\x1f\x8b");
  if (isGzip && inflateInit2(&stream, gzipWindowBits) != Z_OK)
    throw std::bad_alloc();
}

ByteSource::~ByteSource() {
  if (isGzip)
    inflateEnd(&stream);
}

std::size_t ByteSource::read(std::span<char> room) {
  if (isPastShare)
    return 0;
  std::string_view text(room.data(),
                        isGzip ? inflateInto(room) : copyInto(room));
  std::size_t last =
      text.find('\n', std::max<int64_t>(shareEnd - bytesGiven, 0));
  isPastShare = last != std::string_view::npos;
  if (isPastShare)
    failure.reset();
  bytesGiven += std::ssize(text);
  return isPastShare ? last + 1 : text.size();
}

std::optional<int64_t> ByteSource::getLength() const {
  if (shareLength || isGzip || fileSize == 0)
    return shareLength;
  return fileSize;
}

int64_t ByteSource::skipTo(int64_t offset) {
  if (!isGzip) {
    bytesGiven = bytesTaken = std::min(offset, fileSize);
    if (::lseek(file.get(), bytesGiven, SEEK_SET) < 0)
      throw FileError::fromErrno();
    stream.avail_in = 0;
    isExhausted = false;
  }
  std::vector<char> unused(inputBytes);
  while (isGzip && bytesGiven < offset &&
         read({unused.data(),
               std::min<std::size_t>(inputBytes, offset - bytesGiven)}) > 0) {
  }
  return bytesGiven;
}

void ByteSource::keepShare(int part, int parts) {
  int64_t start = bytesGiven;
  Range share =
      evenShare(ByteSource(path).skipTo(INT64_MAX) - start, part, parts);
  skipTo(start + share.begin);
  shareLength = share.size();
  if (part + 1 < parts)
    shareEnd = start + share.end;
}

std::size_t ByteSource::readFile(std::span<char> room) {
  std::size_t filled = 0;
  while (filled < room.size() && !isExhausted) {
    ssize_t got = ::read(file.get(), &room[filled], room.size() - filled);
    if (got < 0 && errno == EINTR)
      continue;
    if (got < 0)
      failure = FileError::fromErrno().cause;
    isExhausted = got <= 0;
    filled += std::max<ssize_t>(got, 0);
  }
  bytesTaken += filled;
  return filled;
}

bool ByteSource::refillInput() {
  stream.next_in = reinterpret_cast<Bytef *>(input.data());
  stream.avail_in = readFile(input);
  return stream.avail_in > 0;
}

std::size_t ByteSource::copyInto(std::span<char> room) {
  std::size_t copied = std::min<std::size_t>(room.size(), stream.avail_in);
  std::copy_n(stream.next_in, copied, room.begin());
  stream.next_in += copied;
  stream.avail_in -= copied;
  return copied + readFile(room.subspan(copied));
}

/// Returns false at the end of the file. Zeros may pad it, as on a tape, and
/// so may white space, as from an editor or `echo`.
bool ByteSource::findMember() {
  for (; stream.avail_in > 0 || refillInput(); --stream.avail_in) {
    if (*stream.next_in == 0x1f)
      return true;
    if (*stream.next_in != 0 && !std::strchr(" \t\r\n", *stream.next_in)) {
      failure = "the gzip data is corrupt: other bytes follow its end";
      break;
    }
    ++stream.next_in;
  }
  return false;
}

/// A gzip file is a series of members, as `cat a.gz b.gz` and bgzip make.
/// zlib's gzread would take a damaged member's start for the end of the file.
std::size_t ByteSource::inflateInto(std::span<char> room) {
  stream.next_out = reinterpret_cast<Bytef *>(room.data());
  stream.avail_out = room.size();
  while (stream.avail_out > 0 && !failure && (isInsideMember || findMember())) {
    if (stream.avail_in == 0 && !refillInput() && failure)
      break;
    int status = inflate(&stream, Z_NO_FLUSH);
    isInsideMember = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
      inflateReset(&stream);
    else if (status == Z_MEM_ERROR)
      throw std::bad_alloc();
    else if (status == Z_BUF_ERROR)
      failure = "the gzip data is truncated; copy or download the file again";
    else if (status != Z_OK)
      failure = std::string("the gzip data is corrupt: ") +
                (stream.msg ? stream.msg : zError(status));
  }
  return room.size() - stream.avail_out;
}

} // namespace halley::runtime
