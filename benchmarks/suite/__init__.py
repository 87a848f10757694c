"""The code behind the commands `run`, `report` and `growth`; see docs/performance.md."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BenchmarkError(Exception):
    """A failure whose message tells the user all there is to know."""
