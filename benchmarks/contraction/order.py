"""Finds the pairwise order of a product that takes the fewest multiplications on real patterns."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

Sizes = Mapping[str, int]
# An operand's position, or the two trees whose results are multiplied.
Tree = int | tuple["Tree", "Tree"]


@dataclass(frozen=True)
class Pattern:
    """Where a tensor has entries: at `coordinates`, and everywhere along its other indices."""

    indices: frozenset[str]
    coordinates: dict[str, NDArray[np.int64]]
    count: int = 1


class Order(NamedTuple):
    tree: Tree
    multiplications: int
    result_entries: int


def pattern_of(indices: str, array: Any) -> Pattern:
    """Return the pattern of a NumPy or SciPy array."""
    if not sp.issparse(array):
        return Pattern(frozenset(indices), {})
    columns = (column.astype(np.int64) for column in array.tocoo().coords)
    return Pattern(frozenset(indices), dict(zip(indices, columns, strict=True)), array.nnz)


def volume(indices: Iterable[str], sizes: Sizes) -> int:
    return math.prod(sizes[index] for index in indices)


def _numbered(
    patterns: Sequence[Pattern], indices: Iterable[str], sizes: Sizes
) -> tuple[list[NDArray[np.int64]], int]:
    """Give entries the same number if they agree on `indices`; also return the numbers' bound."""
    counts = [pattern.count for pattern in patterns]
    numbers, bound = np.zeros(sum(counts), np.int64), 1
    for index in sorted(indices):
        numbers = numbers * sizes[index] + np.concatenate([p.coordinates[index] for p in patterns])
        bound *= sizes[index]
        if bound > max(8 * len(numbers), sizes[index]):
            distinct, numbers = np.unique(numbers, return_inverse=True)
            bound = len(distinct) + 1
    return np.split(numbers, np.cumsum(counts)[:-1]), bound


def _multiplications(a: Pattern, b: Pattern, sizes: Sizes) -> int:
    (left, right), bound = _numbered([a, b], a.coordinates.keys() & b.coordinates.keys(), sizes)
    pairs = int(np.bincount(left, minlength=bound) @ np.bincount(right, minlength=bound))
    return pairs * volume((a.indices | b.indices).difference(a.coordinates, b.coordinates), sizes)


def _product(a: Pattern, b: Pattern, needed: frozenset[str], sizes: Sizes) -> Pattern:
    from_a = needed.intersection(a.coordinates)
    from_b = needed.intersection(b.coordinates) - from_a
    shared, bound = _numbered([a, b], a.coordinates.keys() & b.coordinates.keys(), sizes)
    matrices, an_entry = [], []
    for side, kept, columns in zip((a, b), (from_a, from_b), shared, strict=True):
        (rows,), height = _numbered([side], kept, sizes)
        matrices.append(sp.csr_array((np.ones(side.count, bool), (rows, columns)), (height, bound)))
        an_entry.append(np.zeros(height, np.int64))
        an_entry[-1][rows] = np.arange(side.count)
    found = (matrices[0] @ matrices[1].T).tocoo()
    coordinates = {index: a.coordinates[index][an_entry[0][found.row]] for index in from_a}
    coordinates |= {index: b.coordinates[index][an_entry[1][found.col]] for index in from_b}
    return Pattern((a.indices | b.indices) & needed, coordinates, found.nnz)


def cheapest_order(
    operands: Sequence[Pattern], output: str, sizes: Sizes, limit: float = math.inf
) -> Order | None:
    """Settle sets of operands, cheapest first. Return None if every order costs over `limit`.

    Only tensors that share an index are multiplied, so the network must be connected.
    """
    settled: dict[frozenset[int], tuple[int, Tree, Pattern]] = {}
    # Each item is a cost, a serial number that breaks ties, a set, its tree and its factors.
    queue: list[tuple[int, int, frozenset[int], Tree, list[Pattern]]] = [
        (0, n, frozenset([n]), n, [operand]) for n, operand in enumerate(operands)
    ]
    serial = len(queue)
    while queue:
        cost, _, members, tree, factors = heapq.heappop(queue)
        if members in settled:
            continue
        outside = (operand.indices for n, operand in enumerate(operands) if n not in members)
        needed = frozenset(output).union(*outside)
        made = _product(factors[0], factors[1], needed, sizes) if factors[1:] else factors[0]
        if len(members) == len(operands):
            entries = made.count * volume(made.indices.difference(made.coordinates), sizes)
            return Order(tree, cost, entries)
        for others, (other_cost, other_tree, other) in settled.items():
            if members & others or members | others in settled or not made.indices & other.indices:
                continue
            total = cost + other_cost + _multiplications(other, made, sizes)
            if total <= limit:
                serial += 1
                item = (total, serial, members | others, (other_tree, tree), [other, made])
                heapq.heappush(queue, item)
        settled[members] = cost, tree, made
    return None
