"""The array that users hold. It behaves as SciPy's sparse arrays do, at any rank."""

import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from halley import _elementwise, _indexing, _reductions, _shapes
from halley._code import convert, packer
from halley._devices import means_gpu
from halley._inputs import SPARSE, adopt
from halley._operands import Operand, with_values
from halley._stored import BOOL, Stored
from halley._threads import thread_count
from halley._types import Type, decode, element_for, make_long, means_wide, parse_format


def _is_array(other: Any) -> bool:
    return isinstance(other, int | float | complex | list | tuple) or hasattr(other, "shape")


def _method(ufunc: np.ufunc, is_reflected: bool = False) -> Callable[..., Any]:
    def method(self: "Tensor", *others: Any) -> Any:
        if not all(map(_is_array, others)):
            return NotImplemented
        return _elementwise.apply(ufunc, *((*others, self) if is_reflected else (self, *others)))

    method.__doc__ = f"Return numpy.{ufunc.__name__}, where a missing entry is 0."
    return method


def _both_ways(ufunc: np.ufunc) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _method(ufunc), _method(ufunc, is_reflected=True)


def _store(result: Any, out: Any) -> Any:
    if out is None:
        return result
    np.copyto(out, result.to_numpy() if isinstance(result, Tensor) else result)
    return out


def _is_plain(given: Any) -> bool:
    """Return whether NumPy can take it as it takes its own arrays."""
    return isinstance(given, Tensor) and given.is_dense and given.device == "cpu"


def _for_numpy(arguments: Any) -> list[Any]:
    return [np.asarray(each) if _is_plain(each) else each for each in arguments]


