"""Reads and writes tensors."""

import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from . import frostt, matrix_market
from .fault import Fault
from .formats import Entries, Key
from .matrix_market import Row
from .scalars import Number, convert, is_integer
from .values import Label, Tensor


def number(text: str) -> Number:
    if text.endswith(("j", "j)")):
        return complex(text)
    return int(text) if text.lstrip("+-").isdigit() else float(text.replace("d", "e"))


def read(path: Path, target: Tensor) -> tuple[list[int], Entries]:
    """Returns the shape and the entries that the file has for a tensor like `target`."""
    try:
        sizes, rows = decode(path, len(target.labels))
        shape = list(map(int, sizes)) if sizes else headerless_shape(rows, target)
        return shape, summed(rows, shape, target.dtype)
    except (Fault, OSError, EOFError, zlib.error, ValueError, IndexError) as error:
        raise Fault(f"{path}: {error}") from None


def lines_of(path: Path) -> list[list[str]]:
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        data = gzip.decompress(data)
    lines = re.sub("[,;]", " ", data.decode("utf-8-sig", "replace").lower()).splitlines()
    return [words for line in lines if (words := line.split())]


def rows_of(lines: list[list[str]]) -> list[Row]:
    """Without the comments, or a first line of names."""
    kept = [words for words in lines if words[0][0] not in "%#"]
    if kept and all(word[0].isalpha() and not re.match(r"(nan|inf)\b", word) for word in kept[0]):
        del kept[0]
    return [list(map(number, words)) for words in kept]


def read_table(path: Path, target: Tensor) -> tuple[list[int], Entries]:
    rows = rows_of(lines_of(path))
    if len(set(map(len, rows))) != 1:
        raise Fault(f"{path}: the rows differ in length")
    shape = [len(rows), len(rows[0])]
    listed = [[i + 1, j + 1, x] for i, row in enumerate(rows) for j, x in enumerate(row)]
    if len(target.labels) == 1:
        [size], listed = as_vector(list(shape), listed)
        shape = [int(size)]
    return shape, summed(listed, shape, target.dtype)


def decode(path: Path, rank: int) -> tuple[Row | None, list[Row]]:
    lines = lines_of(path)
    rows = rows_of(lines)
    if lines and lines[0][0].endswith("%matrixmarket"):
        sizes, rows = matrix_market.decode(lines[0][1:5], rows)
        return as_vector(sizes, rows) if rank == 1 and 1 in sizes else (sizes, rows)
    if ".mtx" in path.suffixes:
        raise Fault("no banner")
    if lines and lines[0][:3] == ["#", "halley", "sizes:"]:
        return list(map(number, lines[0][3:])), rows
    return frostt.decode(rows, rank)


def as_vector(sizes: Row, rows: list[Row]) -> tuple[Row, list[Row]]:
    single = 1 if sizes[1] == 1 else 0
    if any(row[single] != 1 for row in rows):
        raise Fault("coordinate out of range")
    return [sizes[1 - single]], [row[:single] + row[single + 1 :] for row in rows]


def headerless_shape(rows: list[Row], target: Tensor) -> list[int]:
    def largest(label: Label) -> int:
        columns = [column for column, each in enumerate(target.labels) if each is label]
        return int(max((row[column] for row in rows for column in columns), default=0))

    return [largest(label) if label.size is None else label.size for label in target.labels]


def summed(rows: list[Row], shape: list[int], dtype: str) -> Entries:
    entries: Entries = {}
    for *coordinates, value in rows:
        if len(coordinates) != len(shape):
            raise Fault("wrong number of columns")
        if any(c % 1 or not 1 <= c <= size for c, size in zip(coordinates, shape, strict=True)):
            raise Fault("coordinate out of range")
        key = tuple(int(coordinate) - 1 for coordinate in coordinates)
        entries[key] = held(entries.get(key, 0) + held(value, dtype), dtype)
    return entries


def held(value: Number, dtype: str) -> Number:
    if is_integer(dtype) and convert(value, dtype) != value:
        raise Fault(f"{dtype} cannot hold {value}")
    return value


def write(path: Path, shape: list[int], entries: Entries) -> None:
    header: list[Sequence[object]] = [[len(shape), len(entries)], shape]
    values: dict[Key, Row] = {key: [value] for key, value in entries.items()}
    if ".mtx" in path.suffixes:
        if len(shape) == 1:
            shape, values = [*shape, 1], {(*key, 0): value for key, value in values.items()}
        field = "real" if any(isinstance(v, float) for v in entries.values()) else "integer"
        if any(isinstance(v, complex) for v in entries.values()):
            field, values = "complex", {key: [v.real, v.imag] for key, [v] in values.items()}
        header = [[f"%%MatrixMarket matrix coordinate {field} general"], [*shape, len(entries)]]
    rows = [[*(coordinate + 1 for coordinate in key), *value] for key, value in values.items()]
    data = "".join(" ".join(map(str, row)) + "\n" for row in [*header, *rows]).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
