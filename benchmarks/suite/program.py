"""Wraps a few Halley statements in a program that times them and prints a checksum."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from suite import BenchmarkError
from suite.timing import warm

_TEMPLATE = """\
{functions}def main({parameters}) {{
{set_up}
  var spent = 0; long rounds = 0;
  while (rounds < 9 && spent < 6 || rounds < 100 && spent < {seconds}) {{
    var started = getTime();
    {timed}
    var took = getTime() - started;
    print(1000 * took); spent += took; rounds += 1;
  }}
  print({checksum});
}}
"""

# Weighing each value by its coordinates catches a result that is right but misplaced.
VECTOR_SUM = "SUM(y[i] .* (1 + 3 * i % 13))"
MATRIX_SUM = "SUM(C[i, j] .* (1 + (3 * i + 7 * j) % 13))"


def weight(row: int, column: int = 0) -> int:
    """Return what `VECTOR_SUM` and `MATRIX_SUM` multiply an entry by."""
    return 1 + (3 * row + 7 * column) % 13


@dataclass(frozen=True)
class Program:
    """Statements to time, what they need first, and a scalar that sums up their result."""

    set_up: str
    timed: str
    checksum: str = MATRIX_SUM
    parameters: str = ""
    functions: str = ""

    def source(self, seconds: float) -> str:
        """Return a program that repeats for `seconds`, for `read_times`."""
        return _TEMPLATE.format(seconds=seconds, **vars(self))


def read_times(output: str) -> tuple[list[float], float]:
    """Return the milliseconds of a program's warm runs, and its checksum."""
    *times, checksum = map(float, output.split())
    return warm(times), checksum


def sized(set_up: str, timed: str, checksum: str = MATRIX_SUM) -> Program:
    """Return a program that is given its `size` on the command line."""
    return Program(set_up, timed, checksum, parameters="long size = 0")


def find_compiler(name: str) -> Path:
    """Return the compiler that `name` stands for."""
    found = shutil.which(name)
    if not found:
        raise BenchmarkError(f"no compiler at {name}: build it, or name it with --halley")
    return Path(found).absolute()
