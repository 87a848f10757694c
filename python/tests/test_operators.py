"""Each operator and method of a Tensor, against NumPy on the same values.

SciPy's meaning is NumPy's on the dense array, but for the few cases in test_as_scipy.
HALLEY_TRIALS and HALLEY_SEED choose other random cases.
"""

import operator
import os
import warnings

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
import scipy.special

TRIALS, SEED = int(os.environ.get("HALLEY_TRIALS", "3")), int(os.environ.get("HALLEY_SEED", "0"))
DTYPES = [bool, np.int32, np.int64, np.float32, np.float64, np.complex64, np.complex128]
FORMATS = {
    1: ["dense", "coo", "{LU}"],
    2: ["dense", "csr", "csr", "csc", "coo", "dcsr", "dcsc", "{CU, D}", "{D, D}, {1, 0}"],
    3: ["dense", "coo", "csf", "{D, CU, CU}, {2, 0, 1}", "{CN, S, D}", "{D, D, CU}"],
}


class Dice:
    def __init__(self, seed):
        self.numbers = np.random.default_rng(seed)

    def pick(self, choices):
        return choices[self.numbers.integers(len(choices))]

    def shape(self, least_rank=1):
        rank = max(self.pick([1, 2, 2, 2, 3]), least_rank)
        return tuple(self.pick([0, 1, 2, 3, 3, 4, 4, 5, 5, 19]) for _ in range(rank))

    def array(self, shape, dtype=None):
        dtype = np.dtype(dtype or self.pick(DTYPES))
        values = self.numbers.integers(-4, 5, (2, *shape)) / (2 if dtype.kind in "fc" else 1)
        values = np.where(self.numbers.random(shape) < self.pick([0, 0.3, 0.6, 1]), values, 0)
        return np.asarray(values[0] + 1j * values[1] if dtype.kind == "c" else values[0], dtype)

    def hold(self, array):
        format, width = self.pick(FORMATS[array.ndim]), self.pick([32, 32, 64])
        held = hl.tensor(array, format=format, index_width=width)
        return held.astype(bool) if array.dtype == bool else held

    def tensor(self, shape=None):
        array = self.array(self.shape() if shape is None else shape)
        return self.hold(array), array

    def other(self, shape):
        """Return any kind of operand that goes with this shape, and NumPy's twin of it."""
        kind = self.pick(["number", "array", "scipy", "tensor", "tensor"])
        if kind == "number":
            return [self.pick([0, 2, -1, 0.5, -1.5, True, np.float32(2), np.int64(3), 1j])] * 2
        own = [self.pick([size, size, size, 1]) for size in shape][self.pick([0, 0, -1]) :]
        array = self.array(own, self.pick([*DTYPES, np.int8]) if kind == "array" else None)
        if kind == "scipy" and array.ndim == 2:
            return sp.csr_array(array), array
        return (array if kind == "array" else self.hold(array)), array


def trials(name):
    return [Dice([SEED, trial, *name.encode()]) for trial in range(TRIALS)]


