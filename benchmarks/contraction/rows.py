"""The networks that are timed, and their operands."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from string import ascii_letters
from typing import Any

import numpy as np
import scipy.sparse as sp

Maker = Callable[[tuple[int, ...], np.random.Generator], Any]


def _dense(shape: tuple[int, ...], random: np.random.Generator) -> Any:
    return random.random(shape)


def _uniform(per_row: int, shape: tuple[int, ...], random: np.random.Generator) -> Any:
    density = per_row / math.prod(shape[1:])
    return sp.random_array(shape, density=density, format="coo" if shape[2:] else "csr", rng=random)


def _banded(shape: tuple[int, ...], random: np.random.Generator) -> Any:
    """Three entries for each coordinate of the longer side, about the diagonal."""
    along = np.repeat(np.arange(max(shape)), 3)
    across = (along * min(shape) // max(shape) + np.tile([-1, 0, 1], max(shape))) % min(shape)
    coordinates = (along, across) if shape[0] >= shape[1] else (across, along)
    return sp.csr_array((random.random(len(along)), np.array(coordinates, np.int32)), shape)


@dataclass(frozen=True)
class Network:
    """An einsum, the sizes of its indices, and the makers of its sparse operands by position."""

    terms: Sequence[str]
    output: str
    sizes: Mapping[str, int]
    sparse: Mapping[int, Maker] = field(default_factory=dict)

    @property
    def equation(self) -> str:
        return f"{','.join(self.terms)}->{self.output}"

    def operands(self) -> list[Any]:
        random = np.random.default_rng(0)
        shapes = (tuple(self.sizes[index] for index in term) for term in self.terms)
        return [self.sparse.get(n, _dense)(shape, random) for n, shape in enumerate(shapes)]


def _einsum(equation: str, sparse: Maker | None = None, **sizes: int) -> Network:
    """`sparse` makes the first operand, and `ij=4` gives both i and j that size."""
    terms, output = equation.split("->")
    each = {index: size for indices, size in sizes.items() for index in indices}
    return Network(terms.split(","), output, each, {0: sparse} if sparse else {})


def _chain(sizes: Sequence[int], sparse: Mapping[int, Maker] | None = None) -> Network:
    """Matrices with these sizes between them. A size of 1 at an end makes that operand a vector."""
    names = [ascii_letters[n] if size > 1 else "" for n, size in enumerate(sizes)]
    terms = [names[n] + names[n + 1] for n in range(len(sizes) - 1)]
    return Network(terms, names[0] + names[-1], dict(zip(names, sizes, strict=True)), sparse or {})


def _ladder(sites: int, physical: int, bonds: Sequence[int]) -> Network:
    """Layers of `sites` tensors, each with its size of bond: two states, and operators between."""
    sizes: dict[str, int] = {}

    def new_index(size: int) -> str:
        name = ascii_letters[len(sizes)]
        sizes[name] = size
        return name

    terms, above = [], [""] * sites
    for layer, bond in enumerate(bonds, 1):
        links = ["", *(new_index(bond) for _ in range(sites - 1)), ""]
        below = [new_index(physical) if layer < len(bonds) else "" for _ in range(sites)]
        terms += [links[n] + above[n] + below[n] + links[n + 1] for n in range(sites)]
        above = below
    return Network(terms, "", sizes)


_NODES, _GRAPH, _LONG_ROWS = 20_000, partial(_uniform, 8), partial(_uniform, 500)
_TWO_HOPS = dict.fromkeys(range(2), _GRAPH)
_THREE_HOPS = dict.fromkeys(range(3), _GRAPH)
_MULTIGRID = dict.fromkeys(range(3), _banded)

NETWORKS = {
    "chain 3, narrow left": _chain([16, 1000, 1000, 1000]),
    "chain 3, narrow right": _chain([1000, 1000, 1000, 16]),
    "chain 3, narrow middle": _chain([800, 800, 16, 800]),
    "chain 4, low rank": _chain([1000, 24, 1000, 24, 1000]),
    "chain 6, skewed": _chain([600, 700, 300, 100, 200, 400, 500]),
    "chain 7, square": _chain([200] * 8),
    "chain 10, to a vector": _chain([400] * 10 + [1]),
    "chain 20, skewed": _chain([300, 40, 500, 120, 8] * 4 + [300]),
    "chain 40, skewed": _chain([20 + 97 * n % 280 for n in range(41)]),
    "trace of 5": _einsum("ab,bc,cd,de,ea->", ac=400, bd=600, e=30),
    "MPS overlap, 4 sites": _ladder(4, 16, [128, 128]),
    "MPS overlap, 10 sites": _ladder(10, 4, [128, 32]),
    "MPS overlap, 18 sites": _ladder(18, 2, [96, 96]),
    "MPO expectation, 4 sites": _ladder(4, 8, [64, 5, 64]),
    "MPO expectation, 11 sites": _ladder(11, 2, [64, 5, 64]),
    "DMRG two-site update": _einsum("awb,bstd,wpsx,xqty,cyd->apqc", abcd=96, wxy=5, pqst=2),
    "Tucker compress": _einsum("ijk,ia,jb,kc->abc", ijk=160, abc=16),
    "Tucker compress, skewed": _einsum("ijk,ia,jb,kc->abc", i=40, j=1000, k=80, ac=32, b=8),
    "Tucker expand": _einsum("abc,ia,jb,kc->ijk", ijk=128, abc=24),
    "MTTKRP": _einsum("ijk,jr,kr->ir", i=100, j=400, k=60, r=32),
    "four-index transform": _einsum("pqrs,pi,qa,rj,sb->iajb", pqrs=40, ij=8, ab=32),
    "CCSD ladder": _einsum("klcd,ijcd,klab->ijab", ijkl=10, abcd=48),
    "CCSD ring": _einsum("klcd,ikac,jlbd->ijab", ijkl=10, abcd=48),
    "CCSD singles cubed": _einsum("klcd,ic,ka,ld->ia", ikl=16, acd=80),
    "CCSD singles and doubles": _einsum("klcd,ic,jd,klab->ijab", ijkl=10, abcd=48),
    "CCSD singles to the fourth": _einsum("klcd,ic,jd,ka,lb->ijab", ijkl=12, abcd=64),
    "sparse Tucker compress": _einsum("ijk,ia,jb,kc->abc", _LONG_ROWS, ijk=300, abc=16),
    "sparse Tucker core, expand": _einsum("abc,ia,jb,kc->ijk", _GRAPH, ijk=128, abc=32),
    "sparse AXW, narrowing": _chain([_NODES, _NODES, 128, 8], {0: _GRAPH}),
    "sparse AXW, widening": _chain([_NODES, _NODES, 8, 128], {0: _GRAPH}),
    "sparse AXW, few rows": _chain([256, _NODES, 128, 64], {0: _GRAPH}),
    "sparse AAXWW, narrowing": _chain([_NODES, _NODES, _NODES, 128, 64, 8], _TWO_HOPS),
    "sparse AAXWW, widening": _chain([_NODES, _NODES, _NODES, 8, 64, 128], _TWO_HOPS),
    "sparse AAXWW, few rows": _chain([64, _NODES, _NODES, 128, 64, 32], _TWO_HOPS),
    "sparse AAAx": _chain([_NODES] * 4 + [1], _THREE_HOPS),
    "sparse U'AV": _chain([64, _NODES, _NODES, 4], {1: _GRAPH}),
    "sparse RAP, multigrid": _chain([25_000, 100_000, 100_000, 25_000], _MULTIGRID),
    "sparse RAP, few rows": _chain([200, _NODES, _NODES, _NODES], _THREE_HOPS),
    "sparse RAP, few columns": _chain([_NODES] * 3 + [8], _TWO_HOPS | {2: partial(_uniform, 1)}),
}
