"""Tensors among other libraries: solvers, pickles, DLPack, files and notebooks."""

import contextlib
import copy
import gzip
import io
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse import linalg

CUBE = np.arange(24.0).reshape(2, 3, 4) % 5
PROGRAM = """
def scale(Tensor<double> A([m, n], CSR), double by = 2) { A[m, n] = by * A[m, n]; return A; }
def draw() { print("drawing é"); return random(); }
def own(long seed) { return seed; }"""


def same(a, b):
    facts = [(t.shape, t.format, t.dtype, [x.dtype for x in t.arrays]) for t in (a, b)]
    return facts[0] == facts[1] and all(map(np.array_equal, a.arrays, b.arrays))


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("name", ["cg", "gmres", "bicg", "bicgstab", "qmr", "lsqr", "lsmr"])
def test_solvers(name, dtype):
    skew = 0.5j if dtype is complex else 0
    A = sp.diags_array([skew - 1, 4.0, -1 - skew], offsets=[-1, 0, 1], shape=(30, 30))
    x = getattr(linalg, name)(hl.tensor(A), np.ones(30, dtype))[0]
    assert np.allclose(A @ x, 1, atol=1e-3)


def test_eigenvalues_and_singular_values():
    A = hl.tensor(sp.diags_array(np.arange(1.0, 31)))
    assert np.allclose(linalg.eigsh(A, 2)[0], [29, 30])
    assert np.allclose(sorted(linalg.svds(A[:, :20], 2)[1]), [19, 20])


@pytest.mark.parametrize("format", ["dense", "coo", "csf", "{D, LU, D}, {2, 0, 1}", "{CN, S, D}"])
@pytest.mark.parametrize("width", [32, 64])
def test_pickle(format, width):
    held = hl.tensor(CUBE, format=format, index_width=width, dtype=np.complex64)
    for each in held, held.T, held.real > 1, held[:0]:
        assert same(pickle.loads(pickle.dumps(each)), each)
    assert copy.copy(held) is held and copy.deepcopy([held])[0] is held


def test_a_pickle_is_checked(matrix):
    make, (format, shape, *rest) = hl.tensor(matrix).__reduce__()
    assert (make.__module__, make.__name__) == ("halley._tensor", "_unpickle")
    with pytest.raises(hl.Error, match="crd1"):
        make(format, (shape[0], 2), *rest)


def test_the_first_release_pickled_statements():
    stored = b"challey._statement\nStatement\n)\x81}Vtext\nVy[i] = 2 * x[i]\nsb."
    assert pickle.loads(stored)(x=[1.0]) == 2


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_process_pools(method, matrix):
    module, held = hl.loads(PROGRAM), hl.tensor(matrix)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert same(pool.submit(module.scale, held).result(), 2 * held)
        assert same(pool.submit(hl.compile("B[i, j] = -A[i, j]"), A=held).result(), -held)
    assert copy.deepcopy(module).own(3) == 3


