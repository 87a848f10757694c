"""A run's measurements, and their form as a TSV file."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from suite import BenchmarkError
from suite.rows import Row
from suite.timing import Reading

HALLEY = "halley"
TUNED = "+malloc"
# A yardstick with a ratio of its own, and not a peer.
C_LOOP = "c-loop"
# Halley with HALLEY_REUSE=0.
FIRST_TIME = "first-time"
_HEADER = "section\tkernel\tinput\tside\tvalue\tspread\tchecksum"

# Milliseconds, or MiB in the memory section.
Sides = dict[str, Reading]


@dataclass
class Results:
    """Facts about the machine and the run, and each row's reading for each side."""

    facts: dict[str, str] = field(default_factory=dict)
    rows: dict[Row, Sides] = field(default_factory=dict)

    def add(self, row: Row, side: str, reading: Reading) -> None:
        """Keep one reading."""
        self.rows.setdefault(row, {})[side] = reading

    def section(self, name: str) -> dict[Row, Sides]:
        """Return the section's rows that Halley finished."""
        return {r: sides for r, sides in self.rows.items() if r.section == name and HALLEY in sides}

    def disagreements(self) -> Iterator[str]:
        """Describe each row whose sides computed different things."""
        for row, sides in self.rows.items():
            sums = {side: r.checksum for side, r in sides.items() if r.checksum is not None}
            first = next(iter(sums.values()), 0)
            tolerance = 1e-4 if row.kernel.endswith("float") else 1e-8
            if not all(math.isclose(first, other, rel_tol=tolerance) for other in sums.values()):
                yield f"{row}: the checksums differ: {sums}"

    def save(self, file: Path) -> None:
        """Write the facts as comments, then one line for each reading."""
        lines = [f"# {name}: {fact}" for name, fact in self.facts.items()] + [_HEADER]
        for row, sides in self.rows.items():
            for side, reading in sides.items():
                numbers = ("" if each is None else f"{each:.12g}" for each in reading)
                lines.append("\t".join([*row, side, *numbers]))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(lines) + "\n")


def load(file: Path) -> Results:
    """Read what `Results.save` wrote."""
    results = Results()
    for number, line in enumerate(file.read_text().splitlines(), 1):
        try:
            if line.startswith("# "):
                name, fact = line[2:].split(": ", 1)
                results.facts[name] = fact
            elif line != _HEADER:
                section, kernel, name, side, value, spread, checksum = line.split("\t")
                reading = Reading(
                    float(value), *(float(x) if x else None for x in (spread, checksum))
                )
                results.add(Row(section, kernel, name), side, reading)
        except ValueError:
            raise BenchmarkError(f"{file}:{number}: not a line of benchmark results") from None
    return results