class Tensor(Stored):
    """An immutable tensor in any format, made by `halley.tensor` or by a call on one.

    Calls do not check it again, and their results share its arrays where they can.
    """

    __slots__ = ()
    __hash__ = Stored.__hash__

    __add__, __radd__ = _both_ways(np.add)
    __sub__, __rsub__ = _both_ways(np.subtract)
    __mul__, __rmul__ = _both_ways(np.multiply)
    __truediv__, __rtruediv__ = _both_ways(np.divide)
    __floordiv__, __rfloordiv__ = _both_ways(np.floor_divide)
    __mod__, __rmod__ = _both_ways(np.remainder)
    __pow__, __rpow__ = _both_ways(np.power)
    __and__, __rand__ = _both_ways(np.bitwise_and)
    __or__, __ror__ = _both_ways(np.bitwise_or)
    __xor__, __rxor__ = _both_ways(np.bitwise_xor)
    __eq__, __ne__, __lt__ = map(_method, (np.equal, np.not_equal, np.less))
    __le__, __gt__, __ge__ = map(_method, (np.less_equal, np.greater, np.greater_equal))
    __neg__, __pos__ = map(_method, (np.negative, np.positive))
    __abs__, __invert__ = map(_method, (np.absolute, np.invert))
    multiply, power = map(_method, (np.multiply, np.power))
    maximum, minimum = map(_method, (np.maximum, np.minimum))
    sqrt, log1p, expm1, sign = map(_method, (np.sqrt, np.log1p, np.expm1, np.sign))
    sin, tan, tanh, arctan = map(_method, (np.sin, np.tan, np.tanh, np.arctan))
    floor, ceil, rint, trunc = map(_method, (np.floor, np.ceil, np.rint, np.trunc))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """Let NumPy's ufuncs take it. Of dense Tensors on the host they give NumPy's arrays."""
        outs = options.get("out", ())
        if not any(isinstance(each, SPARSE) for each in inputs):
            inputs = tuple(_for_numpy(inputs))
        if any(isinstance(each, Tensor) for each in outs):
            raise TypeError("a Tensor is immutable, so it cannot be an out")
        if not any(isinstance(each, Tensor) for each in inputs):
            options = dict(zip(options, _for_numpy(options.values()), strict=True))
            return getattr(ufunc, method)(*inputs, **options)
        if method != "__call__" or options.keys() - {"out"} or len(outs) > 1:
            return NotImplemented
        if ufunc is np.matmul:
            return _store(_reductions.matmul(*inputs), *outs or [None])
        if ufunc.signature:
            return NotImplemented
        return _store(_elementwise.apply(ufunc, *inputs), *outs or [None])

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        """Let NumPy's other functions see a dense Tensor as an array, and else call its methods."""
        return np.empty(0).__array_function__(function, [np.ndarray], (*_for_numpy(args),), kwargs)

    def __matmul__(self, other: Any) -> Any:
        """Return the matrix product. It is sparse if both sides are."""
        return _reductions.matmul(self, other) if _is_array(other) else NotImplemented

    def __rmatmul__(self, other: Any) -> Any:
        """Return the matrix product. It is sparse if both sides are."""
        return _reductions.matmul(other, self) if _is_array(other) else NotImplemented

    def dot(self, other: Any) -> Any:
        """Return `self @ other`, or the product with a number."""
        return self * other if np.isscalar(other) else self @ other

    def matvec(self, vectors: Any) -> Any:
        """Return `self @ vectors`. With `rmatvec`, this is what SciPy's solvers call."""
        return np.asarray(self @ np.asarray(vectors))

    def rmatvec(self, vectors: Any) -> Any:
        """Return the conjugate transpose's product."""
        return (np.asarray(vectors).conj().T @ self).__array__().conj().T

    matmat, rmatmat = matvec, rmatvec

    def _reduce(
        self, name: str, axis: Any, out: Any, keepdims: bool, dtype: DTypeLike | None = None
    ) -> Any:
        source = self if dtype is None else self.astype(dtype)
        result = _reductions.reduce(name, Operand.of(source), axis, keepdims)
        return _store(result if dtype is None else result.astype(dtype), out)

    def sum(
        self,
        axis: Any = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        keepdims: bool = False,
    ) -> Any:
        """Return the sum over an axis, several or all. It is sparse if two dimensions are left."""
        return self._reduce("sum", axis, out, keepdims, dtype)

    def mean(
        self,
        axis: Any = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        keepdims: bool = False,
    ) -> Any:
        """Return the mean, in which missing entries count."""
        return self._reduce("mean", axis, out, keepdims, dtype)

    def max(self, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        """Return the largest values, where a missing entry is 0."""
        return self._reduce("max", axis, out, keepdims)

    def min(self, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        """Return the smallest values, where a missing entry is 0."""
        return self._reduce("min", axis, out, keepdims)

    def argmax(self, axis: int | None = None, out: Any = None) -> Any:
        """Return where the first largest values are."""
        return (self.reshape(-1) if axis is None else self)._reduce("argmax", axis, out, False)

    def argmin(self, axis: int | None = None, out: Any = None) -> Any:
        """Return where the first smallest values are."""
        return (self.reshape(-1) if axis is None else self)._reduce("argmin", axis, out, False)

    def count_nonzero(self, axis: Any = None) -> Any:
        """Return how many values are not 0."""
        return self._reduce("count_nonzero", axis, None, False)

    def diagonal(self, k: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
        """Return the values at `[i, i + k]`."""
        return _shapes.diagonal(Operand.of(self), k, (axis1, axis2))

    def trace(self, offset: int = 0) -> Any:
        """Return the sum of a diagonal."""
        return self.diagonal(offset).sum(-1)

    def transpose(self, *order: Any, axes: Any = None, copy: bool = False) -> "Tensor":
        """Return it with its dimensions reversed, or in this order. No array is copied."""
        if order:
            axes = order[0] if len(order) == 1 else order
        return _shapes.transpose(Operand.of(self), axes)

    @property
    def T(self) -> "Tensor":
        """It with its dimensions reversed."""
        return self.transpose()

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Any:
        """Return its elements in another shape, which may have one -1. A sparse result is COO."""
        return _shapes.reshape(Operand.of(self), shape[0] if len(shape) == 1 else shape, order)

    def __getitem__(self, key: Any) -> Any:
        """Index it as NumPy would: by integers, slices, lists and masks."""
        return _indexing.index(Operand.of(self), key)

    def __iter__(self) -> Iterator[Any]:
        """Go along its first dimension."""
        return map(self.__getitem__, range(self.shape[0]))

    def __len__(self) -> int:
        """Return a dense tensor's first size."""
        if not self.is_dense:
            raise TypeError("a sparse Tensor's length is ambiguous; use shape[0] or nnz")
        return self.shape[0]

    def __bool__(self) -> bool:
        """Be true, as any object is. But truths must be a single one, as in NumPy."""
        if self.dtype == BOOL and math.prod(self.shape) != 1:
            raise ValueError("the truth of several values is ambiguous; use count_nonzero()")
        return self.dtype != BOOL or bool(self.sum())

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> "Tensor":
        """Return it with the same pattern, and the element type that holds `dtype`."""
        dtype = np.dtype(dtype)
        if dtype == self.dtype:
            return self
        if dtype == BOOL:
            return self.with_values(Tensor(self._value.vectors()[-1]) != 0)
        if self.dtype.kind == "c" != dtype.kind:
            warnings.warn("the imaginary parts are lost", np.exceptions.ComplexWarning, 2)
            return self.real.astype(dtype)
        return Tensor(Operand.of(self).as_type(element_for(dtype)))

    def conj(self) -> "Tensor":
        """Return its complex conjugate."""
        return _elementwise.apply(np.conjugate, self) if self.dtype.kind == "c" else self

    conjugate = conj

    @property
    def real(self) -> "Tensor":
        """Its real parts."""
        return _elementwise.take_part(Operand.of(self), "real") if self.dtype.kind == "c" else self

    @property
    def imag(self) -> "Tensor":
        """Its imaginary parts."""
        return _elementwise.take_part(Operand.of(self), "imag")

    @property
    def data(self) -> NDArray[Any]:
        """A read-only vector of its entries' values, in storage order."""
        return np.asarray(Tensor(self._value.vectors()[-1], self._is_truth))

    def with_values(self, values: Any) -> "Tensor":
        """Return a tensor that shares this one's pattern, and has `values` as its `data`."""
        return with_values(self._value, Operand.of(values), [Operand.of(self)])

    def nonzero(self) -> tuple[NDArray[Any], ...]:
        """Return the coordinates of the values that are not 0, in NumPy's order."""
        return self.tocoo().to_scipy(share=True).nonzero()

    def asformat(self, format: str | None, copy: bool = False) -> "Tensor":
        """Return it in another format."""
        return tensor(self, format=format)

    def tocsr(self, copy: bool = False) -> "Tensor":
        """Return it as CSR. For SciPy's own class, use `to_scipy`."""
        return self.asformat("csr")

    def tocsc(self, copy: bool = False) -> "Tensor":
        """Return it as CSC."""
        return self.asformat("csc")

    def tocoo(self, copy: bool = False) -> "Tensor":
        """Return it as COO."""
        return self.asformat("coo")

    toarray = todense = Stored.to_numpy

    def copy(self) -> "Tensor":
        """Return itself, as it never changes."""
        return self

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> "Tensor":
        """Return itself, as it never changes."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as its format and its arrays."""
        is_wide = decode(self._value.code).is_wide
        return _unpickle, (
            self.format,
            self.shape,
            self.data,
            self.arrays[:-1],
            is_wide,
            self.device,
        )


def _unpickle(
    format: str,
    shape: tuple[int, ...],
    data: NDArray[Any],
    index_arrays: list[NDArray[Any]],
    is_wide: bool,
    device: str,
) -> Tensor:
    """Check a pickle's arrays. Stored pickles name this function, so it must stay as it is."""
    arrays = [adopt(each, True) for each in (data, *index_arrays)]
    types = tuple(decode(each.code).type for each in arrays)
    kernel = packer(Type(types[0].dtype, len(shape), parse_format(format)), types)
    packed = kernel.run([*arrays, *map(make_long, shape)], is_wide)[0]
    value = packed.rebuilt(is_wide, arrays, thread_count())
    return Tensor(value.on_gpu(False) if means_gpu(device) else value, data.dtype == BOOL)


def tensor(
    source: Any,
    *,
    format: str | None = None,
    dtype: DTypeLike | None = None,
    index_width: int | None = None,
    device: str | None = None,
) -> Tensor:
    """Check an array once, and copy it into an immutable Tensor.

    Args:
        source: A SciPy array or matrix, a Tensor, or anything that NumPy makes an array of.
        format: Such as "csr", "csf" or "{D, CU}, {1, 0}". A dense source gives its non-zeros.
        dtype: int32, int64, float32, float64, complex64 or complex128.
        index_width: 32 or 64. By default a sparse source's own, else 32.
        device: "cuda" makes calls on it run on the GPU, and "cpu" not. By default, the source's.
    """
    borrowed = adopt(source, True)
    target = decode(borrowed.code).type
    if target.rank == 0:
        raise ValueError("a Tensor has at least one dimension; pass a number as it is")
    if format is not None:
        target = target._replace(format=parse_format(format))
    if dtype is not None:
        target = target._replace(dtype=element_for(np.dtype(dtype)))
    value = convert(borrowed, target)
    is_wide = decode(value.code).is_wide if index_width is None else means_wide(index_width)
    lenders = [] if isinstance(source, Tensor) else [borrowed]
    if lenders and value.is_on_gpu:
        value = value.on_gpu(value.shares_values)
    value = value.rebuilt(is_wide, lenders, thread_count())
    if device is not None:
        value = value.on_gpu(False) if means_gpu(device) else value.on_host()
    return Tensor(value, isinstance(source, Tensor) and source.dtype == BOOL and dtype is None)
