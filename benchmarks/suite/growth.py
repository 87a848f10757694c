"""Runs programs at n and 10 n, and fails unless time and memory grow as the entries do."""

import argparse
import math
import re
import resource
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from suite import ROOT, BenchmarkError, growth_algebra, growth_indexing
from suite.growth_cases import HUGE, Case, Shape, spread_path
from suite.process import measure
from suite.program import find_compiler, read_times

CASES = growth_algebra.CASES | growth_indexing.CASES
# Ten times the entries may cost more than ten times as much, by falling out of a cache or through
# a logarithm. A quadratic plan costs a hundred times as much.
TIME_LIMIT, MEMORY_LIMIT, CONSTANT_MEMORY_LIMIT = 40, 20, 1.5
# Smaller readings are noise, and count as these.
LEAST_MS, LEAST_MIB = 0.1, 8
# A plan that forms a dense n x n tensor should fail, not take the machine with it.
MOST_BYTES, MOST_SECONDS = 8 << 30, 15
TINY = 100


@dataclass(frozen=True)
class Cost:
    """The best time of the timed statements, and the peak memory of the whole run."""

    ms: float
    mib: float


@cache
def _input_file(folder: Path, shape: Shape, n: int) -> Path:
    file = folder / f"{shape.__name__}{n}.mtx"
    size = HUGE if shape is spread_path else n
    with file.open("w") as out:
        out.write("%%MatrixMarket matrix coordinate real general\n")
        out.write(f"{size} {size} {sum(1 for _ in shape(n))}\n")
        out.writelines(f"{i + 1} {j + 1} {value}\n" for i, j, value in shape(n))
    return file


def _run(halley: Path, folder: Path, case: Case, n: int) -> Cost:
    inputs = [_input_file(folder, case.shape, n)] if case.shape else []
    command: list[str | Path] = [halley, "-", *inputs, "--set", f"size={n}"]
    try:
        done = measure(command, case.program.source(seconds=0.05), timeout=MOST_SECONDS)
    except BenchmarkError as error:
        raise BenchmarkError(f"at n = {n}, {error}") from None
    times, checksum = read_times(done.output)
    expected = case.expected(n)
    if not math.isclose(checksum, expected, rel_tol=1e-9):
        raise BenchmarkError(f"at n = {n}, the checksum is {checksum}, not {expected}")
    return Cost(min(times), done.peak_mib)


def _check(halley: Path, folder: Path, case: Case, n: int) -> tuple[str, bool]:
    """Return the case's line of the table, and whether it is within the limits."""
    # The tiny run shows what the compiler itself takes.
    tiny, small, large = (_run(halley, folder, case, size) for size in (TINY, n, 10 * n))
    time = max(large.ms, LEAST_MS) / max(small.ms, LEAST_MS)
    memory = max(large.mib - tiny.mib, LEAST_MIB) / max(small.mib - tiny.mib, LEAST_MIB)
    memory_limit = CONSTANT_MEMORY_LIMIT if case.constant_memory else MEMORY_LIMIT
    line = f"{n:8}{small.ms:9.2f}{large.ms:9.2f}{time:7.1f}x"
    line += f"{small.mib:8.0f}{large.mib:9.0f}{memory:7.1f}x"
    return line, time <= TIME_LIMIT and memory <= memory_limit


def main() -> int:
    """Print one line for each case, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("regex", nargs="?", default="", help="run only the cases that match")
    parser.add_argument("--halley", default=str(ROOT / "build/bin/halley"), help="the compiler")
    parser.add_argument("--scale", type=float, default=1, help="multiply every n by this")
    options = parser.parse_args()
    cases = {name: case for name, case in CASES.items() if re.search(options.regex, name)}
    if not cases:
        parser.error(f"no case matches '{options.regex}'")
    try:
        halley = find_compiler(options.halley)
    except BenchmarkError as error:
        parser.error(str(error))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))

    print(
        f"{'':27}{'n':>8}{'ms':>9}{'at 10 n':>9}{'growth':>8}{'MiB':>8}{'at 10 n':>9}{'growth':>8}"
    )
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, case in cases.items():
            n = max(TINY, round(case.size * options.scale / 10))
            try:
                line, passed = _check(halley, Path(folder), case, n)
            except BenchmarkError as error:
                line, passed = str(error), False
            failed += not passed
            print(f"{name:27}{line}{'' if passed else '  FAILED'}", flush=True)
    if failed:
        print(f"{failed} of {len(cases)} cases failed", file=sys.stderr)
    return int(failed > 0)
