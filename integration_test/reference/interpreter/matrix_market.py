"""Matrix Market files, as rows of numbers."""

from typing import Any

from .fault import Fault

# Whole numbers, and then a value of any type.
Row = list[Any]

BANNER_WORDS = [
    ("matrix", "vector"),
    ("coordinate", "array"),
    ("real", "double", "integer", "complex", "pattern"),
    ("general", "symmetric", "skew-symmetric", "hermitian"),
]


def decode(banner: list[str], rows: list[Row]) -> tuple[Row, list[Row]]:
    """Returns the two sizes, and a row of 1-based coordinates and a value for each entry."""
    if len(banner) != 4 or any(
        w not in known for w, known in zip(banner, BANNER_WORDS, strict=True)
    ):
        raise Fault("unsupported banner")
    kind, layout, field, symmetry = banner
    header, *body = rows
    if field == "complex":
        body = [[*coordinates, complex(real, imaginary)] for *coordinates, real, imaginary in body]
    if kind == "vector":
        header = with_column_one(header)
        body = body if layout == "array" else list(map(with_column_one, body))
    shape = header[:2]
    if min(shape) < 0 or (symmetry != "general" and shape[0] != shape[1]):
        raise Fault("impossible sizes")
    if layout == "array":
        return shape, mirrored(array_entries(shape, body, symmetry), symmetry)
    if header[2:] != [len(body)]:
        raise Fault("wrong count")
    return shape, mirrored([[*row, 1] for row in body] if field == "pattern" else body, symmetry)


def with_column_one(row: Row) -> Row:
    return [row[0], 1, *row[1:]]


def array_entries(shape: Row, body: list[Row], symmetry: str) -> list[Row]:
    height, width = map(int, shape)
    below_diagonal = {"general": -width, "skew-symmetric": 1}.get(symmetry, 0)
    places = ((i, j) for j in range(width) for i in range(max(0, j + below_diagonal), height))
    return [[i + 1, j + 1, value] for (i, j), [value] in zip(places, body, strict=True) if value]


def mirrored(entries: list[Row], symmetry: str) -> list[Row]:
    if symmetry == "general":
        return entries
    off_diagonal = {(i, j) for i, j, _ in entries if i != j}
    if any((j, i) in off_diagonal for i, j in off_diagonal):
        raise Fault("both triangles of a symmetric matrix")
    sign = -1 if symmetry == "skew-symmetric" else 1
    images = [[j, i, sign * value] for i, j, value in entries if i != j]
    return entries + [[i, j, x.conjugate() if symmetry == "hermitian" else x] for i, j, x in images]
