#include "runtime/io/write/Save.h"

#include "runtime/io/numpy/Npy.h"
#include "runtime/io/numpy/Zip.h"
#include "runtime/operations/Permute.h"
#include "runtime/tensor/Walk.h"

#include <numeric>

namespace halley::runtime {

static ZipMember memberOf(const std::string &name, Element element,
                          const std::vector<int64_t> &shape,
                          const void *values) {
  int64_t bytes = element.bytes;
  for (int64_t size : shape)
    bytes = saturatingProduct(bytes, size);
  return {name + ".npy",
          Npy::headerOf(Npy::typeOf(element), shape),
          {static_cast<const char *>(values), std::size_t(bytes)}};
}

/// Calls `use` with a dense tensor as one array, stored by rows.
static void withArray(Context &context, const Tensor &tensor, auto use) {
  TensorType byRows = tensor.type;
  std::iota(byRows.dimensions.begin(), byRows.dimensions.begin() + byRows.rank,
            0);
  TensorRef copy = denseTensorOf(context, byRows, tensor.sizes,
                                 tensor.strides(), tensor.valuesBuffer());
  use(memberOf("arr_0", byRows.element,
               {tensor.sizes, tensor.sizes + byRows.rank}, copy->values.data));
}

void saveNpy(Context &context, const Tensor &tensor, AtomicFile &file) {
  withArray(context, tensor, [&](const ZipMember &array) {
    file.write(array.head);
    file.write(array.rest);
  });
}

/// All the entries' coordinates in dimension 0, then in dimension 1, and so on.
static Buffer listCoordinates(Context &context, const Tensor &tensor,
                              int bytes) {
  int64_t count = tensor.values.length;
  Buffer buffer = context.allocate(count * tensor.rank(), bytes);
  Indices all{{buffer.data(), bytes}};
  context.forEachRange(count, tensor.rank(), [&](Range entries) {
    forEachEntry(tensor, entries, [&](const int64_t *byLevel, int64_t at) {
      for (int level = 0; level < tensor.rank(); ++level)
        all.set(tensor.type.dimensions[level] * count + at, byLevel[level]);
    });
  });
  return buffer;
}

void saveNpz(Context &context, const Tensor &tensor, AtomicFile &file) {
  const TensorType &type = tensor.type;
  if (isDense(type))
    return withArray(context, tensor, [&](const ZipMember &array) {
      zipInto(file, {&array, 1});
    });

  Element index = type.indexElement();
  int64_t count = tensor.values.length;
  bool isCompressed = type.isCompressedMatrix();
  const char *byRowsOrColumns = type.dimensions[0] == 0 ? "csr" : "csc";
  std::vector<ZipMember> members{
      {"format.npy", Npy::headerOf("|S3", {}),
       isCompressed ? byRowsOrColumns : "coo"},
      {"_is_array.npy", Npy::headerOf("|b1", {}), "\1"},
      memberOf("shape", elementOf<int64_t>, {type.rank}, tensor.sizes),
      memberOf("data", type.element, {count}, tensor.values.data)};
  Buffer listed =
      isCompressed ? Buffer() : listCoordinates(context, tensor, index.bytes);
  if (isCompressed) {
    members.push_back(
        memberOf("indptr", index, {tensor.pos[1].length}, tensor.pos[1].data));
    members.push_back(memberOf("indices", index, {count}, tensor.crd[1].data));
  } else if (type.rank == 2) {
    members.push_back(memberOf("row", index, {count}, listed.data()));
    members.push_back(memberOf("col", index, {count},
                               listed.as<char>() + count * index.bytes));
  } else {
    members.push_back(
        memberOf("coords", index, {type.rank, count}, listed.data()));
  }
  zipInto(file, members);
}

} // namespace halley::runtime
