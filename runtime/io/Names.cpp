#include "runtime/io/Names.h"

#include <array>
#include <utility>
#include <vector>

namespace halley::runtime {

static const char *nameOf(LevelKind kind) {
  static constexpr std::array names = {"D", "CU", "CN", "S", "LU", "LN"};
  return names[static_cast<int>(kind)];
}

static bool hasKinds(const TensorType &type, LevelKind first, LevelKind rest) {
  for (int level = 0; level < type.rank; ++level)
    if (type.kinds[level] != (level == 0 ? first : rest))
      return false;
  return true;
}

static bool isInOrder(const TensorType &type) {
  for (int level = 0; level < type.rank; ++level)
    if (std::cmp_not_equal(type.dimensions[level], level))
      return false;
  return true;
}

static const char *findUsualName(const TensorType &type) {
  using enum LevelKind;
  if (type.rank == 2 && hasKinds(type, D, CU))
    return isInOrder(type) ? "CSR" : "CSC";
  if (type.rank == 2 && hasKinds(type, CU, CU))
    return isInOrder(type) ? "DCSR" : "DCSC";
  if (!isInOrder(type))
    return nullptr;
  if (hasKinds(type, D, D))
    return "Dense";
  if (hasKinds(type, CU, CU))
    return type.rank == 1 ? "Sparse" : "CSF";
  if (type.rank > 1 && hasKinds(type, CN, S))
    return "COO";
  if (type.rank == 3 && type.kinds == std::array<LevelKind, maxRank>{CN, S, D})
    return "ModeGeneric";
  return nullptr;
}

std::string nameFormat(const TensorType &type) {
  if (const char *name = findUsualName(type))
    return name;
  std::string kinds;
  for (int level = 0; level < type.rank; ++level)
    kinds += (level == 0 ? "{" : ", ") + std::string(nameOf(type.kinds[level]));
  if (isInOrder(type))
    return kinds + "}";
  std::vector<int64_t> order(type.dimensions.begin(),
                             type.dimensions.begin() + type.rank);
  return kinds + "}, {" + join(order, ", ") + "}";
}

std::string join(std::span<const int64_t> numbers, const char *separator) {
  std::string text;
  for (int64_t number : numbers)
    text += (text.empty() ? "" : separator) + std::to_string(number);
  return text;
}

std::string explainUnheld(Element element, const std::string &number,
                          bool fitsLong) {
  return std::string("a Tensor<") + traitsOf(element).keyword +
         "> cannot hold " + number + "; use Tensor<" +
         (fitsLong ? "long" : "double") + ">";
}

} // namespace halley::runtime
