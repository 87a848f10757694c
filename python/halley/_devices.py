"""Where a call runs: on the GPU if any operand is there."""

import sys
from collections.abc import Iterable
from typing import Any

from halley._native import Value

# DLPack's numbers for the two kinds of memory, and for the stream that Halley works on.
DLPACK_CPU, DLPACK_CUDA, LEGACY_STREAM = 1, 2, 1


def means_gpu(device: str) -> bool:
    """Return whether a `device=` argument names the GPU."""
    if device not in ("cpu", "cuda"):
        raise ValueError(f'device is "cpu" or "cuda", not {device!r}')
    return device == "cuda"


def any_on_gpu(arguments: Iterable[Value]) -> bool:
    """Return whether a call on these runs there."""
    return True in [argument.is_on_gpu for argument in arguments]


def is_gpu_array(operand: Any) -> bool:
    """Return whether it offers memory on a GPU by DLPack."""
    return hasattr(operand, "__dlpack_device__") and operand.__dlpack_device__()[0] == DLPACK_CUDA


def library_of(operands: Iterable[Any]) -> Any:
    """Return the module, such as cupy or torch, of the first array on a GPU that has one."""
    for operand in filter(is_gpu_array, operands):
        for kind in type(operand).__mro__:
            module = sys.modules.get(kind.__module__.partition(".")[0])
            if hasattr(module, "from_dlpack"):
                return module
    return None
