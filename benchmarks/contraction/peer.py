"""Contracts a network with opt_einsum, NumPy and SciPy, along paths found beforehand."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import opt_einsum
import scipy.sparse as sp

from contraction.order import Tree, cheapest_order, pattern_of, volume
from contraction.rows import Network

Call = Callable[[], Any]


def _tree(path: Sequence[Sequence[int]]) -> Tree:
    trees: list[Tree] = list(range(len(path) + 1))
    for pair in path:
        last = trees.pop(max(pair))
        trees.append((trees.pop(min(pair)), last))
    return trees[0]


def _unfolder(network: Network, make: Call, indices: str, rows: str, columns: str) -> Call:
    """Return a call that gives `make`'s tensor as a matrix."""
    axes = [indices.index(index) for index in rows + columns]
    shape = volume(rows, network.sizes), volume(columns, network.sizes)
    if len(rows) == len(columns) == 1:
        return make if axes == [0, 1] else lambda: make().T
    if sp.issparse(tensor := make()):
        # SciPy multiplies only matrices quickly, so it gets a sparse tensor already unfolded.
        matrix = tensor.transpose(axes).reshape(shape).tocsr()
        return lambda: matrix
    return lambda: make().transpose(axes).reshape(shape)


def _steps(network: Network, operands: Sequence[Any], tree: Tree) -> tuple[str, Call]:
    """Return the indices of a tree's result, and its call. Each shared index is summed."""
    if isinstance(tree, int):
        return network.terms[tree], lambda: operands[tree]
    (a, make_a), (b, make_b) = (_steps(network, operands, side) for side in tree)
    if b[-1] == a[0]:
        a, make_a, b, make_b = b, make_b, a, make_a
    shared = "".join(index for index in a if index in b)
    rows, columns = ("".join(index for index in side if index not in shared) for side in (a, b))
    left = _unfolder(network, make_a, a, rows, shared)
    right = _unfolder(network, make_b, b, shared, columns)
    shape = tuple(network.sizes[index] for index in rows + columns)
    return rows + columns, lambda: (left() @ right()).reshape(shape)


def _with_scipy(network: Network, operands: Sequence[Any], tree: Tree) -> Call:
    indices, make = _steps(network, operands, tree)
    axes = [indices.index(index) for index in network.output]

    def call() -> Any:
        result = make() if indices == network.output else make().transpose(axes)
        if sp.issparse(result):
            result.sort_indices()
        return result

    return call


def peer_calls(network: Network, operands: Sequence[Any]) -> list[Call]:
    """Return the ways to compute `network`, of which the fastest counts."""
    shapes = [operand.shape for operand in operands]
    path, _ = opt_einsum.contract_path(network.equation, *shapes, shapes=True, optimize="dp")
    if not network.sparse:
        expression = opt_einsum.contract_expression(network.equation, *shapes, optimize=path)
        return [partial(expression, *operands)]
    patterns = list(map(pattern_of, network.terms, operands))
    order = cheapest_order(patterns, network.output, network.sizes)
    assert order
    return [_with_scipy(network, operands, tree) for tree in (order.tree, _tree(path))]
