// From the lines after a header to a tensor. Faults are thrown as FileErrors.
#pragma once

#include "runtime/context/Context.h"
#include "runtime/io/read/Request.h"

namespace halley::runtime {

/// Lines of coordinates, from Matrix Market or FROSTT.
TensorRef readCoordinateFile(Context &context, Request request,
                             TextSource &text);

/// Matrix Market's values alone, column after column.
TensorRef readArrayFile(Context &context, const Request &request,
                        TextSource &text);

/// A dense vector or matrix, a row to a line. `stated` is from
/// readSizesComment.
TensorRef readTableFile(Context &context, const TensorType &type,
                        const Header &stated, TextSource &text, bool isShared);

/// A .npy or .npz file.
TensorRef readNumPyFile(Context &context, const TensorType &type,
                        Triangle triangle, TextSource &text);

} // namespace halley::runtime
