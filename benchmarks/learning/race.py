"""Times a training epoch of two graph networks, beside PyTorch Geometric and torch.sparse."""

import argparse
import math
import re
import resource
import subprocess
import sys
from datetime import date
from importlib.metadata import version

from suite import BenchmarkError
from suite.report import record
from suite.setting import processor
from suite.tables import figure, table
from suite.turns import THREADS

from learning.epochs import GRAPHS
from learning.sides import SIDES

MOST_BYTES = 20 << 30


def _measure(*names: str) -> list[float] | None:
    """Return None if the side runs out of memory. Each has a process, for the sake of its peak."""
    done = subprocess.run(
        [sys.executable, "-m", "learning.epochs", *names],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES)),
    )
    if done.returncode and "allocate memory" not in done.stderr:
        raise BenchmarkError(done.stderr)
    return [*map(float, done.stdout.split())] or None


def _race(network: str, graph: str) -> list[list[str]]:
    readings = {side: _measure(network, graph, side) for side in SIDES[network]}
    ours = readings["Halley"]
    assert ours
    rows = []
    for side, reading in readings.items():
        if not reading:
            rows.append([network, graph, side, "out of memory", "", "", ""])
            continue
        milliseconds, megabytes, loss = reading
        if not math.isclose(loss, ours[2], rel_tol=1e-3):
            raise BenchmarkError(
                f"{network} on {graph}: the loss is {ours[2]}, but {side}'s {loss}"
            )
        ratio = "" if side == "Halley" else f"{milliseconds / ours[0]:.2f}"
        rows.append(
            [network, graph, side, figure(milliseconds), ratio, f"{megabytes:.0f}", f"{loss:.4f}"]
        )
    return rows


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(prog="benchmarks/training", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("regex", nargs="?", default="", help="run only some, such as 'GAT Cora'")
    choice.add_argument("--report", action="store_true", help="also update docs/performance.md")
    options = parser.parse_args()
    chosen = [(n, g) for g in GRAPHS for n in SIDES if re.search(options.regex, f"{n} {g}")]
    heads = ["Network", "Graph", "Side", "Epoch, ms", "Halley's speed-up", "Memory, MiB", "Loss"]
    report = (
        f"- Date: {date.today()}\n- Machine: {processor()}\n- Threads: {THREADS}\n"
        f"- Peers: PyTorch {version('torch')}, PyTorch Geometric (PyG) {version('torch_geometric')}"
        f"\n\n{table(heads, [row for names in chosen for row in _race(*names)])}"
    )
    print(report)
    if options.report:
        record("training", f"### Training graph networks\n\n{report}")


if __name__ == "__main__":
    main()
