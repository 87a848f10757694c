#include "runtime/io/numpy/Zip.h"

#include "runtime/io/FileError.h"
#include "runtime/io/Text.h"

#include <dlfcn.h>
#include <zip.h>

namespace halley::runtime {
namespace {

void *openLibzip() {
  if (void *library = dlopen(HALLEY_LIBZIP, RTLD_NOW | RTLD_LOCAL))
    return library;
  throw FileError{0, "a .npz file needs libzip, which cannot be loaded (" +
                         std::string(dlerror()) + ")"};
}

/// An archive in a source, which is libzip's word for something to read.
class Archive {
public:
  void *library = openLibzip();
// The names are libzip's, and the macro declares them.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define HALLEY_ZIP(name)                                                       \
  decltype(::zip_##name) *name = reinterpret_cast<decltype(::zip_##name) *>(   \
      dlsym(library, "zip_" #name));
  HALLEY_ZIP(source_buffer_create)
  HALLEY_ZIP(source_buffer_fragment)
  HALLEY_ZIP(source_file_create)
  HALLEY_ZIP(source_keep)
  HALLEY_ZIP(source_free)
  HALLEY_ZIP(source_open)
  HALLEY_ZIP(source_read)
  HALLEY_ZIP(open_from_source)
  HALLEY_ZIP(discard)
  HALLEY_ZIP(close)
  HALLEY_ZIP(strerror)
  HALLEY_ZIP(error_strerror)
  HALLEY_ZIP(error_fini)
  HALLEY_ZIP(get_num_entries)
  HALLEY_ZIP(stat_index)
  HALLEY_ZIP(fopen_index)
  HALLEY_ZIP(fread)
  HALLEY_ZIP(fclose)
  HALLEY_ZIP(file_strerror)
  HALLEY_ZIP(file_add)
  HALLEY_ZIP(file_set_mtime)
  HALLEY_ZIP(set_file_compression)
  // NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
#undef HALLEY_ZIP

  Archive(ZipPlace place, int flags)
      : source(place.path ? source_file_create(place.path, 0, -1, nullptr)
                          : source_buffer_create(place.bytes, place.length, 0,
                                                 nullptr),
               source_free) {
    if (!source)
      throw FileError::fromErrno();
    zip_error_t error{};
    zip.reset(open_from_source(source.get(), flags, &error));
    if (zip) {
      source_keep(source.get());
      return;
    }
    std::string reason = error_strerror(&error);
    error_fini(&error);
    throw FileError{0,
                    "the zip archive is damaged or cut short (" + reason + ")"};
  }

  void require(bool succeeded) const {
    if (!succeeded)
      throw FileError{0, "the zip archive fails: " +
                             std::string(strerror(zip.get()))};
  }

  Npy extract(Context &context, const zip_stat_t &member) const {
    std::unique_ptr<zip_file_t, decltype(fclose)> file(
        fopen_index(zip.get(), member.index, 0), fclose);
    require(file != nullptr);
    auto read = [&](std::span<char> room) {
      // Small enough to be in cache when it is summed.
      constexpr std::size_t piece = 1 << 18;
      std::size_t filled = 0;
      for (int64_t got = 1; got > 0 && filled < room.size(); filled += got) {
        got = fread(file.get(), &room[filled],
                    std::min(piece, room.size() - filled));
        if (got < 0)
          throw FileError{0, quote(member.name) +
                                 " in the archive is damaged (" +
                                 file_strerror(file.get()) + ")"};
      }
      return filled;
    };
    return Npy::read(context, read, int64_t(member.size));
  }

  std::unique_ptr<zip_source_t, decltype(source_free)> source;
  std::unique_ptr<zip_t, decltype(discard)> zip{nullptr, discard};
};

} // namespace

std::map<std::string, Npy> unzipArrays(Context &context, ZipPlace place) {
  constexpr std::size_t bestRatioOfDeflate = 1032;
  Archive index(place, ZIP_RDONLY);
  std::vector<zip_stat_t> members;
  std::size_t room = bestRatioOfDeflate * place.length;
  for (int64_t at = 0; at < index.get_num_entries(index.zip.get(), 0); ++at) {
    zip_stat_t member;
    index.require(index.stat_index(index.zip.get(), at, 0, &member) == 0);
    if (!std::string_view(member.name).ends_with(".npy"))
      continue;
    if (member.size > room)
      throw FileError{0, quote(member.name) +
                             " claims more bytes than the archive can hold"};
    room -= member.size;
    members.push_back(member);
  }
  constexpr std::size_t mostMembers = 64;
  if (members.size() > mostMembers)
    throw FileError{0, "the archive has " + std::to_string(members.size()) +
                           " arrays; save one to a file"};
  std::ranges::stable_sort(members, std::greater(), &zip_stat_t::size);
  std::vector<Npy> contents(members.size());
  context.forEachPart(std::ssize(members), [&](int64_t at, int) {
    contents[at] = Archive(place, ZIP_RDONLY).extract(context, members[at]);
  });
  std::map<std::string, Npy> byName;
  for (std::size_t at = 0; at < members.size(); ++at) {
    std::string name = members[at].name;
    byName[name.substr(0, name.rfind('.'))] = contents[at];
  }
  return byName;
}

void zipInto(AtomicFile &file, std::span<const ZipMember> members) {
  // A fixed day, so that equal tensors give equal files.
  constexpr time_t in1980 = 316'000'000;
  Archive archive({}, ZIP_TRUNCATE);
  zip_t *zip = archive.zip.get();
  for (const ZipMember &member : members) {
    auto fragmentOf = [](std::string_view bytes) {
      return zip_buffer_fragment_t{
          reinterpret_cast<zip_uint8_t *>(const_cast<char *>(bytes.data())),
          bytes.size()};
    };
    std::array fragments{fragmentOf(member.head), fragmentOf(member.rest)};
    zip_source_t *source = archive.source_buffer_fragment(zip, fragments.data(),
                                                          fragments.size(), 0);
    int64_t at =
        source ? archive.file_add(zip, member.name.c_str(), source, 0) : -1;
    if (at < 0)
      archive.source_free(source);
    archive.require(at >= 0 &&
                    archive.set_file_compression(zip, at, ZIP_CM_STORE, 0) ==
                        0 &&
                    archive.file_set_mtime(zip, at, in1980, 0) == 0);
  }
  archive.require(archive.close(zip) == 0);
  std::ignore = archive.zip.release();

  std::vector<char> piece(1 << 18);
  int64_t got = archive.source_open(archive.source.get()) == 0 ? 1 : -1;
  while (got > 0) {
    got = archive.source_read(archive.source.get(), piece.data(), piece.size());
    file.write({piece.data(), std::size_t(std::max<int64_t>(got, 0))});
  }
  if (got < 0)
    throw FileError{0, "libzip cannot give back the archive"};
}

} // namespace halley::runtime
