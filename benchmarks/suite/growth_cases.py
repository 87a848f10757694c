"""What the growth cases are made of: a program, an input and an answer worked out in Python."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from suite.program import Program, weight

Entry = tuple[int, int, float]
Shape = Callable[[int], Iterator[Entry]]
HUGE = 10**9
DENSE_X = "Tensor<double> x([n], Dense); Tensor<double> y([n], Dense); x[i] = 1 + i % 7;"


def star(n: int) -> Iterator[Entry]:
    """Link node 0 both ways with every node, itself included."""
    yield from ((0, j, 1) for j in range(n))
    yield from ((i, 0, 1) for i in range(1, n))


def path(n: int) -> Iterator[Entry]:
    """Link each node to the next, with weights 1 to 4."""
    return ((i, i + 1, 1 + i % 4) for i in range(n - 1))


def spread_path(n: int) -> Iterator[Entry]:
    """Spread a path's nodes over a billion rows."""
    step = HUGE // n
    return ((i * step, j * step, value) for i, j, value in path(n))


def checksum(entries: Iterable[Entry]) -> float:
    """Return what `MATRIX_SUM` gives for these entries, or `VECTOR_SUM` if all are in column 0."""
    return sum(value * weight(i, j) for i, j, value in entries)


def on_path(value: Callable[[int, int, float], float]) -> Callable[[int], float]:
    """Return the checksum, by size, of a path whose values are replaced."""
    return lambda n: checksum((i, j, value(i, j, a)) for i, j, a in path(n))


@dataclass(frozen=True)
class Case:
    """A program, its input at size n, its checksum there, and the larger n to run it at."""

    program: Program
    shape: Shape | None
    expected: Callable[[int], float]
    size: int = 1_000_000
    constant_memory: bool = False
