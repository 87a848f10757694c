#include "runtime/io/read/Fields.h"

#include <algorithm>

namespace halley::runtime {

Fields splitFields(std::string_view line) {
  Fields fields;
  std::string_view::iterator begin = std::ranges::find_if_not(line, isBlank);
  while (begin != line.end()) {
    std::string_view::iterator end = std::find_if(begin, line.end(), isBlank);
    fields.emplace_back(begin, end);
    begin = std::find_if_not(end, line.end(), isBlank);
  }
  return fields;
}

bool holdsData(const Fields &fields) {
  return !fields.empty() && !startsComment(fields[0][0]);
}

} // namespace halley::runtime
