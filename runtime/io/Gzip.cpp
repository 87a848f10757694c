#include "runtime/io/Gzip.h"

#include <new>

namespace halley::runtime {

std::string_view compressMember(std::string_view text,
                                std::vector<char> &storage) {
  constexpr int memoryLevel = 8, framingBytes = 18;
  z_stream stream{};
  storage.resize(compressBound(text.size()) + framingBytes);
  // Digits compress nearly as well at the fastest level as at the default.
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzipWindowBits,
                   memoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  stream.next_in = reinterpret_cast<Bytef *>(const_cast<char *>(text.data()));
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef *>(storage.data());
  stream.avail_out = storage.size();
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return {storage.data(), stream.total_out};
}

} // namespace halley::runtime
