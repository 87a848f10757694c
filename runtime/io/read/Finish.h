// From a file's entries, once they are all read, to a tensor.
#pragma once

#include "runtime/assembly/Listing.h"
#include "runtime/io/read/Request.h"

namespace halley::runtime {

/// Throws a FileError, at `line`, if the tensor's indices cannot hold `size`.
void checkSize(const Request &request, int64_t size, int64_t line);

/// A tensor of the file's sizes, with no entries, or zeros if it is dense.
TensorRef makeBlank(Context &context, const Request &request);

/// Of a shared file: gives one rank all entries that have the same coordinates,
/// or mirrored ones. It uses `listing` up.
Listing bringTogether(Context &context, const Request &request,
                      Listing &listing);

/// Adds a symmetric file's mirror images and sums duplicates.
TensorRef finishTensor(Context &context, const Request &request,
                       Listing listing);

} // namespace halley::runtime
