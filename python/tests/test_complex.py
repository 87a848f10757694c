"""Complex tensors, against NumPy and SciPy."""

from pathlib import Path

import halley as hl
import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

KEYWORDS = {"D": "complex", "F": "cfloat", "d": "double"}
either_precision = pytest.mark.parametrize("dtype", "DF")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def draw(*shape, dtype="D", density=1.0, seed=0):
    dice = np.random.default_rng([seed, *shape])
    values = dice.standard_normal(shape) + 1j * dice.standard_normal(shape)
    return (values * (dice.random(shape) < density)).astype(dtype)


def assert_close(found, expected, dtype="D"):
    found = found.toarray() if sp.issparse(found) else found
    assert_allclose(found, expected, atol=200 * np.finfo(dtype).eps * abs(expected).max(), rtol=0)


@either_precision
@pytest.mark.parametrize(
    "name", ["sqrt", "exp", "log", "sin", "cos", "tanh", "abs", "angle", "real", "imag", "conj"]
)
def test_functions(name, dtype):
    z = draw(203, dtype=dtype) * 3
    found, expected = hl.eval(f"y[i] = {name}(z[i])", z=z), getattr(np, name)(z)
    assert found.dtype == expected.dtype
    assert_allclose(found, expected, rtol=20 * np.finfo(dtype).eps)


@either_precision
def test_quotients_and_powers(dtype):
    z, w = draw(77, dtype=dtype), draw(77, dtype=dtype, seed=1)
    w[:40] = np.arange(-20, 20)
    assert_allclose(hl.eval("y[i] = w[i] / z[i]", z=z, w=w), w / z, rtol=9 * np.finfo(dtype).eps)
    assert_allclose(
        hl.eval("y[i] = pow(z[i], w[i])", z=z, w=w), z**w, rtol=99 * np.finfo(dtype).eps
    )
    assert not hl.eval("y[i] = z[i] .* conj(z[i])", z=z).imag.any()


@either_precision
@pytest.mark.parametrize("columns", [1, 5, 32, 75])
def test_products(dtype, columns):
    a, x = draw(90, 700, dtype=dtype, density=0.2), draw(700, columns, dtype=dtype)
    for left in (a, sp.csr_array(a), sp.csc_array(a), sp.coo_array(a)):
        assert_close(hl.einsum("ij,jk->ik", left, x), a @ x, dtype)
        assert_close(hl.einsum("ij,j->i", left, x[:, 0].copy()), a @ x[:, 0], dtype)
    assert_close(hl.einsum("ij,jk->ik", sp.csr_array(a.real), x), a.real @ x, dtype)


@either_precision
def test_networks(dtype):
    a, x = draw(60, 60, dtype=dtype, density=0.05), draw(60, 7, dtype=dtype)
    s = sp.csr_array(a)
    assert_close(
        hl.einsum("ij,jk,kl,lm,mn->in", s, s, s, s, s), np.linalg.matrix_power(a, 5), dtype
    )
    assert_close(hl.einsum("ia,ij,jk,kl,lb->ab", x, s, s, s, x), x.T @ a @ a @ a @ x, dtype)


def test_long_sums_are_accurate_in_both_parts():
    z = np.full(20_000_000, 0.1 - 0.3j, "F")
    assert_allclose(hl.einsum("i->", z), 2e6 - 6e6j, rtol=1e-6)
    assert_allclose(hl.einsum("ij->j", z.reshape(-1, 2)), 1e6 - 3e6j, rtol=1e-6)


def test_a_large_result_is_whole():
    z = draw(2_000_003)
    assert_array_equal(hl.eval("y[i] = conj(z[i])", z=z), z.conj())


def test_operands_are_borrowed_and_patterns_shared():
    a = sp.csr_array(draw(9, 9, density=0.4))
    sizes = hl.eval("B[i, j] = abs(A[i, j])", A=a, copy=False, share=True)
    assert sizes.dtype == np.float64
    assert np.shares_memory(sizes.indices, a.indices)


def test_scalars():
    single = np.ones(2, "f")
    assert hl.eval("y[i] = s * x[i]", s=2j, x=single).dtype == np.complex64
    assert hl.eval("y[i] = s * x[i]", s=np.complex128(2j), x=single).dtype == np.complex128
    program = hl.loads("def f(complex z = complex(1, 2), var x = 1) { return z * x; }")
    assert (program.f(), program.f(3, 2), program.f(1j)) == (1 + 2j, 6, 1j)
    with pytest.raises(hl.Error, match="'double' cannot hold 1j"):
        program.f(x=1j)
    with pytest.raises(hl.Error, match="cannot hold a complex number"):
        hl.tensor(draw(2), dtype=float)


