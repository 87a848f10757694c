#include "runtime/system/SystemFile.h"

#include <cinttypes>
#include <cstdio>
#include <memory>

namespace halley::runtime {

SystemFile::SystemFile(const std::string &path) {
  std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen(path.c_str(), "re"),
                                              std::fclose);
  for (char line[256]; file && std::fgets(line, sizeof line, file.get());)
    text += line;
}

std::optional<std::int64_t> SystemFile::number(const std::string &label) const {
  std::size_t at = ('\n' + text).find('\n' + label);
  if (at == std::string::npos)
    return std::nullopt;
  const char *start = text.c_str() + at + label.size();
  char *end = nullptr;
  std::int64_t value = std::strtoimax(start, &end, 10);
  return end == start ? std::nullopt : std::optional(value);
}

} // namespace halley::runtime
