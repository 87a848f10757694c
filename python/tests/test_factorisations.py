"""`solve` and the factorisations, against NumPy and SciPy."""

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

SHAPES = [
    (1, 1),
    (5, 5),
    (70, 70),
    (90, 4),
    (3, 40),
    (0, 3),
    (3, 0),
    (6, 4, 4),
    (2, 3, 5, 2),
    (0, 2, 2),
]


def factors(name, a, ranks):
    keyword = {"f": "float", "d": "double"}[a.dtype.char]

    def declared(tensor, rank):
        return f"Tensor<{keyword}> {tensor}([{', '.join('?' * (a.ndim - 2 + rank))}], Dense)"

    results = "XYZ"[: len(ranks)]
    return hl.loads(f"""def f({declared("A", 2)}) {{
      {"; ".join(map(declared, results, ranks))};
      {", ".join(results)} = {name}(A); return {", ".join(results)}; }}""").f(a)


def random(shape, dtype="d"):
    return np.random.default_rng(len(shape)).standard_normal(shape).astype(dtype)


def solve(a, b):
    return hl.eval("X = solve(A, B)", A=a, B=b)


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert_allclose(found, expected, atol=2000 * np.finfo(found.dtype).eps)


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("shape", SHAPES)
def test_factors_multiply_back(shape, dtype):
    a = random(shape, dtype)
    q, r = factors("qr", a, [2, 2])
    assert_close(q @ r, a)
    assert_close(abs(r), abs(np.linalg.qr(a, "r")))
    u, s, vt = factors("svd", a, [2, 1, 2])
    assert_close(u * s[..., None, :] @ vt, a)
    assert_close(s, np.linalg.svd(a, compute_uv=False))


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("shape", [(1, 1), (70, 70), (0, 0), (6, 4, 4)])
def test_only_the_lower_triangle_is_read(shape, dtype):
    a = random(shape, dtype) / 8
    a = a @ a.swapaxes(-1, -2) + np.eye(shape[-1], dtype=dtype)
    given = np.where(np.tri(shape[-1], dtype=bool), a, np.nan)
    assert_close(hl.eval("L = cholesky(A)", A=given), np.linalg.cholesky(a))
    w, v = factors("eigh", given, [1, 2])
    assert_close(w, np.linalg.eigvalsh(a))
    assert_close(a @ v, v * w[..., None, :])


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("sides", [(), (1,), (600,), (0,)])
@pytest.mark.parametrize("shape", [(1, 1), (40, 40), (90, 4), (3, 0), (500, 4, 4), (2, 3, 5, 2)])
def test_dense_solve(shape, sides, order):
    a = np.asarray(random(shape) + 9 * np.eye(*shape[-2:]), order=order)
    b = np.asarray(random(shape[:-1] + sides), order=order)
    expected = np.linalg.pinv(a) @ (b if sides else b[..., None])
    assert_close(solve(a, b), expected if sides else expected[..., 0])


def test_the_widest_type_is_used():
    a, b = np.eye(2), np.ones(2)
    kinds = [("i", "l"), ("l", "f"), ("f", "f"), ("f", "d")]
    assert [solve(a.astype(x), b.astype(y)).dtype.char for x, y in kinds] == list("dffd")


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dcsr", "{CU, D}"])
@pytest.mark.parametrize("part", [sp.tril, sp.triu, lambda a: a, lambda a: a[::-1]])
def test_sparse_solve(form, part):
    a = sp.random_array((60, 60), density=0.1, rng=0) + 9 * sp.eye_array(60)
    a = part(sp.csr_array(a))
    for b in (random((60,)), random((60, 35))):
        assert_close(
            solve(hl.tensor(a, format=form), b).to_numpy(), np.linalg.solve(a.toarray(), b)
        )


@pytest.mark.parametrize("convert", [np.asarray, sp.csr_array])
def test_the_scale_of_rows_and_columns_does_not_make_it_singular(convert):
    a, x = random((6, 6)), np.arange(1.0, 7)
    scales = 2.0 ** np.array([0, 200, -200, 60, 0, -90])
    assert_allclose(solve(convert(scales[:, None] * a), scales * (a @ x)), x)
    a = sp.diags_array([1.0, 4.0, 1.0], offsets=[-1, 0, 1], shape=(6, 6)).toarray()
    a[0, 0] = 1e30
    assert_allclose(solve(convert(a), a @ x), x)


@pytest.mark.parametrize("convert", [np.asarray, sp.csr_array])
def test_singular_matrices_are_refused(convert):
    dice = np.random.default_rng(0)
    with pytest.raises(hl.Error, match="singular"):
        solve(convert(np.arange(1.0, 10).reshape(3, 3)), np.ones(3))
    for size in [*range(2, 40)] * 5:
        a = dice.integers(1, 9, (size, size)) * (dice.random((size, size)) < 3 / size)
        (a if size % 2 else a.T)[dice.integers(size)] = 0
        with pytest.raises(hl.Error, match="singular"):
            solve(convert(a), np.ones(size))


@pytest.mark.parametrize("convert", [np.array, sp.csr_array])
def test_an_edited_operand_is_factorised_again(convert):
    a = convert([[2.0, 1.0], [1.0, 2.0]])
    assert_allclose(solve(a, np.full(2, 3.0)), 1)
    a[0, 0] = a[1, 1] = 5
    assert_allclose(solve(a, np.full(2, 3.0)), 0.5)


def test_on_the_gpu_the_host_solves(stand_in):
    a = hl.tensor(np.array([[2.0, 1.0], [1.0, 2.0]]), device="cuda")
    assert_allclose(solve(hl.eval("B[i, j] = 2 * A[i, j]", A=a), np.full(2, 3.0)).to_numpy(), 0.5)
