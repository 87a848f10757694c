"""Installs the peers, and compiles the little C++ that they need."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from suite import BENCHMARKS, BenchmarkError

_PACKAGES = ("mkl", "graphblas", "scipy", "libblas=*=*openblas", "_openmp_mutex=*=*llvm")
_NEEDED = ("bin/python", "lib/libgraphblas.so", "lib/libmkl_rt.so.2")
_FROM_DEBIAN = "apt install clang-22 libomp-22-dev libeigen3-dev pkg-config"


def _call(command: Sequence[str | Path], advice: str) -> str:
    try:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise BenchmarkError(f"{command[0]} is missing or failed; {advice}") from None


def install_peers(prefix: Path) -> None:
    """Put MKL, GraphBLAS and SciPy into `prefix`, unless they are there."""
    if all((prefix / file).exists() for file in _NEEDED):
        return
    if not shutil.which("micromamba"):
        raise BenchmarkError(
            "the peers are installed with micromamba, which is not on the PATH. Install it, or"
            f" give --prefix a conda environment that has: {' '.join(_PACKAGES)}"
        )
    print(f"installing the peers into {prefix}", file=sys.stderr)
    verb = "install" if (prefix / "conda-meta").exists() else "create"
    channel = ["--override-channels", "--channel", "conda-forge"]
    command: list[str | Path] = ["micromamba", verb, "--yes", "--prefix", prefix]
    _call([*command, *channel, *_PACKAGES], "MKL needs Linux on x86-64")


def compile_libraries(prefix: Path, folder: Path) -> None:
    """Compile each C++ file of the peers to a library in `folder`, unless that is up to date."""
    for source in sorted((BENCHMARKS / "peers").glob("*.cpp")):
        library = folder / f"{source.stem}.so"
        if library.exists() and library.stat().st_mtime > source.stat().st_mtime:
            continue
        print(f"compiling {source.name}", file=sys.stderr)
        advice = f"on Debian: {_FROM_DEBIAN}"
        flags = ["-std=c++20", "-O3", "-march=native", "-DNDEBUG", "-fopenmp", "-shared", "-fPIC"]
        # Every side must share the prefix's OpenMP runtime, or their idle threads would compete.
        openmp = ["-Wl,--as-needed", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        compiler = os.environ.get("CXX", "clang++-22")
        _call([compiler, *flags, *openmp, source, "-o", library], advice)


def versions(prefix: Path) -> str:
    """Name the installed release of each peer."""
    records = (file.stem.rsplit("-", 2) for file in (prefix / "conda-meta").glob("*.json"))
    installed = {name: version for name, version, _ in records}
    names = ("MKL", "GraphBLAS", "SciPy", "NumPy")
    eigen = _call(["pkg-config", "--modversion", "eigen3"], f"on Debian: {_FROM_DEBIAN}").strip()
    return ", ".join([*(f"{n} {installed.get(n.lower(), '?')}" for n in names), f"Eigen {eigen}"])
