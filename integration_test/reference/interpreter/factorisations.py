"""`solve`, `cholesky`, `qr`, `eigh` and `svd`, by the plainest methods, in double precision."""

import cmath
import math
from collections.abc import Callable
from itertools import combinations, product

from .fault import Fault
from .formats import Entries, non_zeros
from .scalars import PARTS, convert, result_dtype
from .values import Tensor

# A matrix is a list of its columns.
Column = list[complex]
Matrix = list[Column]


def dot(a: Column, b: Column) -> complex:
    return sum(x.conjugate() * y for x, y in zip(a, b, strict=True))


def norm(a: Column) -> float:
    return math.hypot(*map(abs, a))


def adjoint(a: Matrix) -> Matrix:
    return [[x.conjugate() for x in row] for row in zip(*a, strict=True)]


def mirrored(a: Matrix) -> Matrix:
    if len(a) != len(a[0]):
        raise Fault("the matrix must be square")
    return [
        [*upper[:j], lower[j].real, *lower[j + 1 :]]
        for j, (upper, lower) in enumerate(zip(adjoint(a), a, strict=True))
    ]


def qr(a: Matrix) -> list[Matrix]:
    """Gram-Schmidt, twice over. Dependent columns would leave Q open."""
    q: Matrix = []
    for given in a[: len(a[0])]:
        column = given
        for earlier in 2 * q:
            share = dot(earlier, column)
            column = [x - share * y for x, y in zip(column, earlier, strict=True)]
        if norm(column) <= 1e-9 * norm(given):
            raise Fault("the matrix is singular")
        q.append([x / norm(column) for x in column])
    return [q, [[dot(u, c) if i <= j else 0 for i, u in enumerate(q)] for j, c in enumerate(a)]]


def solve(a: Matrix, b: Matrix) -> list[Matrix]:
    if len(a) > len(a[0]) or len(a[0]) != len(b[0]):
        raise Fault("the sizes do not fit")
    q, r = qr(a)
    solution = [[dot(u, side) for u in q] for side in b]
    for x, i in product(solution, reversed(range(len(a)))):
        x[i] = (x[i] - sum(r[j][i] * x[j] for j in range(i + 1, len(a)))) / r[i][i]
    return [solution]


def cholesky(a: Matrix) -> list[Matrix]:
    lower: Matrix = []
    for j, column in enumerate(mirrored(a)):
        rest = [x - sum(c[i] * c[j].conjugate() for c in lower) for i, x in enumerate(column)]
        if rest[j].real <= 0:
            raise Fault("the matrix is not positive definite")
        lower.append([x / math.sqrt(rest[j].real) if i >= j else 0 for i, x in enumerate(rest)])
    return [lower]


def svd(a: Matrix) -> list[Matrix]:
    """Jacobi's method rotates pairs of columns until all are orthogonal."""
    if len(a) > len(a[0]):
        v, s, ut = svd(adjoint(a))
        return [adjoint(ut), s, adjoint(v)]
    u, v = list(a), [[complex(i == j) for i in range(len(a))] for j in range(len(a))]
    for _, (p, q) in product(range(12), combinations(range(len(a)), 2)):
        across, gap = 2 * dot(u[p], u[q]), dot(u[p], u[p]) - dot(u[q], u[q])
        # Turning by more than 45 degrees swaps the columns, and may never settle.
        angle = math.atan2(math.copysign(abs(across), gap.real), abs(gap.real)) / 2
        cos, sin = math.cos(angle), cmath.rect(math.sin(angle), cmath.phase(across))
        for each in (u, v):
            pairs = list(zip(each[p], each[q], strict=True))
            each[p] = [cos * x + sin.conjugate() * y for x, y in pairs]
            each[q] = [cos * y - sin * x for x, y in pairs]
    order = sorted(range(len(a)), key=lambda j: -norm(u[j]))
    values = [norm(u[j]) for j in order]
    if values[-1] <= 1e-9 * values[0]:
        raise Fault("a singular value of 0 leaves U open")
    left = [[x / value for x in u[j]] for j, value in zip(order, values, strict=True)]
    return [left, [[*values]], adjoint([v[j] for j in order])]


def eigh(a: Matrix) -> list[Matrix]:
    """A shift makes the eigenvalues positive, and so singular values."""
    whole = mirrored(a)
    shift = 1 + max(sum(map(abs, column)) for column in whole)
    u, [values], _ = svd(
        [[x + shift * (i == j) for i, x in enumerate(c)] for j, c in enumerate(whole)]
    )
    return [[[value - shift for value in reversed(values)]], u[::-1]]


# Each one's function, and the ranks of its results for one matrix.
FACTORISATIONS: dict[str, tuple[Callable[..., list[Matrix]], list[int]]] = {
    "solve": (solve, []),
    "cholesky": (cholesky, [2]),
    "qr": (qr, [2, 2]),
    "eigh": (eigh, [1, 2]),
    "svd": (svd, [2, 1, 2]),
}


def matrix_at(tensor: Tensor, item: tuple[int, ...]) -> Matrix:
    rows, *columns = tensor.shape[len(item) :]
    return [
        [complex(tensor.entries.get((*item, i, *j), 0)) for i in range(rows)]
        for j in product(*map(range, columns))
    ]


def factorise(name: str, tensors: list[Tensor]) -> list[tuple[list[int], Entries]]:
    """Each result's shape and entries."""
    function, ranks = FACTORISATIONS[name]
    batch = tensors[0].shape[:-2]
    if any(0 in tensor.shape or tensor.shape[: len(batch)] != batch for tensor in tensors):
        raise Fault("the interpreter takes only equal batches, and no empty matrix")
    ranks = ranks or [len(tensors[1].shape) - len(batch)]
    dtype = result_dtype("/", *(tensor.dtype for tensor in tensors))
    shapes: dict[int, list[int]] = {}
    entries: list[Entries] = [{} for _ in ranks]
    for item in product(*map(range, batch)):
        for which, result in enumerate(function(*(matrix_at(t, item) for t in tensors))):
            own = PARTS.get(dtype, dtype) if name != "solve" and ranks[which] == 1 else dtype
            shapes[which] = batch + [len(result[0]), len(result)][: ranks[which]]
            for j, i in product(range(len(result)), range(len(result[0]))):
                value = convert(result[j][i] if own in PARTS else result[j][i].real, own)
                entries[which][item + (i, j)[: ranks[which]]] = value
    return [(shapes[which], non_zeros(found)) for which, found in enumerate(entries)]
