#include "runtime/io/AtomicFile.h"

#include "runtime/io/FileError.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <tuple>

namespace fs = std::filesystem;

namespace halley::runtime {

static constexpr int writeFlags = O_WRONLY | O_CLOEXEC;
static constexpr mode_t newFileMode = 0666;

/// Renaming onto a link would replace the link. Unlike fs::canonical, this also
/// follows one whose target does not exist yet.
static fs::path followLinks(fs::path path) {
  for (std::error_code error;;) {
    fs::path next = fs::read_symlink(path, error);
    if (error)
      return path;
    path = path.parent_path() / next;
  }
}

static std::string pathOfDescriptor(const Descriptor &file) {
  return "/proc/self/fd/" + std::to_string(file.get());
}

/// As far as this process may: only root can give a file away. The mode comes
/// last, since a change of owner clears some of its bits.
static void copyPermissions(const fs::path &from, const struct stat &status,
                            const Descriptor &to) {
  constexpr const char *accessList = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, 0);
  ssize_t size = ::getxattr(from.c_str(), accessList, list.data(), list.size());
  if (size > 0)
    ::fsetxattr(to.get(), accessList, list.data(), size, 0);
  else
    ::fremovexattr(to.get(), accessList);
  if (::fchown(to.get(), status.st_uid, status.st_gid) != 0)
    std::ignore = ::fchown(to.get(), -1, status.st_gid);
  ::fchmod(to.get(), status.st_mode & 07777);
}

/// Opening what is there first refuses a folder, a read-only file and a cycle
/// of links, just as writing in place would.
AtomicFile::AtomicFile(const fs::path &path)
    : file(::open(path.c_str(), writeFlags)) {
  if (!file.isOpen() && errno != ENOENT)
    throw FileError::fromErrno();
  struct stat old;
  bool exists = file.isOpen() && ::fstat(file.get(), &old) == 0;
  isStream = exists && !S_ISREG(old.st_mode);
  if (isStream)
    return;
  target = followLinks(path);
  openTemporary();
  if (exists)
    copyPermissions(path, old, file);
}

AtomicFile::~AtomicFile() {
  if (!temporary.empty())
    ::unlink(temporary.c_str());
}

/// Offers `create` unused names until it succeeds or fails for another reason.
template <class Create> bool AtomicFile::nameTemporary(Create create) {
  std::string stem = ".halley-" + std::to_string(::getpid()) + "-";
  for (int attempt = 0;; ++attempt) {
    fs::path name = target.parent_path() / (stem + std::to_string(attempt));
    if (create(name.c_str())) {
      temporary = name;
      return true;
    }
    if (errno != EEXIST)
      return false;
  }
}

void AtomicFile::openTemporary() {
  fs::path folder = target.parent_path() / ".";
  file =
      Descriptor(::open(folder.c_str(), writeFlags | O_TMPFILE, newFileMode));
  if (file.isOpen() && ::access(pathOfDescriptor(file).c_str(), F_OK) == 0)
    return;
  auto create = [&](const char *name) {
    file = Descriptor(::open(name, writeFlags | O_CREAT | O_EXCL, newFileMode));
    return file.isOpen();
  };
  if (nameTemporary(create))
    return;
  if (errno == ENOENT)
    throw FileError{0, "the folder '" + target.parent_path().string() +
                           "' does not exist"};
  throw FileError::fromErrno();
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(written);
    else if (errno != EINTR)
      throw FileError::fromErrno();
  }
}

void AtomicFile::commit() {
  if (isStream)
    return;
  auto link = [&](const char *name) {
    return ::linkat(AT_FDCWD, pathOfDescriptor(file).c_str(), AT_FDCWD, name,
                    AT_SYMLINK_FOLLOW) == 0;
  };
  bool isNamed = !temporary.empty() || nameTemporary(link);
  if (!isNamed || !file.close() ||
      ::rename(temporary.c_str(), target.c_str()) != 0)
    throw FileError::fromErrno();
  temporary.clear();
}

} // namespace halley::runtime
