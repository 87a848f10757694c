// An open file descriptor, closed when it goes out of scope.
#pragma once

#include <unistd.h>
#include <utility>

namespace halley::runtime {

class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number; }
  bool isOpen() const { return number >= 0; }

  /// Some file systems report a failed write only here.
  bool close() { return !isOpen() || ::close(std::exchange(number, -1)) == 0; }

private:
  int number;
};

} // namespace halley::runtime