class Lender:
    """Offers an array by DLPack alone."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_dlpack():
    held = hl.tensor(Lender(CUBE))
    assert hl.einsum("ijk->", Lender(CUBE), copy=False) == CUBE.sum()
    lent = np.from_dlpack(held.T)
    assert (lent == CUBE.T).all() and np.shares_memory(lent, held.data) and not lent.flags.writeable
    assert np.from_dlpack(held > 1).dtype == bool


@pytest.mark.filterwarnings("ignore:Sparse")
def test_torch(matrix, vector):
    torch = pytest.importorskip("torch")
    dense, expected = torch.tensor(matrix.toarray()), matrix @ vector
    doubled = torch.sparse_coo_tensor([[2, 0, 2], [1, 1, 1]], [1.0, 2, 3], (3, 4))
    for each in dense, dense.to_sparse(), dense.to_sparse_csr(), dense.to_sparse_csc():
        assert (hl.einsum("ij,j", each, torch.tensor(vector)) == expected).all()
    assert hl.tensor(dense.to_sparse_csc()).format == "CSC" and hl.tensor(doubled)[2, 1] == 4
    assert (hl.tensor(torch.tensor(CUBE).to_sparse()).to_numpy() == CUBE).all()
    assert (torch.from_dlpack(hl.tensor(CUBE)).numpy() == CUBE).all()


def test_pydata_sparse(matrix, vector):
    sparse = pytest.importorskip("sparse")
    for kind in sparse.COO, sparse.GCXS, sparse.DOK:
        assert (hl.tensor(kind.from_numpy(CUBE)).to_numpy() == CUBE).all()
        assert (hl.einsum("ij,j", kind.from_scipy_sparse(matrix), vector) == matrix @ vector).all()
    with pytest.raises(ValueError, match="fill value"):
        hl.tensor(sparse.COO.from_numpy(CUBE, fill_value=1.0))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mtx", {"format": "csr", "dtype": complex}),
        ("a.mtx.gz", {"format": "csr", "dtype": np.int64}),
        ("a.mtx", {}),
        ('é "a".csv', {"dtype": complex}),
        ("a.npy", {"dtype": np.float32}),
        ("a.npz", {"dtype": np.int32}),
        ("a.npz", {"format": "csc", "dtype": np.complex64}),
        ("a.tns", {"format": "csr"}),
    ],
)
def test_a_written_matrix_reads_back(name, options, tmp_path):
    held = hl.tensor(CUBE[0], **options)
    hl.write(held, tmp_path / name)
    assert same(hl.read(tmp_path / name), held)


@pytest.mark.parametrize("name", ["a.tns", "a.tns.gz", "a.npz"])
@pytest.mark.parametrize("array", [CUBE, CUBE[0, 0], 0 * CUBE, 1j * CUBE[None]])
def test_the_file_gives_the_rank(name, array, tmp_path):
    hl.write(tmp_path / name, held := hl.tensor(array, format="coo"))
    assert same(hl.read(tmp_path / name), held)


def test_read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_bytes(text)
        return hl.read(tmp_path / name, **options)

    assert read("edges.txt", gzip.compress(b"# links\n0 1\n1 4\n")).shape == (5, 5)
    assert read("edges.txt", b"0 1\n", shape=(2, 9), format="coo", index_width=64).shape == (2, 9)
    assert read("edges.csv", b"\xef\xbb\xbffrom,to\r\n1,2\r\n", format="csr").nnz == 1
    assert read("column.csv", b"1\n2\n", shape=[None]).shape == (2,)
    assert read("old.tns", b"3 1\n4 5 6\n1 1 1 2.5\n").shape == (4, 5, 6)
    assert read("old.tns", b"2 0\n4 5\n").shape == (4, 5)
    for text in b"%%MatrixMarket matrix", b"PK\3\4", b"\x1f\x8b":
        with pytest.raises(hl.Error, match="damaged_file"):
            read("damaged_file", text)
    with pytest.raises(hl.Error, match="No such file"):
        hl.read(tmp_path / "none.mtx")


def test_notebook(matrix, capfd):
    assert "1  .  2  ." in hl.tensor(matrix)._repr_html_()
    assert "a character covers" in hl.tensor(sp.eye_array(500))._repr_html_()
    assert "&lt;halley.Tensor 2 x 3 x 4" in hl.tensor(CUBE)._repr_html_()
    assert capfd.readouterr().out == ""


def test_print_goes_to_sys_stdout(capfd):
    draw = hl.loads(PROGRAM).draw
    with contextlib.redirect_stdout(io.StringIO()) as caught:
        draw()
    with contextlib.redirect_stdout(None):
        draw()
    assert caught.getvalue() == "drawing é\n" and capfd.readouterr().out == ""
    caught.close()
    with contextlib.redirect_stdout(caught), pytest.raises(ValueError, match="closed file"):
        draw()


def test_seed(vector):
    module, noise = hl.loads(PROGRAM), hl.compile("y[i] = x[i] + random()")
    assert module.draw() == module.draw(seed=0) != module.draw(seed=1) == module.draw(seed=1)
    assert (noise(x=vector) == noise(x=vector, seed=0)).all()
    assert (noise(x=vector) != noise(x=vector, seed=2**64 - 1)).all()
    assert module.own(seed=5) == 5 and hl.eval("s = 2 * seed", seed=4) == 8


def test_an_unused_keyword_draws_a_warning(vector):
    with pytest.warns(UserWarning, match="does not use 'fromat'") as caught:
        assert hl.eval("s = SUM(x[i])", x=vector, fromat=1) == 1111
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="does not use 'k'"):
        hl.eval("s = SUM(x[i])", x=vector, sizes={"k": 2})
