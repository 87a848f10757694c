"""Writes the inputs that a folder lacks: text for whoever reads a file, binary for the rest."""

import argparse
import math
import sys
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.spatial import Delaunay

from peers.operands import square_fits, write_binary


def _grid(side: int) -> sp.csr_array:
    """Return the pattern of a 27-point stencil."""
    line = sp.diags_array([1.0, 1.0, 1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sp.csr_array(sp.kron(sp.kron(line, line), line))


def _power_law(bits: int, degree: int, rng: np.random.Generator) -> sp.csr_array:
    """Return an R-MAT graph with Graph500's parameters, its nodes shuffled."""
    nodes, edges = 1 << bits, degree << bits
    row, column = np.zeros(edges, np.int64), np.zeros(edges, np.int64)
    for _ in range(bits):
        quadrant = rng.choice(4, edges, p=[0.57, 0.19, 0.19, 0.05])
        row, column = 2 * row + quadrant // 2, 2 * column + quadrant % 2
    shuffle = rng.permutation(nodes)
    return sp.csr_array((np.ones(edges), (shuffle[row], shuffle[column])), shape=(nodes, nodes))


def _mesh(nodes: int, dimensions: int, rng: np.random.Generator) -> sp.csr_array:
    """Return the neighbours in a triangulation of random points, numbered as a solver would."""
    cells = Delaunay(rng.random((nodes, dimensions))).simplices
    cell = np.repeat(np.arange(len(cells)), dimensions + 1)
    corners = sp.csr_array((np.ones(cells.size), (cell, cells.ravel())))
    neighbours = sp.csr_array(corners.T @ corners)
    order = reverse_cuthill_mckee(neighbours, symmetric_mode=True)
    return neighbours[order][:, order]


def _term_document(documents: int, rng: np.random.Generator) -> sp.csr_array:
    """Return a row of words for each document, drawn by Zipf's law, and padded to a square."""
    terms = 10 * documents
    row = np.repeat(np.arange(documents), rng.lognormal(5.3, 0.7, documents).astype(int) + 1)
    shares = 1 / np.arange(1, terms + 1)
    column = rng.choice(rng.permutation(terms), row.size, p=shares / shares.sum())
    return sp.csr_array((np.ones(row.size), (row, column)), shape=(terms, terms))


def _scattered(rows: int, columns: int, mean: int, rng: np.random.Generator) -> sp.csr_array:
    row = np.repeat(np.arange(rows), rng.integers(1, 2 * mean, rows))
    values = rng.uniform(0.5, 1.5, row.size)
    return sp.csr_array((values, (row, rng.integers(0, columns, row.size))), shape=(rows, columns))


def _write_matrices(folder: Path, scale: float) -> None:
    rng, shift = np.random.default_rng(1), round(math.log2(scale))
    matrices = {
        "grid": _grid(max(4, round(64 * scale ** (1 / 3)))),
        "graph": _power_law(max(6, 19 + shift), 12, rng),
        "small_graph": _power_law(max(6, 15 + shift), 8, rng),
        "elements": sp.csr_array(
            sp.kron(_mesh(max(16, round(40_000 * scale)), 3, rng), np.ones((3, 3)))
        ),
        "planar": _mesh(max(16, round(600_000 * scale)), 2, rng),
        "terms": _term_document(max(16, round(20_000 * scale)), rng),
    }
    for name, a in matrices.items():
        a.eliminate_zeros()
        a.sum_duplicates()
        a.data = rng.uniform(0.5, 1.5, a.nnz)
        scipy.io.mmwrite(folder / f"{name}.mtx", a, precision=9, symmetry="general")
        write_binary(folder / f"{name}.bin", a)


def _write_tensor(folder: Path, scale: float) -> None:
    """Write a CSF tensor, in binary as two matrices: i to j, then (i, j) to k."""
    rng, side = np.random.default_rng(2), max(64, round(scale * (1 << 14)))
    slices = _scattered(side, side, 32, rng)
    fibers = _scattered(slices.nnz, side, 10, rng)
    above, below = slices.tocoo(), fibers.tocoo()
    coordinates = [above.row[below.row] + 1, above.col[below.row] + 1, below.col + 1]
    lines = np.column_stack([*coordinates, below.data])
    header = f"3 {fibers.nnz}\n{side} {side} {side}"
    np.savetxt(folder / "tensor.tns", lines, fmt="%d %d %d %.12g", header=header, comments="")
    write_binary(folder / "tensor_slices.bin", slices)
    write_binary(folder / "tensor_fibers.bin", fibers)


def _write_small(file: Path) -> None:
    """Write a matrix with the shape and entry count of the well-known west0479."""
    rng, side, entries = np.random.default_rng(3), 479, 1910
    places = np.divmod(rng.choice(side * side, entries, replace=False), side)
    a = sp.coo_array((rng.uniform(0.5, 1.5, entries), places), shape=(side, side))
    scipy.io.mmwrite(file, a, precision=9)


def _adopt(source: Path, stem: Path) -> None:
    """Copy a matrix as square, real and general: the one form that every side reads."""
    try:
        a = sp.csr_array(scipy.io.mmread(source, spmatrix=False))
    except (OSError, ValueError) as error:
        sys.exit(f"{source}: {error}")
    a.eliminate_zeros()
    if np.iscomplexobj(a.data) or not a.nnz or not np.isfinite(a.data).all():
        sys.exit(f"{source}: the matrix must be real and finite, and have a non-zero")
    a = a.astype(np.float64)
    a.resize(max(a.shape), max(a.shape))
    a.sum_duplicates()
    scipy.io.mmwrite(stem.with_suffix(".mtx"), a, symmetry="general")
    write_binary(stem.with_suffix(".bin"), a)
    if not square_fits(a):
        print("its square is too large")


def main() -> None:
    """Write the standard inputs, or adopt the user's matrix."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--matrix", type=Path)
    parser.add_argument("--name")
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "small.mtx").exists():
        _write_small(folder / "small.mtx")
    if options.matrix:
        _adopt(options.matrix, folder / options.name)
        return
    # Each maker writes this file last, so an interrupted one starts again.
    for last, write in (("terms.bin", _write_matrices), ("tensor_fibers.bin", _write_tensor)):
        if not (folder / last).exists():
            print(f"making inputs in {folder}", file=sys.stderr)
            write(folder, options.scale)


if __name__ == "__main__":
    main()
