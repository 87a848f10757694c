#include "runtime/io/Paths.h"

#include "runtime/io/Text.h"

#include <cstdlib>

namespace halley::runtime {

std::string findPath(const Context &context, const char *call, const char *path,
                     int64_t input) {
  if (path)
    return path;
  const std::vector<std::string> &inputs = context.options.inputs;
  int64_t number = std::max<int64_t>(input, 0);
  if (number < std::ssize(inputs))
    return inputs[number];
  std::string argument = input < 0 ? "" : std::to_string(input);
  std::string variable = "SPARSE_FILE_NAME" + argument;
  path = std::getenv(variable.c_str());
  if (path && *path)
    return path;
  throw Fault{call + argument + ") has no file: give at least " +
              countOf(number + 1, "input", "inputs") +
              " after the program on the command line, or set " + variable};
}

} // namespace halley::runtime
