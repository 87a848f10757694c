"""Reading and writing with the language's `read` and `write`."""

import contextlib
import gzip
import io
import itertools
import os
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike

from halley._code import kernel_of
from halley._inputs import adopt
from halley._tensor import Tensor
from halley._types import (
    LONG,
    DType,
    Type,
    decode,
    element_for,
    make_long,
    means_wide,
    parse_format,
)

PathName = str | bytes | os.PathLike[str] | os.PathLike[bytes]
_DOUBLE, _COMPLEX = np.dtype(float), np.dtype(complex)
_FIELDS = {"complex": _COMPLEX, "integer": LONG}
_SIZES_COMMENT = "# halley sizes:"


class _Survey(NamedTuple):
    """The tensor that suits a file, by its name and its start. A format of None is sparse."""

    dtype: DType = _DOUBLE
    rank: int = 2
    format: str | None = None
    # It is text whose kind is not stated: a table, FROSTT or an edge list.
    is_bare: bool = True


def _survey_array(file: IO[bytes]) -> _Survey:
    is_first = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(file)
    return _Survey(element_for(dtype), len(shape), "Dense", False)


def _survey_archive(file: IO[bytes]) -> _Survey:
    with zipfile.ZipFile(file) as archive:
        if len(names := archive.namelist()) == 1:
            return _survey_array(archive.open(names[0]))
        shape, format = (np.load(archive.open(name)) for name in ("shape.npy", "format.npy"))
        name = str(format.astype(str)).upper() if len(shape) == 2 else None
        dtype = _survey_array(archive.open("data.npy")).dtype
        return _Survey(dtype, len(shape), name if name in ("CSC", "COO") else None, False)


def _survey_text(file: IO[bytes], suffix: str) -> _Survey:
    with io.TextIOWrapper(file, "utf-8-sig", "replace") as text:
        lines = filter(None, (line.strip() for line in iter(lambda: text.readline(1 << 24), "")))
        first = next(lines, "#")
        rows = (line for line in itertools.chain([first], lines) if line[0] not in "#%")
        fields = [re.split(r"[\s,;]+", row) for row in itertools.islice(rows, 5)]
    if re.match("%%?matrixmarket", first, re.IGNORECASE):
        _, kind, layout, field, *_ = first.lower().split()
        format = "Dense" if layout == "array" else None
        return _Survey(_FIELDS.get(field, _DOUBLE), 1 if kind == "vector" else 2, format, False)
    is_complex = fields and any(re.search(r"[\d.][ij]\)?$", each) for each in fields[-1])
    found = _Survey(_COMPLEX if is_complex else _DOUBLE)
    if first.startswith(_SIZES_COMMENT):
        return found._replace(rank=len(first.removeprefix(_SIZES_COMMENT).split()))
    if suffix != ".tns" or not fields:
        return found
    is_header_alone = len(fields) == 2 and fields[0] == [str(len(fields[1])), "0"]
    return found._replace(rank=len(fields[1]) if is_header_alone else max(map(len, fields)) - 1)


def _survey(path: Path, suffix: str) -> _Survey:
    """Leave a pipe unread, and any fault for the reader to report."""
    faults = OSError, ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error
    with contextlib.suppress(*faults), contextlib.ExitStack() as files:
        if path.is_file():
            file: Any = files.enter_context(path.open("rb"))
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = files.enter_context(gzip.open(file))
            if file.peek(6).startswith(npy.MAGIC_PREFIX):
                return _survey_array(file)
            is_zip = file.peek(4).startswith(b"PK\3\4")
            return _survey_archive(file) if is_zip else _survey_text(file, suffix)
    return _Survey()


def _encode(path: PathName) -> bytes:
    if b"\0" in (encoded := os.fsencode(path)):
        raise ValueError("a path cannot hold a null byte")
    return encoded


def read(
    path: PathName,
    /,
    *,
    format: str | None = None,
    dtype: DTypeLike | None = None,
    shape: Sequence[int | None] | None = None,
    index_width: int = 32,
) -> Tensor:
    """Read a .mtx, .tns, .csv, .npy or .npz file, or an edge list.

    Args:
        path: The file, which may be gzipped text.
        format: By default the file's. A .csv file is a table, unless this is sparse.
        dtype: By default the file's, and float64 if it names none.
        shape: The sizes, with None for one that the file is to give. `[None]` reads a vector.
        index_width: 32 or 64.
    """
    is_wide, name = means_wide(index_width), os.fsdecode(path)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    found = _survey(Path(name), suffix)
    format = found.format if format is None else parse_format(format)
    is_table = found.is_bare and suffix == ".csv" and format in (None, "Dense")
    rank = found.rank if shape is None else len(shape)
    if rank == 0:
        raise ValueError("a Tensor has at least one dimension")
    format = format or ("Dense" if is_table else "CSR" if rank == 2 else "COO")
    result = Type(found.dtype if dtype is None else element_for(np.dtype(dtype)), rank, format)

    sizes = {at: size for at, size in enumerate(shape or ()) if size is not None}
    declaration = result.declare_sized("A", [f"n{at}" * (at in sizes) for at in range(rank)])
    if found.is_bare and not is_table and suffix != ".tns" and shape is None and rank == 2:
        declaration = f"IndexLabel [nodes] = [?]; {result.declare('A', ['nodes'] * 2)};"
    statement = "A = read_table(0)" if is_table else "A = read(0)"
    kernel = kernel_of([f"long n{at}" for at in sizes], declaration, statement, "return A;")
    arguments = [make_long(int(size)) for size in sizes.values()]
    return Tensor(kernel.run(arguments, is_wide, paths=(_encode(path),))[0])


def write(source: Any, path: Any, /) -> None:
    """Write any operand to the kind of file that the name chooses. The path may come first too."""
    if isinstance(source, str | bytes | os.PathLike):
        source, path = path, source
    value = adopt(source, True)
    layout = decode(value.code)
    kernel = kernel_of([layout.type.declare("A")], "", "write(A, 0)", "")
    kernel.run([value], layout.is_wide, paths=(_encode(path),))
