"""Computed subscripts, operations along an index and loops over slices, held to their costs."""

from collections.abc import Callable, Iterable

from suite.growth_cases import DENSE_X, Case, Entry, Shape, checksum, path, star
from suite.halley_programs import READ
from suite.program import MATRIX_SUM, VECTOR_SUM, sized

Answer = Callable[[int], Iterable[Entry]]

_OPERANDS = f"""
  {DENSE_X}
  Tensor<double> s([n], Sparse); s[i] = i % 3;
  Tensor<long> p([n], Dense); p[i] = size - 1 - i;
  Tensor<long> q([n], Dense); q[i] = (i + 3) % size;
  Tensor<long> near([2], Dense); near[a] = a;
  Tensor<double> V([n, 4], Dense);
  IndexLabel [wide] = [size + 2]; Tensor<double> W([n, wide], CSR);"""
# The product has a thousand entries in each row, P[i, j] = 1 + j + i % 2.
_FACTORS = """
  IndexLabel [n] = [size];
  Tensor<double> L([n, 2], CSR); Tensor<double> R([2, 1000], CSR);
  Tensor<double> C([n, 1000], CSR); Tensor<double> y([n], Dense);
  L[i, k] = k == i % 2; R[k, j] = 1 + j + k;"""
_SUMS = {"y": VECTOR_SUM} | {name: MATRIX_SUM.replace("C", name) for name in "CVW"}


def _case(timed: str, answer: Answer, shape: Shape = path) -> Case:
    """Check the tensor that `timed` assigns first against the entries of `answer`."""
    program = sized(READ + _OPERANDS, timed, _SUMS[timed[0]])
    return Case(program, shape, lambda n: checksum(answer(n)), 200_000)


def _by_fibres(timed: str, answer: Answer) -> Case:
    program = sized(_FACTORS, timed, _SUMS[timed[0]])
    return Case(program, None, lambda n: checksum(answer(n)), 20_000, constant_memory=True)


def _vector(value: Callable[[int, int], float]) -> Answer:
    """Return the vector whose entry `i` at size `n` is `value(i, n)`."""
    return lambda n: ((i, 0, value(i, n)) for i in range(n))


def _x(i: int) -> int:
    return 1 + i % 7


def _counting_diagonal(n: int) -> Iterable[Entry]:
    return ((i, i, 1 + i) for i in range(n))


def _last_columns(first: Callable[[int], int]) -> Answer:
    return lambda n: ((i, j, 1 + j + i % 2) for i in range(n) for j in range(first(i), 1000))


