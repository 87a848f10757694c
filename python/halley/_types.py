"""Element types and formats, between NumPy's terms and the language's."""

import functools
import operator
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from halley import _native

DType = np.dtype[Any]
LONG = np.dtype(np.int64)

# The language's keyword for each, by row of the runtime's table.
ELEMENTS = {np.dtype(name): keyword for name, keyword in _native.elements.items()}
_LONG_ROW = list(ELEMENTS).index(LONG)
NAMED_FORMATS = {name.lower(): name for name in _native.formats}
# For each of NumPy's kinds, the narrow and the wide element type.
_CHOICES = {"f": ("f4", "f8"), "c": ("c8", "c16")} | dict.fromkeys("biu", ("i4", "i8"))
LEVEL_LIST = re.compile(r"\{[A-Z, ]+\}( *, *\{[0-9, ]+\})?")


class Type(NamedTuple):
    """What compiled code depends on, but for the index width. A number has rank 0."""

    dtype: DType
    rank: int
    format: str

    def declare(self, name: str, sizes: Sequence[str] = ()) -> str:
        """Return the language's declaration of `name`, with open sizes by default."""
        element = ELEMENTS[self.dtype]
        if self.rank == 0:
            return f"{element} {name}"
        return f"Tensor<{element}> {name}([{', '.join(sizes or '?' * self.rank)}], {self.format})"

    def declare_sized(self, name: str, sizes: Sequence[str | None]) -> str:
        """Return statements that declare it with these scalars as sizes, and None as open.

        The labels are i0, i1 and so on.
        """
        labels = [f"IndexLabel [i{at}] = [{size or '?'}]; " for at, size in enumerate(sizes)]
        return "".join(labels) + self.declare(name, [f"i{at}" for at in range(self.rank)]) + ";"


class Layout(NamedTuple):
    """All that a code says."""

    type: Type
    levels: tuple[str, ...]
    # The one that each level stores.
    dimensions: tuple[int, ...]
    is_dense: bool
    is_wide: bool


@functools.cache
def decode(code: int) -> Layout:
    """Return what the code of a value, a parameter or a result stands for."""
    row, levels, dimensions, name, is_wide = _native.decode(code)
    described = Type(list(ELEMENTS)[row], len(levels), name)
    return Layout(described, levels, dimensions, set(levels) <= {"D"}, is_wide)


def indices(rank: int) -> list[str]:
    """Return the names of a result's indices."""
    return [f"i{at}" for at in range(rank)]


def access(name: str, subscripts: Sequence[str]) -> str:
    """Return `name[subscripts]`, or a scalar's name."""
    return f"{name}[{', '.join(subscripts)}]" if subscripts else name


def means_wide(index_width: int) -> bool:
    """Return whether an `index_width=` argument asks for 64 bits."""
    if index_width not in (32, 64):
        raise ValueError(f"index_width is 32 or 64, not {index_width!r}")
    return index_width == 64


def parse_format(text: str) -> str:
    """Return the language's spelling of a `format=` argument."""
    if not isinstance(text, str):
        raise TypeError(f"a format is a str, not {type(text).__name__}")
    if LEVEL_LIST.fullmatch(text):
        return text
    if name := NAMED_FORMATS.get(text.lower()):
        return name
    raise ValueError(
        f"{text!r} is not a format; give one of {', '.join(NAMED_FORMATS)}, "
        "or levels as in '{D, CU}, {1, 0}'"
    )


def parse_seed(seed: Any) -> int:
    """Return a `seed=` argument as the runtime takes it. None is the default, 0."""
    return 0 if seed is None else (operator.index(seed) + 2**63) % 2**64 - 2**63


def spell_format(levels: Sequence[str], dimensions: Sequence[int]) -> str:
    """Return the format with these kinds of level, which store these dimensions."""
    return f"{{{', '.join(levels)}}}, {{{', '.join(map(str, dimensions))}}}"


@functools.cache
def element_for(dtype: DType) -> DType:
    """Return the narrowest of the element types that stands in for `dtype`."""
    if dtype.kind not in "biufc" or dtype.itemsize > np.dtype(_CHOICES[dtype.kind][1]).itemsize:
        raise TypeError(
            f"Halley computes with integers, reals and complex parts of up to 64 bits, not {dtype}"
        )
    narrow, wide = _CHOICES[dtype.kind]
    return np.dtype(narrow if np.can_cast(dtype, narrow) else wide)


def make_number(number: Any, dtype: DType) -> _native.Value:
    """Return a scalar argument of one of the element types."""
    if isinstance(number, complex) and dtype.kind != "c":
        raise _native.Error(f"'{ELEMENTS[dtype]}' cannot hold {number}; pass its real part")
    if dtype.kind in "fc":
        number = dtype.type(number).item()
    elif not (np.iinfo(dtype).min <= number <= np.iinfo(dtype).max and number == int(number)):
        raise _native.Error(f"'{ELEMENTS[dtype]}' cannot hold {number}")
    else:
        number = int(number)
    return _native.number(list(ELEMENTS).index(dtype), number)


def make_long(number: int) -> _native.Value:
    """Return a size or a coordinate as an argument."""
    return _native.number(_LONG_ROW, number)
