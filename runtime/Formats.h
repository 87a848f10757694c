// The names of level kinds and of formats: the tables that the compiler,
// `show`, --emit-lib and Python read.
#pragma once

#include "runtime/TypeCode.h"

#include <algorithm>
#include <string_view>

namespace halley::runtime {

/// By LevelKind.
inline constexpr std::array levelNames{"D", "CU", "CN", "S", "LU", "LN"};

struct NamedFormat {
  std::string_view name;
  /// For any rank, the last kind is repeated as needed.
  std::initializer_list<LevelKind> levels;
  bool fitsAnyRank = false;
  bool isByColumn = false;
  /// In the names of --emit-lib's structs. Without one, the levels are spelled.
  const char *cVector = nullptr, *cMatrix = nullptr;

  constexpr bool fits(int rank) const {
    return fitsAnyRank || rank == std::ssize(levels);
  }

  /// `type` in this format, which must fit its rank.
  constexpr TensorType applyTo(TensorType type) const {
    for (int level = 0, last = type.rank - 1; level <= last; ++level) {
      LevelKind kind = levels.begin()[std::min<int>(level, levels.size() - 1)];
      // With no level beneath it, a coordinate cannot repeat.
      type.kinds[level] =
          level == last && kind == LevelKind::CN ? LevelKind::CU : kind;
      type.dimensions[level] = isByColumn ? last - level : level;
    }
    return type;
  }
};

// clang-format off
inline constexpr NamedFormat namedFormats[] = {
    // name         levels                                       any rank  by column  in C
    {"Dense",       {LevelKind::D},                              true,     false,     "vec", "mat"},
    {"CSR",         {LevelKind::D, LevelKind::CU},               false,    false,     {}, "csr"},
    {"CSC",         {LevelKind::D, LevelKind::CU},               false,    true,      {}, "csc"},
    {"DCSR",        {LevelKind::CU, LevelKind::CU},              false,    false,     {}, "dcsr"},
    {"DCSC",        {LevelKind::CU, LevelKind::CU},              false,    true,      {}, "dcsc"},
    {"COO",         {LevelKind::CN, LevelKind::S},               true,     false,     "spvec", "coo"},
    {"CSF",         {LevelKind::CU},                             true,     false},
    {"Sparse",      {LevelKind::CU},                             true,     false},
    {"ModeGeneric", {LevelKind::CN, LevelKind::S, LevelKind::D}, false,    false}};
// clang-format on

/// The first row that describes `type`, or null.
constexpr const NamedFormat *findFormat(const TensorType &type) {
  for (const NamedFormat &format : namedFormats)
    if (format.fits(type.rank) && format.applyTo(type) == type)
      return &format;
  return nullptr;
}

/// As in a declaration: `{D, LU}`, or `{D, LU}, {1, 0}` if the order is needed.
inline std::string spellLevels(const TensorType &type) {
  std::string kinds, order;
  for (int level = 0; level < type.rank; ++level) {
    const char *before = level == 0 ? "{" : ", ";
    kinds.append(before).append(levelNames[int(type.kinds[level])]);
    order.append(before).append(std::to_string(type.dimensions[level]));
  }
  const auto *first = type.dimensions.begin();
  return kinds +
         (std::is_sorted(first, first + type.rank) ? "" : "}, " + order) + "}";
}

} // namespace halley::runtime
