"""The code behind the commands `run`, `report` and `growth`; see docs/measurements.md."""

from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parents[1]
ROOT = BENCHMARKS.parent


class BenchmarkError(Exception):
    """A failure whose message tells the user all there is to know."""
