// Calls of LAPACK, which OpenBLAS holds.
#pragma once

#include "runtime/factor/Stack.h"

#include <climits>

namespace halley::runtime {

/// Fortran takes every argument by its address.
template <class T> T *addressOf(T *pointer) { return pointer; }
inline const int *addressOf(const int &number) { return &number; }

/// The routine for the type `T`, as `dgetrf` is for "getrf" and `double`.
template <class T> class Routine {
public:
  Routine(Context &context, const char *name)
      : context(context),
        address(context.blas().find(traitsOf(elementOf<T>).blasPrefix +
                                    std::string(name) + "_")) {}

  /// Appends `info`, and returns it. The lengths of up to three one-letter
  /// strings follow that.
  template <class... Arguments> int operator()(Arguments... arguments) const {
    using std::size_t;
    static_assert((... && (std::is_pointer_v<Arguments> ||
                           std::is_same_v<Arguments, int>)));
    int info = 0;
    reinterpret_cast<void (*)(decltype(addressOf(arguments))..., int *, size_t,
                              size_t, size_t)>(address)(addressOf(arguments)...,
                                                        &info, 1, 1, 1);
    if (info < 0)
      throw Fault{"LAPACK refuses its argument " + std::to_string(-info)};
    return info;
  }

  /// Calls `call(work, length)`, which calls this routine, with the workspace
  /// that the routine asks for. `work` is null at first, and serves all later
  /// calls with the same sizes.
  int withWork(Buffer &work, auto call) const {
    if (!work) {
      T asked{};
      call(&asked, -1);
      // A float may have rounded the length down.
      double length = double(__real__ asked) * (1 + 0x1p-22) + 1;
      work = context.allocate(int64_t(std::min(length, double(INT_MAX))),
                              sizeof(T));
    }
    return call(work.as<T>(),
                int(std::min<int64_t>(work.capacity() / sizeof(T), INT_MAX)));
  }

private:
  Context &context;
  void *address;
};

/// The routine that forms Q from what geqrf leaves.
template <class T> Routine<T> routineForQ(Context &context) {
  return {context, ComplexNumber<T> ? "ungqr" : "orgqr"};
}

/// Calls `[&]<class T>() {...}` with the type of `element`, which LAPACK has.
void visitLapackType(Element element, auto visitor) {
  visitElement(element, [&]<class T>() {
    if constexpr (traitsOf(elementOf<T>).blasPrefix != nullptr)
      visitor.template operator()<T>();
  });
}

/// Shares `count` items among the threads, on each of which OpenBLAS may be
/// called. An item costs about `work` multiply-adds.
inline void forEachOnBlas(Context &context, int64_t count, double work,
                          FunctionRef<void(Range)> body) {
  constexpr double workOfCall = 200;
  work += workOfCall;
  context.blas().prepare(context.threadsFor(work * double(count)));
  context.forEachRange(count, work, [&](Range items) {
    context.blas().use([&] { body(items); });
  });
}

} // namespace halley::runtime
