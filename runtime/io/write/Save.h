#pragma once

#include "runtime/context/Context.h"
#include "runtime/io/AtomicFile.h"

namespace halley::runtime {

/// As `numpy.save` does. The tensor is dense.
void saveNpy(Context &context, const Tensor &tensor, AtomicFile &file);
/// As `numpy.savez` does a dense tensor, and `scipy.sparse.save_npz` another.
void saveNpz(Context &context, const Tensor &tensor, AtomicFile &file);

} // namespace halley::runtime
