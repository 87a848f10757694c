"""Measures Halley on one row."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from suite import BENCHMARKS, ROOT, BenchmarkError, halley_indexing, halley_programs
from suite.process import measure
from suite.program import read_times
from suite.results import FIRST_TIME, HALLEY
from suite.rows import REPEATED, Row, named_kernel
from suite.setting import Setting
from suite.timing import Reading, median_of

_PROGRAMS = halley_programs.PROGRAMS | halley_indexing.PROGRAMS
# Each side has several processes, since one may be lucky in where its memory lies.
_PROCESSES, _REPEAT_SECONDS, _WHOLE_RUNS = 3, 0.15, 9
# A side that has taken this long gets no further process.
_ENOUGH_MS = 1000


class _Side(NamedTuple):
    kernel: str
    threads: int
    reuses: bool


def _time(setting: Setting, side: _Side, name: str) -> tuple[list[float], float]:
    # The file is kept, for --explain, --emit-asm or a profiler.
    file, program = setting.work / "programs" / f"{side.kernel}.ta", _PROGRAMS[side.kernel]
    file.parent.mkdir(exist_ok=True)
    file.write_text(program.source(_REPEAT_SECONDS))
    operand = f"--set=size={name}" if program.parameters else setting.input_file(name)
    command = (setting.halley, file, operand, f"--threads={side.threads}")
    environment = setting.environment | {"HALLEY_REUSE": str(int(side.reuses))}
    return read_times(measure(command, env=environment).output)


def _whole_run(setting: Setting, command: Sequence[str | Path]) -> tuple[Reading, str]:
    """Return the milliseconds from start to exit, and what was printed."""
    runs = [measure(command, env=setting.environment) for _ in range(_WHOLE_RUNS)]
    return median_of(1000 * run.seconds for run in runs), runs[0].output


@cache
def _small_run(setting: Setting, program: Path, script: str, matrix: Path) -> Reading:
    reading, output = _whole_run(setting, [program, BENCHMARKS / script, matrix])
    return reading._replace(checksum=float(output))


def longest_example() -> Path:
    """Return the program in examples/ that has the most lines."""
    examples = sorted((ROOT / "examples").rglob("*.ta"))
    if not examples:
        raise BenchmarkError("examples/ holds no program")
    return max(examples, key=lambda file: file.read_text().count("\n"))


def latency(setting: Setting, row: Row, matrix: Path) -> dict[str, Reading]:
    """Time a whole small run, or a compilation, beside the SciPy script."""
    scipy = _small_run(setting, setting.python, "programs/small_run.py", matrix)
    if row.kernel == "small_run":
        halley = _small_run(setting, setting.halley, "programs/small_run.ta", matrix)
    else:
        halley, _ = _whole_run(setting, [setting.halley, "--emit-asm", longest_example()])
    return {HALLEY: halley, "scipy": scipy}


def memory(setting: Setting, row: Row, small_matrix: Path) -> dict[str, Reading]:
    """Measure the peak of reading a file, and of reading next to nothing."""
    large, small = (
        measure([setting.halley, BENCHMARKS / "programs/read.ta", file], env=setting.environment)
        for file in (setting.input_file(row.input), small_matrix)
    )
    tensor = Reading(int(large.output) / 2**20)
    return {HALLEY: Reading(large.peak_mib), "idle": Reading(small.peak_mib), "tensor": tensor}


def times(setting: Setting, row: Row) -> dict[str, Reading]:
    """Time the row, in turn with whatever else of Halley's it is compared with."""
    # Only a whole program repeats its statements of its own accord.
    own = _Side(row.kernel, setting.threads, reuses=row.section in (REPEATED, "programs"))
    sides = {HALLEY: own} | {
        REPEATED: {FIRST_TIME: own._replace(reuses=False)},
        "neighbours": {"named": own._replace(kernel=named_kernel(row).kernel)},
        "threads": {"one-thread": own._replace(threads=1)},
    }.get(row.section, {})
    samples: dict[str, list[float]] = {name: [] for name in sides}
    checksums = {}
    for _ in range(_PROCESSES):
        for name, side in sides.items():
            if sum(samples[name]) < _ENOUGH_MS:
                more, checksum = _time(setting, side, row.input)
                samples[name] += more
                if side.kernel == row.kernel:
                    checksums[name] = checksum
    return {name: median_of(samples[name], checksums.get(name)) for name in sides}
