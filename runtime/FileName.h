// What a path's ending says about the file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace halley::runtime {

struct FileName {
  enum Kind : std::uint8_t { Unknown, Market, Frostt, Table, Npy, Npz };
  Kind kind;
  bool isGzip;

  static FileName of(std::string_view path) {
    std::string name;
    for (char c : path)
      name += c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    bool isGzip = name.ends_with(".gz");
    if (isGzip)
      name.resize(name.rfind('.'));
    int kind = Unknown;
    for (const char *ending : {".mtx", ".tns", ".csv", ".npy", ".npz"})
      if (++kind; name.ends_with(ending))
        return {Kind(kind), isGzip};
    return {Unknown, isGzip};
  }

  /// Why such a file cannot hold such a tensor; null if it can.
  const char *explainUnwritable(int rank, bool isDense) const {
    if (kind == Unknown || (isGzip && (kind == Npy || kind == Npz)))
      return "the name gives no format; end it in .npy or .npz, or in .mtx, "
             ".tns or .csv and then .gz to compress it";
    if (rank > 2 && (kind == Market || kind == Table))
      return "such a file holds a matrix or a vector; write a .tns or .npz "
             "file";
    if (!isDense && (kind == Table || kind == Npy))
      return "such a file holds a Dense tensor; write a .tns or .npz file";
    return nullptr;
  }
};

} // namespace halley::runtime
