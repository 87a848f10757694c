"""Runs the peers, in one process for each environment that they need."""

import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from suite import BenchmarkError
from suite.results import FIRST_TIME, HALLEY, TUNED, Results
from suite.rows import COMPLEX, INDEXING, REPEATED, Row
from suite.setting import Setting, processor
from suite.timing import Reading

_ALGEBRA = ("kernels", REPEATED, "neighbours", "programs", "dense", COMPLEX)
# Huge pages, and freed memory kept for reuse: what Halley's own allocator does.
_TUNED_MALLOC = {
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0"
    f":glibc.malloc.trim_threshold={1 << 34}"
}
# A side this many times behind the best is not run again with tuned malloc.
_HOPELESS = 5
# The C libraries get pinned threads, and operands allocated as a C program's would be.
_NATIVE = {"OMP_PROC_BIND": "true", "NUMPY_MADVISE_HUGEPAGE": "0", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class _Process:
    libraries: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    sections: Sequence[str] = _ALGEBRA


def _processes() -> Iterator[_Process]:
    yield _Process(["mkl", "graphblas", "eigen"], _NATIVE)
    if "Intel" not in processor():
        yield _Process(["mkl-as-intel"], _NATIVE)
    yield _Process(["scipy"])
    yield _Process([INDEXING], sections=[INDEXING])


def _race(
    setting: Setting, rows: Sequence[Row], skip: Sequence[str], *, tuned: bool
) -> Iterator[tuple[Row, str, Reading]]:
    for process in _processes():
        own = [row for row in rows if row.section in process.sections]
        if not own:
            continue
        request = {"libraries": process.libraries, "rows": own, "skip": skip, "check": not tuned}
        command = (setting.python, "-m", "peers.race", setting.inputs, setting.work)
        with subprocess.Popen(
            [*command, json.dumps(request)],
            env={**setting.environment, **process.environment, **(_TUNED_MALLOC if tuned else {})},
            stdout=subprocess.PIPE,
            text=True,
        ) as child:
            for line in child.stdout or ():
                row, side, reading = json.loads(line)
                yield Row(*row), side + TUNED * tuned, Reading(*reading)
        if child.returncode:
            raise BenchmarkError(f"{', '.join(process.libraries)}: exit status {child.returncode}")


def stock(setting: Setting, rows: Sequence[Row]) -> Iterator[tuple[Row, str, Reading]]:
    """Time and check every peer as it comes."""
    return _race(setting, rows, [], tuned=False)


def tuned(setting: Setting, so_far: Results) -> Iterator[tuple[Row, str, Reading]]:
    """Time kernels again with tuned malloc, on the sides that could still win."""
    kernels, skip = so_far.section("kernels") | so_far.section(REPEATED), []
    kernels |= so_far.section(COMPLEX)
    for row, sides in kernels.items():
        peers = {side: ms for side, (ms, *_) in sides.items() if side not in (HALLEY, FIRST_TIME)}
        skip += [f"{row} {s}" for s, ms in peers.items() if ms > _HOPELESS * min(peers.values())]
    return _race(setting, list(kernels), skip, tuned=True)
