#include "python/native/Arrays.h"

#include "python/native/Gil.h"
#include "runtime/host/Borrow.h"
#include "runtime/host/Check.h"

#include <algorithm>
#include <numeric>

namespace nb = nanobind;
using namespace halley::runtime;

namespace halley::python {
namespace {

/// Whether a format of Python's buffer protocol is for numbers of this kind.
bool hasKind(std::string_view format, ElementKind kind) {
  switch (kind) {
  case ElementKind::Integer:
    return format == "i" || format == "l" || format == "q";
  case ElementKind::Real:
    return format == "f" || format == "d";
  case ElementKind::Complex:
    return format == "Zf" || format == "Zd";
  }
  __builtin_unreachable();
}

std::optional<Element> findElement(const Py_buffer &view) {
  for (const ElementTraits &traits : elementTypes)
    if (Element element = traits.element;
        std::cmp_equal(element.bytes, view.itemsize) &&
        hasKind(view.format, element.kind))
      return element;
  return std::nullopt;
}

/// Keeps a tensor's arrays alive, and keeps NumPy from resizing them.
class Loan {
public:
  Loan() = default;
  Loan(const Loan &) = delete;
  Loan &operator=(const Loan &) = delete;
  ~Loan() {
    for (Py_buffer &view : std::span(views).first(count))
      PyBuffer_Release(&view);
  }

  /// Null unless `array` is contiguous and aligned, and of one of our types.
  const Py_buffer *take(nb::handle array) {
    Py_buffer &view = views.at(count);
    if (PyObject_GetBuffer(array.ptr(), &view,
                           PyBUF_ANY_CONTIGUOUS | PyBUF_FORMAT) != 0) {
      PyErr_Clear();
      return nullptr;
    }
    ++count;
    auto alignment = std::min<std::size_t>(view.itemsize, alignof(Bits));
    return findElement(view) && __builtin_is_aligned(view.buf, alignment)
               ? &view
               : nullptr;
  }

  /// The pos array of COO, which SciPy does not store.
  std::array<int64_t, 2> bounds{};

private:
  std::array<Py_buffer, maxRank + 1> views{};
  std::size_t count = 0;
};

class Borrower {
public:
  void setRank(std::size_t rank) {
    if (rank == 0 || rank > maxRank)
      throw Fault{"a tensor's rank is 1 to " + std::to_string(maxRank) +
                  ", not " + std::to_string(rank)};
    type.rank = static_cast<int>(rank);
    std::iota(type.dimensions.begin(), type.dimensions.begin() + rank, 0);
  }

  void setShape(const nb::tuple &shape) {
    setRank(shape.size());
    for (int dimension = 0; dimension < type.rank; ++dimension)
      arrays.sizes[dimension] = nb::cast<int64_t>(shape[dimension]);
  }

  void reverseDimensions() {
    std::reverse(type.dimensions.begin(), type.dimensions.begin() + type.rank);
  }

  void setValues(const Py_buffer &view) {
    type.element = *findElement(view);
    arrays.values = arrayOf(view);
  }

  bool takeValues(nb::handle array) {
    const Py_buffer *view = loan->take(array);
    if (view)
      setValues(*view);
    return view && view->ndim == 1;
  }

  /// The first index array sets the width for the others.
  bool takeIndices(nb::handle array, HalleyArray &destination) {
    const Py_buffer *view = loan->take(array);
    if (!view || view->ndim != 1)
      return false;
    if (!std::exchange(hasIndices, true))
      type.wideIndices = view->itemsize == sizeof(int64_t);
    destination = arrayOf(*view);
    return findElement(*view) == type.indexElement();
  }

  Value finish() const {
    return Value(borrowTensor(type, arrays, loan), /*isOnGpu=*/false);
  }

  /// Empty if the arrays must be sorted first.
  std::optional<Value> finishChecked(int threads) const {
    constexpr int64_t worthReleasingGil = 10'000;
    Value value = finish();
    try {
      std::optional<ReleasedGil> release;
      if (arrays.values.length > worthReleasingGil)
        release.emplace();
      checkTensor(engine, *value.tensor, threads);
    } catch (const Disorder &) {
      return std::nullopt;
    }
    return value;
  }

  TensorType type;
  HalleyTensor arrays{};
  std::shared_ptr<Loan> loan = std::make_shared<Loan>();

private:
  static HalleyArray arrayOf(const Py_buffer &view) {
    return {view.buf, view.len / view.itemsize};
  }

  bool hasIndices = false;
};

} // namespace

std::optional<Value> borrowDense(nb::handle array) {
  Borrower borrower;
  const Py_buffer *view = borrower.loan->take(array);
  if (!view || view->ndim == 0)
    return std::nullopt;
  borrower.setRank(view->ndim);
  std::copy_n(view->shape, view->ndim, borrower.arrays.sizes);
  if (!PyBuffer_IsContiguous(view, 'C'))
    borrower.reverseDimensions();
  borrower.setValues(*view);
  return borrower.finish();
}

std::optional<Value> borrowCompressed(const nb::tuple &shape, nb::handle pos,
                                      nb::handle crd, nb::handle values,
                                      bool isByColumn, int threads) {
  Borrower borrower;
  borrower.setShape(shape);
  int last = borrower.type.rank - 1;
  borrower.type.kinds[last] = LevelKind::CU;
  if (isByColumn)
    borrower.reverseDimensions();
  if (!borrower.takeIndices(pos, borrower.arrays.pos[last]) ||
      !borrower.takeIndices(crd, borrower.arrays.crd[last]) ||
      !borrower.takeValues(values))
    return std::nullopt;
  return borrower.finishChecked(threads);
}

std::optional<Value> borrowCoordinates(const nb::tuple &shape,
                                       const nb::tuple &coordinates,
                                       nb::handle values, int threads) {
  Borrower borrower;
  borrower.setShape(shape);
  TensorType &type = borrower.type;
  if (coordinates.size() != shape.size())
    throw Fault{"there must be an array of coordinates for each dimension"};
  type = type.asCoo();
  for (int level = 0; level < type.rank; ++level)
    if (!borrower.takeIndices(coordinates[level], borrower.arrays.crd[level]))
      return std::nullopt;
  if (!borrower.takeValues(values))
    return std::nullopt;
  int64_t count = borrower.arrays.values.length;
  checkIndexWidth(type, count, "an entry count");
  Indices bounds{borrower.loan->bounds.data(), indexBytes(type.wideIndices)};
  bounds.set(1, count);
  borrower.arrays.pos[0] = {bounds.data, 2};
  return borrower.finishChecked(threads);
}

} // namespace halley::python
