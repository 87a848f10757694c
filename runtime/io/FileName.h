// What a path's ending says about the file.
#pragma once

#include "runtime/io/Text.h"

namespace halley::runtime {

struct FileName {
  bool isMarket, isFrostt, isGzip;

  static FileName of(std::string_view path) {
    std::string name = toLower(path);
    bool isGzip = name.ends_with(".gz");
    if (isGzip)
      name.resize(name.rfind('.'));
    return {name.ends_with(".mtx"), name.ends_with(".tns"), isGzip};
  }
};

} // namespace halley::runtime
