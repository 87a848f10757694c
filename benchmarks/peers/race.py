"""Usage: race INPUTS WORK REQUEST. Times the peers, and prints a line of JSON for each.

REQUEST is JSON: the `libraries` to load, the `rows`, the ways to `skip`, and whether to `check`.
"""

import json
import math
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suite.results import C_LOOP
from suite.rows import REPEATED
from suite.timing import Reading, median_of, warm

from peers.checksum import checksum
from peers.eigen import Eigen
from peers.graphblas_kernels import GraphBlasKernels
from peers.graphblas_programs import GraphBlasPrograms
from peers.mkl import Mkl
from peers.operands import Operands, Run, Ways
from peers.saved_slots import SavedSlots
from peers.scipy_kernels import SciPyKernels, SciPyNeighbours
from peers.scipy_programs import NumPyContractions, SciPyPrograms

_ROUNDS, _TURN_MS, _TURN_RUNS = 5, 30, 15
# One run this long is measurement enough: warming up cannot change it by much.
_LONG_MS = 2000
# A way this many times behind the leader gets no more turns after its first.
_BEHIND = 2


@dataclass
class _Entrant:
    run: Run
    first: float = math.inf
    samples: list[float] = field(default_factory=list)
    checksum: float | None = None

    @property
    def reading(self) -> Reading:
        """The first run counts only if it is the only one."""
        return median_of(self.samples or [self.first], self.checksum)

    def warm_up(self, *, check: bool) -> None:
        start = time.perf_counter()
        result = self.run()
        self.first = 1000 * (time.perf_counter() - start)
        self.checksum = checksum(result) if check else None

    def take_turn(self) -> None:
        times: list[float] = []
        while len(times) < _TURN_RUNS and sum(times) < _TURN_MS:
            start = time.perf_counter()
            self.run()
            times.append(1000 * (time.perf_counter() - start))
        self.samples += warm(times)


def _race(entrants: Sequence[_Entrant]) -> None:
    """Let the entrants take turns, so that a disturbance hits them all."""
    running = [entrant for entrant in entrants if entrant.first < _LONG_MS]
    for _ in range(_ROUNDS):
        for entrant in running:
            entrant.take_turn()
        lead = min((entrant.reading.value for entrant in entrants), default=0)
        running = [entrant for entrant in running if entrant.reading.value < _BEHIND * lead]


def _sides(library: str, operands: Operands, work: Path) -> Iterator[object]:
    if library == "scipy":
        kinds = (SciPyKernels, SavedSlots, SciPyNeighbours, SciPyPrograms, NumPyContractions)
        yield from (kind(operands) for kind in kinds)
    elif library == "graphblas":
        yield from (GraphBlasKernels(operands), GraphBlasPrograms(operands))
    elif library == "indexing":
        # Its packages are installed only for the runs that need them.
        from peers.indexing import Indexing

        yield Indexing(operands, work / "Stencil.so")
    elif library == "eigen":
        yield Eigen(operands, work / "Eigen.so")
    else:
        yield Mkl(operands, work / "AsIntel.so" if library == "mkl-as-intel" else None)


def _ways(sides: Sequence[object], kernel: str) -> Ways:
    ways: Ways = {}
    for side in sides:
        ways |= getattr(side, kernel, dict)()
    return ways


def main() -> None:
    """Race each row, one input at a time so that only its operands are in memory."""
    inputs, work, request = Path(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[3])
    for name in dict.fromkeys(name for _, _, name in request["rows"]):
        operands = Operands(inputs, name)
        sides = [side for lib in request["libraries"] for side in _sides(lib, operands, work)]
        for row in (row for row in request["rows"] if row[-1] == name):
            section, kernel, _ = row
            method = f"{REPEATED}_{kernel}" if section == REPEATED else kernel
            entrants = {
                way: _Entrant(run)
                for way, run in _ways(sides, method).items()
                if " ".join([*row, way]) not in request["skip"]
            }
            for entrant in entrants.values():
                entrant.warm_up(check=request["check"])
            # A neighbour is compared with Halley's named kernel; the peer only checks it.
            if section != "neighbours":
                _race([entrant for way, entrant in entrants.items() if way != C_LOOP])
            # It is no peer, so its lead must not cost the peers their turns.
            if C_LOOP in entrants:
                _race([entrants[C_LOOP]])
            for way, entrant in entrants.items():
                print(json.dumps([row, way, entrant.reading]), flush=True)


if __name__ == "__main__":
    main()