def factors(call, ranks, a):
    keyword = KEYWORDS[a.dtype.char]
    names = [f"R{n}" for n in range(len(ranks))]
    results = "".join(
        f"Tensor<{keyword if rank > 1 else 'double'}> {name}([{','.join('?' * rank)}], Dense);"
        for name, rank in zip(names, ranks, strict=True)
    )
    listed = ", ".join(names)
    body = f"{results} {listed} = {call}(A); return {listed};"
    return hl.loads(f"def f(Tensor<{keyword}> A([?, ?], Dense)) {{ {body} }}").f(a)


@either_precision
@pytest.mark.parametrize("shape", [(1, 1), (40, 40), (150, 30), (30, 150)])
def test_factorisations(shape, dtype):
    a = draw(*shape, dtype=dtype)
    q, r = factors("qr", [2, 2], a)
    assert_close(q @ r, a, dtype)
    u, s, vt = factors("svd", [2, 1, 2], a)
    assert_close(u * s @ vt, a, dtype)
    assert_close(s, np.linalg.svd(a, compute_uv=False), dtype)
    gram = a @ a.conj().T + np.eye(len(a), dtype=dtype)
    w, v = factors("eigh", [1, 2], np.tril(gram))
    assert_close(v * w @ v.conj().T, gram, dtype)
    lower = factors("cholesky", [2], gram)
    assert_close(lower @ lower.conj().T, gram, dtype)


def test_solving():
    solve, b = hl.compile("x = solve(A, b)"), draw(50)
    a = draw(50, 50, density=0.1) + 9 * np.eye(50)
    for dense in (a, a.real, np.tril(a), a.astype("F")):
        for given in (dense, sp.csr_array(dense)):
            assert_close(solve(A=given, b=b), np.linalg.solve(dense.astype("D"), b))
    assert_close(solve(A=a[:, :20], b=b.real), np.linalg.lstsq(a[:, :20], b.real)[0])
    with pytest.raises(hl.Error, match="singular"):
        solve(A=sp.csr_array([[1, 1j], [1j, -1]]), b=b[:2])


def read(name, form="Dense", dtype="D"):
    call = "read_table" if name.endswith("csv") else "read"
    body = f'Tensor<{KEYWORDS[dtype]}> A([?, ?], {form}); A = {call}("{name}"); return A;'
    found = hl.loads(f"def f() {{ {body} }}").f()
    return found if form == "Dense" else found.toarray()


@either_precision
@pytest.mark.parametrize("name", ["a.mtx", "a.tns", "a.csv", "a.npy", "a.npz"])
def test_written_files_read_back(name, dtype):
    a = draw(4, 6, dtype=dtype, density=0.7)
    a[0, :2] = complex(np.nan, -np.inf), 1e-30j
    for form in ["Dense"] + ["CSR"] * (name not in ("a.csv", "a.npy")):
        hl.loads(f'def f(Tensor<{KEYWORDS[dtype]}> A([?, ?], {form})) {{ write(A, "{name}"); }}').f(
            a
        )
        assert_array_equal(read(name, form, dtype), a)
    loaders = {
        "a.mtx": lambda: scipy.io.mmread(name, spmatrix=False).toarray(),
        "a.tns": lambda: np.loadtxt(name, complex, usecols=2),
        "a.csv": lambda: np.loadtxt(name, complex, delimiter=","),
        "a.npy": lambda: np.load(name),
        "a.npz": lambda: sp.load_npz(name).toarray(),
    }
    assert_array_equal(loaders[name](), a[a != 0] if name == "a.tns" else a)
    with pytest.raises(hl.Error, match="Tensor<complex>"):
        read(name, dtype="d")


@pytest.mark.parametrize("form", ["Dense", "CSC"])
def test_other_programs_files(form):
    a = draw(5, 5, density=0.6)
    symmetries = {"hermitian": a + a.conj().T, "symmetric": a + a.T, "skew-symmetric": a - a.T}
    for symmetry, given in symmetries.items():
        for stored in (given, sp.coo_array(given)):
            scipy.io.mmwrite("a.mtx", stored, symmetry=symmetry)
            assert_array_equal(read("a.mtx", form), given)
    np.save("a.npy", a.astype(">c8", "F"))
    assert_array_equal(read("a.npy", form), a.astype("F"))
    np.savetxt("a.csv", a, delimiter=",")
    assert_array_equal(read("a.csv"), a)
    Path("a.csv").write_text('"","V1","V2"\n"1",1+2i,-3e-1-4i\n"2",5,6i\n')
    assert_array_equal(read("a.csv"), [[1 + 2j, -0.3 - 4j], [5, 6j]])


def test_a_missing_part_is_an_error():
    Path("a.mtx").write_text("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 2\n")
    with pytest.raises(
        hl.Error, match=r"a\.mtx:3: expected 2 coordinates and a value in two parts"
    ):
        read("a.mtx")
