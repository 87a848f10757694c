"""What is measured, and on which input."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

COMPLEX = "complex"
INDEXING = "indexing"
REPEATED = "repeated"
SECTIONS = (
    "kernels",
    REPEATED,
    "neighbours",
    "programs",
    "dense",
    "threads",
    "memory",
    "compile",
    INDEXING,
    COMPLEX,
)

_BOTH = ("grid", "graph")
# The kernels that run on these too give the headline figure.
WIDER = ("elements", "planar", "terms")
_FIVE = (*_BOTH, *WIDER)
_SQUARABLE = ("grid", "small_graph", *WIDER)
HEADLINE = ("spmv", "spmm", "sddmm", "add_merge", "transpose", "spgemm")
_KERNELS = {
    "spmv": _FIVE,
    "pagerank_step": _BOTH,
    "spmm": _FIVE,
    "sddmm": _FIVE,
    "scale": _BOTH,
    "add_same": _BOTH,
    "add_merge": _FIVE,
    "add_shifted": _FIVE,
    "transpose": _FIVE,
    "spgemm": _SQUARABLE,
    "triangles": (*_BOTH, "small_graph"),
    "mttkrp": ("tensor",),
    "read": _BOTH,
}
_REPEATED = {
    "spmv": _FIVE,
    "add_shifted": _FIVE,
    "transpose": _FIVE,
    "spgemm": _SQUARABLE,
    "assemble": _FIVE,
}
# Each name starts with that of the kernel that it varies.
_NEIGHBOURS = (
    "spmv_min_plus",
    "spmv_float",
    "spmv_dcsr",
    "spmv_swapped",
    "spmv_coo",
    "spmv_transposed",
    "spmm_max_times",
    "spmm_float",
    "spmm_29_columns",
    "spmm_run_time_columns",
    "spmm_dcsr",
    "spmm_swapped",
    "spmm_coo",
    "sddmm_29_columns",
    "sddmm_run_time_columns",
    "sddmm_swapped",
    "sddmm_distance",
)
_PROGRAMS = {"pagerank": _BOTH, "bfs": _BOTH, "conjugate_gradient": ("grid",), "attention": _BOTH}
# The size of every dimension, and the rank of the result.
_DENSE = {"matrix_product": (1024, 2), "abcd_aebf_dfce": (32, 4), "abcd_eb_aecd": (48, 4)}
# A matrix, or a size and a rank as above.
_INDEXING: dict[str, str | tuple[int, int]] = {
    "gather": (4_000_000, 1),
    "histogram": (16_000_000, 1),
    "triplets": (2_000_000, 1),
    "permute": "graph",
    "select_rows": "graph",
    "select_columns": "graph",
    "kronecker": "small",
    "stencil": (3000, 2),
    "convolution": (2000, 2),
    "running_totals": (16_000_000, 1),
    "gauss_seidel": "grid",
    "top_k": "small_graph",
}
_ON_MATRICES: dict[str, Mapping[str, Sequence[str]]] = {
    "kernels": _KERNELS,
    REPEATED: _REPEATED,
    "neighbours": dict.fromkeys(_NEIGHBOURS, _BOTH),
    "programs": _PROGRAMS,
    "threads": {
        kernel: [name for name in inputs if name not in WIDER][-1:]
        for kernel, inputs in _KERNELS.items()
    },
    "memory": {"read": _BOTH},
    COMPLEX: {"complex_spmv": _FIVE, "complex_spmm": _FIVE},
}


class Row(NamedTuple):
    """One line of one table. The input is a file's name, or a size."""

    section: str
    kernel: str
    input: str

    def __str__(self) -> str:
        """Return what the command line's regex is matched against."""
        return " ".join(self)


def named_kernel(row: Row) -> Row:
    """Return the row that a neighbour is compared with."""
    return Row("kernels", row.kernel.split("_")[0], row.input)


def _scaled(size: int, rank: int, scale: float) -> str:
    return str(max(2, round(size * scale ** (1 / rank))))


def standard_rows(scale: float = 1) -> Iterator[Row]:
    """Yield every row of a full run."""
    for section, kernels in _ON_MATRICES.items():
        for kernel, inputs in kernels.items():
            yield from (Row(section, kernel, name) for name in inputs)
    for kernel, shape in _DENSE.items():
        yield Row("dense", kernel, _scaled(*shape, scale))
    for kernel, given in _INDEXING.items():
        yield Row(INDEXING, kernel, given if isinstance(given, str) else _scaled(*given, scale))
    yield Row("compile", "small_run", "small")
    yield Row("compile", "longest_example", "examples")


def rows_on(matrix: str) -> Iterator[Row]:
    """Yield every row that can run on the user's own matrix."""
    for section, kernels in _ON_MATRICES.items():
        yield from (Row(section, kernel, matrix) for kernel in kernels if kernel != "mttkrp")
