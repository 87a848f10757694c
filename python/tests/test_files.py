"""What Halley writes, NumPy and SciPy read, and the reverse."""

import gzip
import io
import zipfile

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

KEYWORDS = {"d": "double", "f": "float", "l": "long", "i": "int"}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def declared(form, rank, keyword):
    return f"Tensor<{keyword}> A([{', '.join('?' * rank)}], {form})"


def read(name, form="CSR", rank=2, keyword="double", call='read("{}")'):
    text = f"def f() {{ {declared(form, rank, keyword)}; A = {call.format(name)}; return A; }}"
    return hl.loads(text).f()


def write(name, array, form):
    tensor = declared(form, array.ndim, KEYWORDS[array.dtype.char])
    hl.loads(f'def f({tensor}) {{ write(A, "{name}"); }}').f(array)


def dense(array):
    return array.toarray() if sp.issparse(array) else array.to_numpy()


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "dtype", ["f8", ">f8", "f4", "f2", "i8", ">i4", "i2", "i1", "u8", "u1", "?"]
)
def test_numpys_arrays_are_read(dtype, order):
    given = (np.arange(24).reshape(2, 3, 4) % 5).astype(dtype, order)
    np.save("a.npy", given)
    np.savez_compressed("a.npz", any_name=given)
    assert_array_equal(read("a.npy", "Dense", 3), given)
    assert_array_equal(read("a.npz", "Dense", 3, "int"), given)
    sparse = read("a.npy", "COO", 3)
    assert sparse.nnz == np.count_nonzero(given)
    assert_array_equal(dense(sparse), given)


@pytest.mark.parametrize("dtype", "dfli")
@pytest.mark.parametrize("shape", [(5,), (3, 4), (1, 1), (0, 3), (3, 0), (0,), (2, 3, 2)])
def test_dense_tensors_are_written(shape, dtype):
    given = (100 * np.random.default_rng(0).standard_normal(shape)).astype(dtype)
    names = ["a.npy", "a.npz", "a.tns"] + ["a.csv", "a.csv.gz"] * (len(shape) < 3)
    for name in names:
        write(name, np.asfortranarray(given), "Dense")
        call = 'read_table("{}")' if "csv" in name else 'read("{}")'
        assert_array_equal(
            read(name, "Dense", len(shape), KEYWORDS[dtype], call), given, strict=True
        )
    assert_array_equal(np.load("a.npy"), given, strict=True)
    assert_array_equal(np.load("a.npz")["arr_0"], given, strict=True)
    if given.size and len(shape) < 3:
        assert_array_equal(np.loadtxt("a.csv", delimiter=",").reshape(shape), given)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("saved", ["csr", "csc", "coo"])
@pytest.mark.parametrize("form", ["CSR", "CSC", "COO", "DCSR"])
def test_sparse_matrices_go_both_ways_with_their_zeros(matrix, form, saved, compressed):
    sp.save_npz("a.npz", matrix.asformat(saved), compressed)
    write("b.npz", matrix, form)
    for found in (read("a.npz", form), read("b.npz", saved.upper()), sp.load_npz("b.npz")):
        assert found.nnz == matrix.nnz
        assert_array_equal(dense(found), matrix.toarray())
    assert_array_equal(
        dense(read("a.npz", form, call='read("{}", 4)')), np.triu(matrix.toarray(), 1)
    )


@pytest.mark.parametrize(("shape", "form"), [((7,), "{CU}"), ((2, 3, 4), "CSF"), ((0, 3), "CSR")])
def test_other_sparse_tensors_go_both_ways(shape, form):
    given = np.arange(float(np.prod(shape))).reshape(shape) % 3
    write("a.npz", given, form)
    assert_array_equal(sp.load_npz("a.npz").toarray(), given)
    sp.save_npz("b.npz", sp.coo_array(given))
    assert_array_equal(dense(read("b.npz", form, len(shape))), given)


def test_unsorted_and_repeated_indices_are_summed():
    sp.save_npz("a.npz", sp.csr_array(([1.0, 2.0, 4.0], [2, 0, 2], [0, 3]), shape=(1, 3)))
    assert read("a.npz").data.tolist() == [2, 5]


@pytest.mark.parametrize("save", [np.save, np.savez])
def test_a_file_of_unknown_length(tmp_path, save):
    given = np.arange(30_000.0).reshape(3, -1)
    save(stream := io.BytesIO(), given)
    (tmp_path / "a.gz").write_bytes(gzip.compress(stream.getvalue()))
    assert_array_equal(read("a.gz", "Dense"), given)


def saved_bytes(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved_bytes(np.array([[{}]])), "pickled"),
        (saved_bytes(np.ones((3, 3)))[:-1], "truncated"),
        (saved_bytes(np.ones((3, 3)))[:40], "damaged or cut short"),
        (
            saved_bytes(np.ones((1, 1))).replace(
                b"(1, 1), }" + b" " * 20, b"(99999999999, 99999999999), }"
            ),
            "truncated",
        ),
        (saved_bytes(np.ones(3)), "the file has rank 1"),
        (saved_bytes(np.array([["a"]])), "type is '<U1'"),
        (saved_bytes(np.zeros((1, 1), "i4,f4")), "named fields"),
        (saved_bytes(np.array([[2.5]])), "2.5"),
        (saved_bytes(np.array([[2**40]])), "1099511627776"),
        (b"PK\3\4" + bytes(60), "damaged or cut short"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_faulty_arrays(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(hl.Error, match=cause):
        read("a", keyword="int")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"indices": [0, 3]}, "entry 1 has the coordinate 3, but the size is 3"),
        ({"indices": [0]}, "fewer coordinates"),
        ({"indptr": [0, 2, 1]}, "'indptr' does not match"),
        ({"indptr": [0, 1, 3]}, "'indptr' does not match"),
        ({"shape": [2**31 - 1, 3]}, "'indptr' does not match"),
        ({"shape": [2, -3]}, "negative"),
        ({"format": "dia"}, "tocsr"),
        ({"format": b"coo"}, "lacks its array 'row'"),
    ],
)
def test_faulty_archives(changes, cause):
    arrays = {
        "format": b"csr",
        "shape": [2, 3],
        "data": [1, 2],
        "indices": [0, 2],
        "indptr": [0, 1, 2],
    }
    np.savez("a.npz", **(arrays | changes))
    with pytest.raises(hl.Error, match=cause):
        read("a.npz")


def test_other_archives(tmp_path):
    np.savez("two.npz", a=[1], b=[2])
    with zipfile.ZipFile("text.zip", "w") as archive:
        archive.writestr("a.mtx", "1 1 1")
    np.savez("one.npz", np.full((9, 9), 0.5))
    (tmp_path / "flipped.npz").write_bytes(
        (tmp_path / "one.npz").read_bytes().replace(b"\xe0?", b"\xe1?", 1)
    )
    for name, cause in {
        "two.npz": "2 arrays",
        "text.zip": "unpack it",
        "flipped.npz": "CRC",
    }.items():
        with pytest.raises(hl.Error, match=cause):
            read(name)
