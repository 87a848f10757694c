// Between Python's arrays and tensors, without copying.
#pragma once

#include "python/native/Value.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>

namespace halley::python {

/// The type that nanobind knows an element by.
template <class T>
using Standard = std::conditional_t<runtime::ComplexNumber<T>,
                                    std::complex<runtime::PartOf<T>>, T>;

inline nanobind::dlpack::dtype dtypeOf(runtime::Element element) {
  return visitElement(element,
                      []<class T>() { return nanobind::dtype<Standard<T>>(); });
}

// Each of these gives nothing if the arrays need another type, layout or order,
// and throws a Fault if they are wrong.

std::optional<Value> borrowDense(nanobind::handle array);
/// CSR, CSC or, with one size, a vector.
std::optional<Value> borrowCompressed(const nanobind::tuple &shape,
                                      nanobind::handle pos,
                                      nanobind::handle crd,
                                      nanobind::handle values, bool isByColumn,
                                      int threads);
std::optional<Value> borrowCoordinates(const nanobind::tuple &shape,
                                       const nanobind::tuple &coordinates,
                                       nanobind::handle values, int threads);

/// NumPy arrays over each level's pos and crd where it has them, and then the
/// values, which have the tensor's shape if it is dense. They are read-only,
/// unless the tensor `isGivenUp` and nothing else refers to their memory.
nanobind::list exportArrays(const Value &value, bool isGivenUp);

/// Takes a DLPack capsule, which was made for the legacy default stream.
Value borrowFromGpu(nanobind::handle capsule);
/// Gives one for a dense tensor's values. Work on them is done, or queued on
/// that stream.
nanobind::object lendOnGpu(const Value &value, bool isOnOtherStream);

} // namespace halley::python
