"""Times a training epoch of two graph networks, beside PyTorch Geometric and torch.sparse."""

import math
import resource
import subprocess
import sys
from typing import NamedTuple

from suite import BenchmarkError
from suite.command import IsChosen, Measured, run_command
from suite.markdown import cell, table
from suite.pages import Summary
from suite.timing import Reading, median_of, warm

from learning.epochs import GRAPHS
from learning.sides import SIDES

MOST_BYTES = 20 << 30


class _Training(NamedTuple):
    epoch: Reading
    megabytes: float
    loss: float


def _train(*names: str) -> _Training | None:
    """Return None if the side runs out of memory. Each has a process, for the sake of its peak."""
    done = subprocess.run(
        [sys.executable, "-m", "learning.epochs", *names],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES)),
    )
    if done.returncode:
        if "allocate memory" in done.stderr:
            return None
        raise BenchmarkError(done.stderr)
    megabytes, loss, *times = map(float, done.stdout.split())
    return _Training(median_of(warm(times)), megabytes, loss)


def _race(network: str, graph: str) -> tuple[list[list[str]], float]:
    """Return a row for each side, and the speed-up over the best peer."""
    trainings = {side: _train(network, graph, side) for side in SIDES[network]}
    ours = trainings["Halley"]
    assert ours
    rows, speedups = [], []
    for side, each in trainings.items():
        if not each:
            rows.append([network, graph, side, "out of memory", "", ""])
            continue
        if not math.isclose(each.loss, ours.loss, rel_tol=1e-3):
            raise BenchmarkError(f"{network}, {graph}: the loss is {ours.loss}, not {each.loss}")
        if each is not ours:
            speedups.append(each.epoch.value / ours.epoch.value)
        ratio = "" if each is ours else f"{speedups[-1]:.2f}"
        rows.append([network, graph, side, cell(each.epoch), ratio, f"{each.megabytes:.0f}"])
    return rows, min(speedups)


def _measure(is_chosen: IsChosen) -> Measured:
    rows, speedups = [], {}
    for graph in GRAPHS:
        for network in SIDES:
            if is_chosen(name := f"{network}, {graph}"):
                more, speedups[name] = _race(network, graph)
                rows += more
    header = ["Network", "Graph", "Side", "Epoch, ms", "Halley's speed-up", "Memory, MiB"]
    against = "The best of PyTorch Geometric and `torch.sparse`"
    return [table(header, rows)], [Summary("Training graph networks", against, speedups)]


if __name__ == "__main__":
    run_command("training", ["torch", "torch_geometric"], _measure)
