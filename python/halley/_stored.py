"""A tensor that Halley holds, and its ways out to other libraries."""

import html
import io
import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from halley._arrays import SCIPY_FORMATS, dense_array, sparse_array
from halley._code import convert, kernel_of
from halley._devices import DLPACK_CPU, DLPACK_CUDA, LEGACY_STREAM
from halley._native import Value
from halley._types import DType, decode

BOOL = np.dtype(bool)


class Stored:
    """The part of `Tensor` that needs no arithmetic."""

    __slots__ = ("__weakref__", "_is_truth", "_value")

    def __init__(self, value: Value, is_truth: bool = False) -> None:
        if not isinstance(value, Value):
            raise TypeError("a Tensor is made with halley.tensor(...)")
        self._value = value
        # Truths are held as the ints 0 and 1.
        self._is_truth = is_truth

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
        return BOOL if self._is_truth else decode(self._value.code).type.dtype

    @property
    def format(self) -> str:
        """Its format, as the language spells it."""
        return decode(self._value.code).type.format

    @property
    def nnz(self) -> int:
        """The number of entries, stored zeros included."""
        return self._value.lengths[-1]

    @property
    def is_dense(self) -> bool:
        """Whether all its levels are dense."""
        return decode(self._value.code).is_dense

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
        value = self._value
        if not self.is_dense:
            value = convert(value, decode(value.code).type._replace(format="Dense"))
        array = dense_array(value, is_given_up=value is not self._value)
        return array.astype(self.dtype, copy=False)

    def to_scipy(self, *, share: bool = False) -> Any:
        """Return a new sparse array: CSR, CSC or COO as it is, else CSR for a matrix, else COO.

        With `share`, its index arrays may be read-only views of this tensor's.
        """
        target = decode(self._value.code).type
        if target.format not in SCIPY_FORMATS:
            target = target._replace(format="CSR" if self.ndim == 2 else "COO")
        value = convert(self._value, target)
        array = sparse_array(value, is_given_up=value is not self._value, share=share)
        array.data = array.data.astype(self.dtype, copy=False)
        return array

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Let NumPy take a dense tensor. A sparse one might not fit in memory."""
        if self.is_dense:
            return np.array(self.arrays[0].astype(self.dtype, copy=False), dtype=dtype, copy=copy)
        # SciPy's operators give way to ours only if NumPy makes one object of the operand.
        caller = sys._getframe(1)
        is_scipy = caller.f_globals.get("__name__", "").startswith("scipy.sparse._")
        if is_scipy and "other" in caller.f_code.co_varnames:
            return np.array(None)
        raise TypeError(
            "a sparse Tensor becomes a dense array only through to_numpy(); "
            "for SciPy, use to_scipy()"
        )

    def __dlpack_device__(self) -> tuple[int, int]:
        """Say where `__dlpack__` would find the values."""
        return DLPACK_CUDA if self._value.is_on_gpu else DLPACK_CPU, 0

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        """Lend a dense tensor's values, which nobody may change."""
        if not self.is_dense:
            raise BufferError("DLPack has no sparse tensors")
        if not self._value.is_on_gpu:
            # Before its version 1, DLPack cannot say that an array is read-only.
            is_old = tuple(options.get("max_version") or ()) < (1,)
            array = np.array(self, copy=True if is_old and options.get("copy") is None else None)
            return array.__dlpack__(stream=stream, **options)
        if options.get("dl_device") not in (None, self.__dlpack_device__()):
            raise BufferError("a Tensor on the GPU is lent only there; use to_numpy()")
        lent = self._value.on_gpu(True) if options.get("copy") else self._value
        return lent.lend_on_gpu(stream not in (None, LEGACY_STREAM))

    def __repr__(self) -> str:
        """Give its shape, type, format, entry count and bytes."""
        shape = " x ".join(map(str, self.shape))
        *indices, values = self._value.lengths
        width = 8 if decode(self._value.code).is_wide else 4
        size = width * sum(indices) + decode(self._value.code).type.dtype.itemsize * values
        where = ", on the GPU" if self._value.is_on_gpu else ""
        return (
            f"<halley.Tensor {shape}, {self.dtype}, {self.format}, "
            f"{self.nnz:,} entries, {size:,} bytes{where}>"
        )

    def _repr_html_(self) -> str:
        """Give a notebook its values or, if it is large, a spy plot."""
        return f"<pre>{html.escape(self._picture())}</pre>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Give the same to IPython's terminal."""
        printer.text(self._picture())

    def _picture(self) -> str:
        layout, shown = decode(self._value.code), io.StringIO()
        kernel = kernel_of([layout.type.declare("A")], "", "show(A)", "")
        kernel.run([self._value], layout.is_wide, output=shown)
        return "\n".join([repr(self), *shown.getvalue().splitlines()[1:]])
