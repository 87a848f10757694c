"""Measures Halley on one row."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from suite import BENCHMARKS, ROOT, BenchmarkError, halley_indexing, halley_programs
from suite.process import measure
from suite.results import FIRST_TIME, HALLEY, Reading
from suite.rows import REPEATED, Row, named_kernel
from suite.setting import Setting

_PROGRAMS = halley_programs.PROGRAMS | halley_indexing.PROGRAMS
_REPEAT_SECONDS = 0.3


@cache
def _time(setting: Setting, kernel: str, name: str, threads: int, reuses: bool) -> Reading:
    # The file is kept, for --explain, --emit-asm or a profiler.
    program = setting.work / "programs" / f"{kernel}.ta"
    program.parent.mkdir(exist_ok=True)
    program.write_text(_PROGRAMS[kernel].source(_REPEAT_SECONDS))
    operand = f"--set=size={name}" if _PROGRAMS[kernel].parameters else setting.input_file(name)
    command = (setting.halley, program, operand, f"--threads={threads}")
    environment = setting.environment | {"HALLEY_REUSE": str(int(reuses))}
    return Reading(*map(float, measure(command, env=environment).output.split()))


def _whole_run(setting: Setting, command: Sequence[str | Path]) -> tuple[float, str]:
    """Return the best milliseconds from start to exit, and what was printed."""
    runs = [measure(command, env=setting.environment) for _ in range(5)]
    return 1000 * min(run.seconds for run in runs), runs[0].output


@cache
def _small_run(setting: Setting, program: Path, script: str, matrix: Path) -> Reading:
    ms, output = _whole_run(setting, [program, BENCHMARKS / script, matrix])
    return Reading(ms, float(output))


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
        halley = Reading(_whole_run(setting, [setting.halley, "--emit-asm", longest_example()])[0])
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
    """Time the row, and whatever else of Halley's it is compared with."""
    # Only a whole program repeats its statements of its own accord.
    reuses = row.section in (REPEATED, "programs")
    readings = {HALLEY: _time(setting, row.kernel, row.input, setting.threads, reuses)}
    if row.section == REPEATED:
        readings[FIRST_TIME] = _time(setting, row.kernel, row.input, setting.threads, False)
    if row.section == "neighbours":
        named = _time(setting, named_kernel(row).kernel, row.input, setting.threads, reuses)
        readings["named"] = Reading(named.value)
    if row.section == "threads":
        readings["one-thread"] = _time(setting, row.kernel, row.input, 1, reuses)
    return readings