_GATHERS_AND_SCATTERS = {
    "gather, sparse vector": _case("y[i] = s[p[i]];", _vector(lambda i, n: (n - 1 - i) % 3)),
    "small gathers": _case(
        "y[i] = 0; for t in range(size) { y[t] = SUM(x[(t + near[a]) % size]); }",
        _vector(lambda i, n: _x(i) + _x((i + 1) % n)),
    ),
    "scatter, CSR": _case(
        "C[i, j] = 0; C[p[i], q[j]] += A[i, j];",
        lambda n: ((n - 1 - i, (j + 3) % n, a) for i, j, a in path(n)),
    ),
    "small scatters": _case(
        "y[i] = 0; for t in range(size) { y[(t + near[a]) % size] += x[t]; }",
        _vector(lambda i, n: _x(i) + _x((i - 1) % n)),
    ),
    "A[p[i], q[j]]": _case(
        "C[i, j] = A[p[i], q[j]];", lambda n: ((n - 1 - i, (j - 3) % n, a) for i, j, a in path(n))
    ),
    "A[i + 2, 2 * j]": _case(
        "C[i, j] = A[i + 2, 2 * j];",
        lambda n: ((i - 2, j // 2, a) for i, j, a in path(n) if i >= 2 and j % 2 == 0),
    ),
    "A[i, q[j]]": _case(
        "C[i, j] = A[i, q[j]];", lambda n: ((i, (j - 3) % n, a) for i, j, a in path(n))
    ),
    "A .* x[p[j]]": _case(
        "C[i, j] = A[i, j] .* x[p[j]];",
        lambda n: ((i, j, a * _x(n - 1 - j)) for i, j, a in path(n)),
    ),
    "A[i, j - 2]": _case(
        "W[i, j] = A[i, j - 2];", lambda n: ((i, j + 2, a) for i, j, a in path(n))
    ),
    "scatter, own mask": _case(
        "C[i, j] = 2 * A[i, j]; C[p[j], p[i]]<C> += A[i, j];",
        lambda n: ((i, j, 2 * a + 1 + (n - 1 - j) % 4) for i, j, a in path(n)),
    ),
    "small scatters, own mask": _case(
        """C[i, j] = 2 * A[i, j];
    for t in range(size - 1) { C[t + near[a], t + near[b]]<C> += x[t]; }""",
        lambda n: ((i, j, 2 * a + _x(i)) for i, j, a in path(n)),
    ),
}
_EQUALITIES = {
    "j == e, summed": _case("y[j] = SUM(j == 2 * q[i]);", _vector(lambda j, _: j % 2 == 0)),
    "j == e, stored sparse": _case(
        "C[i, j] = 2 * (i == j) - (j == i + 1);",
        lambda n: ((i, j, 2 if i == j else -1) for i in range(n) for j in (i, i + 1) if j < n),
    ),
    "j == e, in a product": _case(
        "y[i] = (j == q[i]) * x[j];", _vector(lambda i, n: _x((i + 3) % n))
    ),
    "j == e, in select": _case(
        "C[i, j] = select(x[i] * x[j], j == i + 1);",
        lambda n: ((i, j, _x(i) * _x(j)) for i, j, _ in path(n)),
    ),
}
_ALONG_AN_INDEX = {
    "CUMSUM, one long row": _case(
        "C[i, j] = CUMSUM(A[i, j], j);", lambda n: ((i, j, 1 + j) for i, j, _ in star(n)), star
    ),
    "RANK, one long row": _case(
        "C[i, j] = RANK(A[i, j] .* p[j], j);", lambda n: ((0, j, n - 1 - j) for j in range(n)), star
    ),
    "a product in TOP": _by_fibres(
        "C[i, j] = TOP(L[i, k] * R[k, j], j, 3);", _last_columns(lambda _: 997)
    ),
    "a product in select": _by_fibres(
        "C[i, j] = select(L[i, k] * R[k, j], L[i, l] * R[l, j] > 998);",
        _last_columns(lambda i: 998 - i % 2),
    ),
    "a product in MAX": _by_fibres(
        "y[i] = MAX(L[i, k] * R[k, j]);", _vector(lambda i, _: 1000 + i % 2)
    ),
}
_LOOPS = {
    "set rows, dense": _case(
        "V[i, r] = 0; for t in range(size) { V[t, r] = x[t] + r; }",
        lambda n: ((i, r, _x(i) + r) for i in range(n) for r in range(4)),
    ),
    "update rows, own mask": _case(
        "C[i, j] = 2 * A[i, j]; for t in range(size) { C[t, j]<C> += x[j]; }",
        lambda n: ((i, j, 2 * a + _x(j)) for i, j, a in path(n)),
    ),
    "append rows": _case("C[i, j] = 0; for t in range(size) { C[t, j] = A[t, j]; }", path),
    "append rows, from the last": _case(
        """C[i, j] = 0; C[0, 0] = 1;
    for t in range(1, size) { C[t, j] = C[t - 1, j - 1] @(+) 1; }""",
        _counting_diagonal,
    ),
    "append rows, by a product": _case(
        """C[i, j] = 0; C[0, 0] = 1;
    for t in range(1, size) { C[t, j] = (C[t - 1, k] @(+, first) A[k, j]) @(+) 1; }""",
        _counting_diagonal,
    ),
    "append entries": _case(
        "C[i, j] = 0; for t in range(size) { C[t, t] = 1 + t; }", _counting_diagonal
    ),
    "append entries, from last": _case(
        "C[i, j] = 0; C[0, 0] = 1; for t in range(1, size) { C[t, t] = C[t - 1, t - 1] + 1; }",
        _counting_diagonal,
    ),
    "update entries, CSR": _case(
        "C[i, j] = 2 * A[i, j]; for t in range(size - 1) { C[t, t + 1] *= x[t]; }",
        lambda n: ((i, j, 2 * a * _x(i)) for i, j, a in path(n)),
    ),
    "find in each row": _case(
        """y[i] = 0;
    for r in range(size) { for k in find(has(A[r, j]) && j < r) { y[r] += x[r] + k; } }""",
        _vector(lambda i, _: _x(i) if i else 0),
        star,
    ),
    "a sweep over the rows": _case(
        "y[i] = x[i]; for r in range(size) { y[r] += A[r, j] * y[j]; }",
        _vector(lambda i, n: _x(i) + (1 + i % 4) * _x(i + 1) * (i + 1 < n)),
    ),
    "a long loop over slices": Case(
        sized(
            "Tensor<double> C([4, 8], Dense);",
            "C[i, j] = 0; for t in range(4 * size) { C[t % 4, j] += j; }",
        ),
        None,
        lambda n: checksum((i, j, n * j) for i in range(4) for j in range(8)),
        constant_memory=True,
    ),
}
CASES = _GATHERS_AND_SCATTERS | _EQUALITIES | _ALONG_AN_INDEX | _LOOPS