def check(call, *pairs, ignored=None):
    """`call` must do with the first of each pair what it does with the second."""
    ours, theirs = zip(*pairs, strict=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            expected = np.asarray(call(*theirs))
        except (TypeError, ValueError, IndexError) as error:
            with pytest.raises(
                next(
                    kind for kind in (IndexError, TypeError, ValueError) if isinstance(error, kind)
                )
            ):
                call(*ours)
            return
        result = call(*ours)
    found = np.asarray(result.to_numpy() if isinstance(result, hl.Tensor) else result)
    assert found.shape == expected.shape, ours
    is_narrow = expected.dtype.itemsize < 4 and expected.dtype != bool
    assert found.dtype == expected.dtype or (is_narrow and isinstance(result, hl.Tensor)), ours
    kept = np.isfinite(expected) if expected.dtype.kind == "c" else np.ones(found.shape, bool)
    if ignored:
        kept = kept & ~ignored(*theirs)
    tolerance = 2e-3 if is_narrow else 1e-5
    np.testing.assert_allclose(found[kept], expected[kept], tolerance, tolerance, err_msg=str(ours))


BINARY = [
    *(operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod),
    *(operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge),
    *(operator.pow, operator.and_, operator.or_, operator.xor),
    *(np.maximum, np.minimum, np.hypot, np.arctan2, np.fmax),
    *(np.logical_and, np.logical_or, np.logical_xor),
]
# Where SciPy leaves a missing entry alone, and where a zero's sign decides.
IGNORED = {
    operator.truediv: lambda a, b: np.asarray(b == 0),
    operator.pow: lambda a, b: np.asarray(a == 0) | (np.real(a) < 0) & np.iscomplexobj(a + b),
    np.arctan2: lambda a, b: np.asarray(a == 0),
}


@pytest.mark.parametrize("function", BINARY, ids=lambda function: function.__name__)
def test_binary(function):
    for dice in trials(function.__name__) + trials(function.__name__ * 2):
        first = dice.tensor()
        pairs = [first, dice.other(first[1].shape)][:: dice.pick([1, -1])]
        # SciPy's own operators take a dense Tensor as an array.
        if sp.issparse(pairs[0][0]) and first[0].is_dense:
            pairs.reverse()
        if not sp.issparse(pairs[0][0]) or function is not operator.pow:
            check(function, *pairs, ignored=IGNORED.get(function))


UNARY = [
    *(operator.neg, operator.pos, operator.abs, operator.invert, np.real, np.imag, np.conj),
    *(np.sqrt, np.exp, np.expm1, np.log1p, np.log2, np.sin, np.cos, np.tan, np.tanh, np.arctan),
    *(np.floor, np.ceil, np.rint, np.trunc, np.sign, np.square, np.sinh, np.cosh, np.isnan),
    *(np.logical_not, scipy.special.erf),
]


@pytest.mark.parametrize("function", UNARY, ids=lambda function: function.__name__)
def test_unary(function):
    for dice in trials(function.__name__):
        check(
            function,
            dice.tensor(),
            ignored=lambda a: (a.real < 0) & (a.imag == 0) & (a.dtype.kind == "c"),
        )


@pytest.mark.parametrize(
    "name",
    [
        "sqrt",
        "log1p",
        "expm1",
        "sign",
        "sin",
        "tan",
        "tanh",
        "arctan",
        "floor",
        "ceil",
        "rint",
        "trunc",
        "conjugate",
    ],
)
def test_ufuncs_as_methods(name):
    A = sp.csr_array([[0, 0.5], [1.25, 0]])
    assert np.allclose(getattr(hl.tensor(A), name)().toarray(), getattr(A, name)().toarray())


@pytest.mark.parametrize("name", ["sum", "mean", "max", "min", "argmax", "argmin"])
def test_reductions(name):
    for dice in trials(name) + trials(name * 2) + trials(name * 3):
        array = dice.array(
            dice.shape(), dice.pick(DTYPES if name in ("sum", "mean") else DTYPES[:5])
        )
        axes = [None, *range(-array.ndim, array.ndim + 1)]
        options = {"axis": dice.pick(axes if "arg" in name else [*axes, (), (0, -1)])}
        if "arg" not in name:
            options["keepdims"] = dice.pick([False, True])
        check(operator.methodcaller(name, **options), (dice.hold(array), array))


def test_count_nonzero_and_nonzero():
    for dice in trials("nonzero") + trials("count"):
        tensor, array = dice.tensor()
        assert tensor.count_nonzero() == np.count_nonzero(array)
        assert np.array_equal(tensor.nonzero(), array.nonzero())


@pytest.mark.parametrize("batch", range(8))
def test_matmul(batch):
    for dice in trials(f"matmul{batch}"):
        left = dice.tensor()
        right = list(dice.shape())
        right[-2:][0] = right[max(len(right) - 2, 0)] = left[1].shape[-1]
        if len(right) == 3 and left[1].ndim == 3:
            right[0] = dice.pick([1, left[1].shape[0]])
        pairs = [left, dice.tensor(tuple(right))]
        plain = dice.pick([0, 1, None, None])
        if plain is not None:
            pairs[plain] = [pairs[plain][1]] * 2
        check(operator.matmul, *pairs)


def random_index(dice, size):
    bounds = [None, None, *range(-size - 1, size + 2)]
    coordinates = list(range(-size, size)) or [0]
    kind = dice.pick(["integer", "slice", "slice", "whole", "list", "column", "mask", "new"])
    return {
        "integer": dice.pick([*coordinates, size]),
        "slice": slice(dice.pick(bounds), dice.pick(bounds), dice.pick([None, None, 2, -1, -2])),
        "whole": dice.pick([slice(None), ...]),
        "list": [dice.pick(coordinates) for _ in range(dice.pick([0, 1, 3, 3, 3]))],
        "column": np.array([[dice.pick(coordinates)] for _ in range(2)], np.int32),
        "mask": dice.numbers.random(size) < 0.5,
        "new": None,
    }[kind]


@pytest.mark.parametrize("batch", range(25))
def test_indexing(batch):
    for dice in trials(f"index{batch}"):
        pair = dice.tensor()
        key = tuple(random_index(dice, size) for size in pair[1].shape)[: dice.pick([1, 2, 3, 3])]
        try:
            check(operator.itemgetter(key), pair)
        except AssertionError as error:
            raise AssertionError(key) from error


@pytest.mark.parametrize("batch", range(2))
def test_whole_masks(batch):
    for dice in trials(f"mask{batch}"):
        pair = dice.tensor()
        mask = dice.array(pair[1].shape, bool)
        check(operator.getitem, pair, (dice.pick([mask, dice.hold(mask)]), mask))


@pytest.mark.parametrize("batch", range(4))
def test_shapes(batch):
    for dice in trials(f"shapes{batch}"):
        pair = dice.tensor()
        shape, order = pair[1].shape, dice.pick("CF")
        check(operator.attrgetter("T"), pair)
        check(operator.methodcaller("transpose", dice.numbers.permutation(len(shape))), pair)
        wanted = dice.pick([-1, shape[::-1], (-1, 2), (shape[-1], 1, -1), (1, *shape), (3, -1)])
        check(operator.methodcaller("reshape", wanted, order=order), pair)
        check(operator.methodcaller("diagonal", dice.pick([0, 0, 1, -2, 30])), pair)
        check(operator.methodcaller("trace"), dice.tensor(dice.shape(2)[:2]))
        check(operator.methodcaller("astype", dice.pick(DTYPES)), pair)


AS_SCIPY = [
    "A * x",
    "A / x",
    "A / 0.5",
    "A ** -1",
    "A.power(3)",
    "A.multiply(B)",
    "A + B",
    "A + x",
    "A / B",
    "A > 1",
    "A < 1",
    "A != B",
    "A == B",
    "A > x",
    "A.maximum(B)",
    "A.minimum(2)",
    "A @ B.T",
    "A @ x",
    "A.dot(x)",
    "A.sum(0)",
    "A.mean(1)",
    "A.max(0)",
    "A.min()",
    "A.argmax(1)",
    "A.diagonal(k=1)",
    "A[1]",
    "A[:, 1]",
    "A[1:, ::-1]",
    "A[[2, 0]]",
    "A[:, [3, 0, 3]]",
    "A[:, [0, 3]]",
    "A[[0, 2], [1, 3]]",
    "A[-1, -1]",
    "A.tocsc()",
    "A[A > 1]",
    "(A > 1) + (B > 1)",
    "D @ A",
    "D * A[:, :3]",
    "D - A[:, :3]",
    "D != A[:, :3]",
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("text", AS_SCIPY)
def test_as_scipy(text):
    """The same values, type and kind of result: sparse, array or number."""
    A = sp.csr_array([[1.0, 0, 2, 0], [0, 0, 0, 0], [0, -3, 0, 4]])
    B = sp.csr_array([[1.0, 5, 0, 0], [0, 0, 6, 0], [0, 0, 0, -4]])
    rest = {"x": np.array([1, 2, np.inf, 4]), "D": sp.diags_array([1.0, 2, 3])}
    expected = eval(text, {"A": A, "B": B} | rest)
    found = eval(text, {"A": hl.tensor(A), "B": hl.tensor(B)} | rest)
    assert isinstance(found, hl.Tensor) == sp.issparse(expected)
    assert found.dtype == expected.dtype
    if sp.issparse(expected):
        assert not found.is_dense
        found, expected = found.toarray(), expected.toarray()
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2 * A",
            "A * x",
            "A / x",
            "-A",
            "A ** 3",
            "np.sinh(A)",
            "A.T",
            "A.astype('f')",
            "A // 2",
        ),
        *("A + 2 * A", "A.with_values(range(5))", "A.maximum(0)", "A.astype(bool)", "A[:, :]"),
    ],
)
def test_results_share_the_pattern(text, matrix, vector):
    A = hl.tensor(matrix)
    result = eval(text, {"A": A, "x": vector, "np": np})
    assert all(map(np.shares_memory, result.arrays[:2], A.arrays[:2]))


