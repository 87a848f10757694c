"""Times hl.einsum on tensor networks, beside opt_einsum with NumPy and SciPy."""

import argparse
import math
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib.metadata import version
from statistics import geometric_mean
from typing import Any

import halley as hl
import scipy.sparse as sp
from suite import BenchmarkError
from suite.child import in_child
from suite.report import record
from suite.setting import processor
from suite.tables import figure, table
from suite.turns import ROUNDS, THREADS, best_ms

from contraction.peer import peer_calls
from contraction.rows import NETWORKS, Network

MOST_CPU_SECONDS, MOST_BYTES = 10 * THREADS, (4 << 30) + THREADS * (256 << 20)
LEAST_SPEEDUP, TOLERANCE = 0.5, 1e-9


@dataclass
class Times:
    """Each side's best time in milliseconds, which is infinite if it failed."""

    halley: float = math.inf
    peer: float = math.inf

    @property
    def speedup(self) -> float:
        return self.peer / self.halley if self.halley < math.inf else 0


def _check(ours: Any, theirs: Any) -> None:
    if isinstance(ours, hl.Tensor):
        ours = ours.to_scipy() if sp.issparse(theirs) else ours.to_numpy()
    if not abs(ours - theirs).max() <= TOLERANCE * abs(theirs).max():
        raise BenchmarkError("the results disagree")


def _turns(network: Network) -> Iterator[Times]:
    """Yield the best times so far. The peer starts, so that it has one even if Halley fails."""
    operands = network.operands()
    peer_ms, peer = min(
        ((best_ms(call), call) for call in peer_calls(network, operands)), key=lambda way: way[0]
    )
    times = Times(peer=peer_ms)
    yield times
    held = [
        hl.tensor(x, format="csf" if x.ndim > 2 else "csr") if sp.issparse(x) else x
        for x in operands
    ]
    ours = partial(hl.einsum, network.equation, *held)
    _check(ours(), peer())
    for _ in range(ROUNDS):
        times.halley = min(times.halley, best_ms(ours))
        times.peer = min(times.peer, best_ms(peer))
        yield times


def _race(name: str) -> Times:
    times = Times()
    try:
        for times in in_child(_turns(NETWORKS[name]), MOST_CPU_SECONDS, MOST_BYTES):  # noqa: B007
            pass
    except BenchmarkError as error:
        print(f"{name}: {str(error).splitlines()[0]}", file=sys.stderr)
        times.halley = math.inf
    return times


def _report(results: Mapping[str, Times]) -> str:
    peers = ", ".join(f"{name} {version(name)}" for name in ("opt_einsum", "NumPy", "SciPy"))
    facts = (
        f"- Date: {date.today()}\n- Machine: {processor()}\n- Threads: {THREADS}\n- Peers: {peers}"
    )
    body = [
        [
            name,
            str(len(NETWORKS[name].terms)),
            *(figure(ms) if ms < math.inf else "failed" for ms in (times.halley, times.peer)),
            f"{times.speedup:.2f}",
        ]
        for name, times in results.items()
    ]
    finished = [times.speedup for times in results.values() if times.speedup]
    mean = geometric_mean(finished) if finished else 0
    worst = min(results, key=lambda name: results[name].speedup)
    least = results[worst].speedup
    targets = [
        (f"Geometric mean of {len(finished)} rows", mean, "above 1", mean > 1),
        (f"Worst row: {worst}", least, f"at least {LEAST_SPEEDUP}", least >= LEAST_SPEEDUP),
    ]
    summary = [
        [name, f"{value:.2f}", target, "yes" if met else "NO"]
        for name, value, target, met in targets
    ]
    rows = table(["Network", "Operands", "Halley, ms", "Peer, ms", "Speed-up"], body)
    return "\n\n".join([facts, rows, table(["Measure", "Speed-up", "Target", "Met"], summary)])


def main() -> int:
    """Print the tables, and return the exit status."""
    parser = argparse.ArgumentParser(prog="benchmarks/networks", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("regex", nargs="?", default="", help="run only the rows that match")
    choice.add_argument("--report", action="store_true", help="also update docs/performance.md")
    options = parser.parse_args()
    results = {name: _race(name) for name in NETWORKS if re.search(options.regex, name)}
    if not results:
        parser.error(f"no row matches '{options.regex}'")
    print(report := _report(results))
    if not all(times.speedup for times in results.values()):
        return 1
    if options.report:
        record("networks", f"### Tensor networks\n\n{report}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
