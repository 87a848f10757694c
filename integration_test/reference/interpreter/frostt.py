"""FROSTT files, as rows of numbers."""

from .matrix_market import Row


def decode(rows: list[Row], rank: int) -> tuple[Row | None, list[Row]]:
    """Returns the sizes, if there is a header, and each entry's 1-based coordinates and value."""
    shape, body = split_header(rows, rank)
    if body and all(len(row) == rank for row in rows):
        shape, body = None, [[*row, 1] for row in rows]
    if any(0 in row[:-1] for row in body):
        body = [[*(coordinate + 1 for coordinate in row[:-1]), row[-1]] for row in body]
    return shape, body


def split_header(rows: list[Row], rank: int) -> tuple[Row | None, list[Row]]:
    match rows:
        case [first, sizes, *body] if first == [rank, len(body)] and len(sizes) == rank:
            return sizes, body
        case [first, sizes, count, *body] if first == [rank] and count == [len(body)]:
            return sizes, body
        case [first, sizes, *body] if first == [rank]:
            return sizes, body
        case [[*sizes, int(length)], *body] if length == len(body) and all_fit(body, sizes):
            return sizes, body
    return None, rows


def all_fit(body: list[Row], sizes: Row) -> bool:
    return all(c <= size for row in body for c, size in zip(row[:-1], sizes, strict=False))