def test_cost_follows_the_entries():
    size = 2**40
    A = hl.tensor(sp.coo_array(([1.0, -2.0], ([3, size - 1], [5, 7])), shape=(size, size)))
    assert (A + A.T).nnz == 4 and (A > 0).nnz == 1 and (A != 2 * A).nnz == 2
    assert A.max() == 1 and A.sum() == -1 and A[-1, 7] == -2 and A[2:, ::5].nnz == 1
    assert np.hypot(A, A.T).nnz == 4 and (A @ A.T).nnz == 2 and A[[3, 4]].nnz == 1
    assert A[::-1, ::-1][0, -8] == -2


def test_results_keep_no_array_of_the_caller(matrix):
    values = np.arange(5.0)
    replaced = hl.tensor(matrix).with_values(values)
    product = hl.tensor(np.ones((3, 4))) * matrix
    expected = product.to_numpy()
    values[:], matrix.indices[:] = 0, 0
    assert replaced.data.tolist() == [0, 1, 2, 3, 4] and (product.to_numpy() == expected).all()
    with pytest.raises(ValueError, match="5 values"):
        replaced.with_values([1, 2])


def test_numpy_still_takes_a_dense_tensor_as_an_array(vector):
    dense = hl.tensor([vector, vector])
    for result in np.exp(dense / 1e3), dense + vector, dense @ vector, np.sum(dense, axis=0):
        assert type(result) is np.ndarray and result.flags.writeable
    assert isinstance(dense + dense, hl.Tensor) and isinstance(dense.sum(0), hl.Tensor)
    assert dense and dense in {dense} and dense != None  # noqa: E711
    with pytest.raises(ValueError, match="ambiguous"):
        bool(dense > 1)
