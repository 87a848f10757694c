"""halley.torch, if PyTorch is installed."""

import os
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import halley as hl
import numpy as np
import pytest

torch = pytest.importorskip("torch")
ht = pytest.importorskip("halley.torch")
pytestmark = pytest.mark.filterwarnings("ignore:Sparse")
ROOT = Path(__file__).parents[2]


def draw(*shape):
    torch.manual_seed(sum(shape))
    return (torch.rand(shape, dtype=torch.double) + 0.5).requires_grad_()


def values_of(result):
    return result.values if isinstance(result, ht.Sparse) else result


@pytest.mark.parametrize("format", ["csr", "csc", "coo", "{CU, D}"])
@pytest.mark.parametrize(
    "statement",
    [
        "Y[i, k] = A[i, j] * X[j, k] + s",
        "B[i, j] = s * exp(A[i, j]) / SUM(exp(A[i, l] .* X[l, 0]))",
        "B[i, l] = s * A[i, j] * (A[l, j] .* X[j, 1])",
        "y[i] = MAX(A[i, j] .* X[j, k]) @(min) s",
        "t = SUM(pow(A[i, j] - X[j, 0], 2)) / s",
        "y[j] = CUMSUM(A[0, j] + s * X[3 - j, 1], j)",
    ],
)
def test_statements(statement, format, matrix):
    pattern = hl.tensor(matrix, format=format)

    def call(values, dense, number):
        return values_of(ht.eval(statement, A=ht.Sparse(pattern, values), X=dense, s=number))

    assert torch.autograd.gradcheck(call, (draw(pattern.nnz), draw(4, 2), draw()))


def test_einsum(matrix):
    def chain(a, b):
        return ht.einsum("ij,jk,lk,l->i", matrix, a.T, b, b[:, 0])

    assert torch.autograd.gradcheck(chain, (draw(2, 4), draw(5, 2)))
    assert torch.autograd.gradcheck(lambda a: ht.einsum("ii,ij->", a, a), (draw(3, 3),))


def test_program(matrix):
    program = ht.loads("""
    def f(Tensor<double> A([m, n], CSR), Tensor<double> x([n], Dense), long steps = 3) {
      Tensor<long> best([m], Dense);
      for t in range(steps) { if (t > 0) { A[i, j] = tanh(A[i, j] .* x[j]); } }
      best[i] = ARGMAX(A[i, j]);
      return A, SUM(A[i, j]), best; }""")
    pattern, function = hl.tensor(matrix), pickle.loads(pickle.dumps(program.f))

    def call(values, x):
        result, total, best = function(ht.Sparse(pattern, values), x=x)
        assert result.pattern is pattern and best.dtype == torch.long
        return result.values, total

    assert torch.autograd.gradcheck(call, (draw(5), draw(4)))


@pytest.mark.parametrize("layout", ["to_sparse_coo", "to_sparse_csr", "to_sparse_csc"])
def test_torch_sparse_operands(layout, matrix, vector):
    # The leaf is dense, as PyTorch cannot store a CSC tensor in `grad`.
    dense = torch.tensor(matrix.toarray(), requires_grad=True)
    sparse = getattr(dense, layout)()
    result = ht.eval("B[i, j] = A[i, j] .* x[j]", A=sparse, x=vector)
    assert (result.to_dense() == dense * torch.tensor(vector)).all()
    result.to_dense().sum().backward()
    assert (dense.grad == (dense != 0) * torch.tensor(vector)).all()


def test_nothing_is_copied(monkeypatch):
    given, seen, run = draw(1000), [], hl._code.Kernel.run

    def spy(kernel, arguments, *rest):
        results = run(kernel, arguments, *rest)
        seen.extend(each.arrays(False)[0].ctypes.data for each in [*arguments, *results])
        return results

    monkeypatch.setattr(hl._code.Kernel, "run", spy)
    result = ht.eval("y[i] = 2 * x[i]", x=given)
    assert seen == [given.data_ptr(), result.data_ptr()]


def test_results_are_their_own(matrix):
    given = torch.ones(5)
    copy = ht.eval("B[i, j] = A[i, j]", A=ht.Sparse(hl.tensor(matrix), given))
    copy.values.zero_()
    product = ht.einsum("ij,kj->ik", copy, matrix)
    product.values.fill_(7)
    assert given.all() and (product.pattern.data == 1).all()


@pytest.mark.filterwarnings("ignore::UserWarning:torch")
def test_modes(matrix):
    x = draw(4)

    def call(x):
        return ht.einsum("ij,j->i", matrix, x.sin()).square().sum()

    with torch.no_grad():
        assert not call(x).requires_grad
    eager, compiled = (
        torch.autograd.grad(each(x), x)[0]
        for each in (call, torch.compile(call, backend="aot_eager"))
    )
    assert torch.allclose(eager, compiled)
    with pytest.raises(RuntimeError, match="twice"):
        torch.autograd.grad(call(x), x, create_graph=True)[0].sum().backward()


def test_an_operand_may_not_change_before_the_backward_pass():
    x = draw(3) + 1
    result = ht.eval("s = x[i] * x[i]", x=x)
    x += 1
    with pytest.raises(RuntimeError, match="inplace"):
        result.backward()


def test_random_follows_torch():
    x, drop = draw(99), ht.compile("y[i] = x[i] .* (random() < 0.5)")
    torch.manual_seed(1)
    first, second = drop(x=x), drop(x=x)
    torch.manual_seed(1)
    assert (drop(x=x) == first).all() and (first != second).any()
    assert (torch.autograd.grad(first.sum(), x)[0] == (first != 0)).all()


def test_it_works_on_the_threads_of_torch():
    script = """
import os, torch, halley.torch as ht
torch.set_num_threads(3)
x = torch.rand(5_000_000).sin()
before = len(os.listdir("/proc/self/task"))
assert torch.allclose(ht.eval("y[i] = exp(x[i])", x=x), x.exp())
assert len(os.listdir("/proc/self/task")) == before
"""
    subprocess.run(
        [sys.executable, "-c", script], check=True, env=os.environ | {"OMP_NUM_THREADS": "3"}
    )


def test_halley_itself_needs_no_torch():
    script = "import sys, halley; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert type(hl.einsum("i->i", torch.ones(2))) is np.ndarray


def test_example(capsys):
    runpy.run_path(str(ROOT / "examples" / "train_attention.py"), run_name="__main__")
    assert "right about 9" in capsys.readouterr().out
