"""Installs the peers that some rows need, and compiles the little C++ that goes with them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from suite import BENCHMARKS, BenchmarkError
from suite.rows import INDEXING, Row

_ALWAYS = ("pip", "libblas=*=*openblas", "_openmp_mutex=*=*llvm")
_FROM_CONDA = ("SciPy", "MKL", "GraphBLAS", "PyAMG")
_FROM_PYPI = ("sparse_dot_topn",)
_FROM_DEBIAN = "apt install clang-22 libomp-22-dev libeigen3-dev pkg-config"


def _call(command: Sequence[str | Path], advice: str) -> str:
    try:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise BenchmarkError(f"{command[0]} is missing or failed; {advice}") from None


def _needed(rows: Iterable[Row]) -> list[str]:
    """Name the packages, and the C++ files of peers/, that the rows are compared with."""
    sections, names = {row.section for row in rows}, ["SciPy", "NumPy"]
    if sections - {INDEXING}:
        names += ["MKL", "GraphBLAS", "Eigen", "AsIntel"]
    if INDEXING in sections:
        names += ["PyAMG", "sparse_dot_topn", "Stencil"]
    return names


def _installed(prefix: Path) -> dict[str, str]:
    """Return the release of each package in `prefix`, by its name in lower case."""
    files = [
        *prefix.glob("lib/python*/site-packages/*.dist-info"),
        *prefix.glob("conda-meta/*.json"),
    ]
    records = (file.stem.rsplit("-", 2) for file in files)
    return {name.lower(): version for name, version, *_ in records}


def install_peers(prefix: Path, rows: Sequence[Row]) -> None:
    """Put the rows' peers into `prefix`, unless they are there."""
    installed = _installed(prefix)
    missing = [name for name in _needed(rows) if name.lower() not in installed]
    packages = [name.lower() for name in missing if name in _FROM_CONDA]
    if packages:
        if not shutil.which("micromamba"):
            raise BenchmarkError(
                "the peers are installed with micromamba, which is not on the PATH. Install it, or"
                f" give --prefix a conda environment that has: {' '.join([*packages, *_ALWAYS])}"
            )
        print(f"installing the peers into {prefix}", file=sys.stderr)
        verb = "install" if (prefix / "conda-meta").exists() else "create"
        channel = ["--override-channels", "--channel", "conda-forge"]
        command: list[str | Path] = ["micromamba", verb, "--yes", "--prefix", prefix]
        _call([*command, *channel, *packages, *_ALWAYS], "the peers need Linux on x86-64")
    if wheels := [name for name in missing if name in _FROM_PYPI]:
        _call([prefix / "bin/python", "-m", "pip", "install", *wheels], "it needs pip and PyPI")


def compile_libraries(prefix: Path, folder: Path, rows: Sequence[Row]) -> None:
    """Compile each C++ file that the rows need to a library in `folder`, unless up to date."""
    for name in _needed(rows):
        source, library = BENCHMARKS / "peers" / f"{name}.cpp", folder / f"{name}.so"
        if not source.exists():
            continue
        if library.exists() and library.stat().st_mtime > source.stat().st_mtime:
            continue
        print(f"compiling {source.name}", file=sys.stderr)
        advice = f"on Debian: {_FROM_DEBIAN}"
        flags = ["-std=c++20", "-O3", "-march=native", "-DNDEBUG", "-fopenmp", "-shared", "-fPIC"]
        # Every side must share the prefix's OpenMP runtime, or their idle threads would compete.
        openmp = ["-Wl,--as-needed", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        compiler = os.environ.get("CXX", "clang++-22")
        _call([compiler, *flags, *openmp, source, "-o", library], advice)


def versions(prefix: Path, rows: Sequence[Row]) -> str:
    """Name the installed release of each of the rows' peers."""
    names, releases = _needed(rows), _installed(prefix)
    if "Eigen" in names:
        query = ["pkg-config", "--modversion", "eigen3"]
        releases["eigen"] = _call(query, f"on Debian: {_FROM_DEBIAN}").strip()
    return ", ".join(f"{n} {releases[n.lower()]}" for n in names if n.lower() in releases)
