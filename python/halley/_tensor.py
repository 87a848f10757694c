"""A tensor that Halley holds."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from halley._arrays import SCIPY_FORMATS, dense_array, sparse_array
from halley._code import convert
from halley._devices import DLPACK_CPU, DLPACK_CUDA, LEGACY_STREAM
from halley._native import Value
from halley._types import DType, decode


class Tensor:
    """An immutable tensor in any format, made by `halley.tensor` or by a call on one.

    Calls do not check it again, and their results share its arrays where they can.
    """

    __slots__ = ("__weakref__", "_value")

    def __init__(self, value: Value) -> None:
        if not isinstance(value, Value):
            raise TypeError("a Tensor is made with halley.tensor(...)")
        self._value = value

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each dimension."""
        return self._value.shape

    @property
    def ndim(self) -> int:
        """The number of dimensions."""
        return len(self.shape)

    @property
    def dtype(self) -> DType:
        """The type of its elements."""
        return decode(self._value.code).type.dtype

    @property
    def format(self) -> str:
        """Its format, as the language spells it."""
        return decode(self._value.code).type.format

    @property
    def nnz(self) -> int:
        """The number of entries, stored zeros included."""
        return self._value.lengths[-1]

    @property
    def device(self) -> str:
        """Where calls on it run: "cpu" or "cuda"."""
        return "cuda" if self._value.is_on_gpu else "cpu"

    @property
    def arrays(self) -> list[NDArray[Any]]:
        """Read-only views of each level's pos and crd where it has them, then of the values."""
        return self._value.arrays(False)

    def to_numpy(self) -> NDArray[Any]:
        """Return a new dense array."""
        layout = decode(self._value.code)
        if layout.is_dense:
            return dense_array(self._value, is_given_up=False)
        dense = convert(self._value, layout.type._replace(format="Dense"))
        return dense_array(dense, is_given_up=True)

    def to_scipy(self, *, share: bool = False) -> Any:
        """Return a new sparse array: CSR, CSC or COO as it is, else CSR for a matrix, else COO.

        With `share`, its index arrays may be read-only views of this tensor's.
        """
        target = decode(self._value.code).type
        if target.format not in SCIPY_FORMATS:
            target = target._replace(format="CSR" if self.ndim == 2 else "COO")
        value = convert(self._value, target)
        return sparse_array(value, is_given_up=value is not self._value, share=share)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Let NumPy take a dense tensor. A sparse one might not fit in memory."""
        if not decode(self._value.code).is_dense:
            raise TypeError("a sparse Tensor becomes a dense array only through to_numpy()")
        return np.array(self.arrays[0], dtype=dtype, copy=copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        """Say where `__dlpack__` would find the values."""
        return DLPACK_CUDA if self._value.is_on_gpu else DLPACK_CPU, 0

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        """Lend a dense tensor's values, which nobody may change."""
        if not decode(self._value.code).is_dense:
            raise BufferError("DLPack has no sparse tensors")
        if not self._value.is_on_gpu:
            return self.arrays[0].__dlpack__(stream=stream, **options)
        if options.get("dl_device") not in (None, self.__dlpack_device__()):
            raise BufferError("a Tensor on the GPU is lent only there; use to_numpy()")
        lent = self._value.on_gpu(True) if options.get("copy") else self._value
        return lent.lend_on_gpu(stream not in (None, LEGACY_STREAM))

    def __repr__(self) -> str:
        """Give its shape, type, format, entry count and bytes."""
        shape = " x ".join(map(str, self.shape))
        *indices, values = self._value.lengths
        width = 8 if decode(self._value.code).is_wide else 4
        size = width * sum(indices) + self.dtype.itemsize * values
        where = ", on the GPU" if self._value.is_on_gpu else ""
        return (
            f"<halley.Tensor {shape}, {self.dtype}, {self.format}, "
            f"{self.nnz:,} entries, {size:,} bytes{where}>"
        )
