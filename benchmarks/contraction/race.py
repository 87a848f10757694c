"""Times hl.einsum on tensor networks, beside opt_einsum with NumPy and SciPy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import halley as hl
import scipy.sparse as sp
from suite import BenchmarkError
from suite.child import in_child
from suite.command import IsChosen, Measured, run_command
from suite.markdown import cell, table, versus
from suite.pages import Summary
from suite.timing import THREADS, Reading, one_turn, race

from contraction.peer import peer_calls
from contraction.rows import NETWORKS

MOST_CPU_SECONDS, MOST_BYTES = 20 * THREADS, (4 << 30) + THREADS * (256 << 20)
TOLERANCE = 1e-9


def _agree(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, hl.Tensor):
        ours = ours.to_scipy() if sp.issparse(theirs) else ours.to_numpy()
    return bool(abs(ours - theirs).max() <= TOLERANCE * abs(theirs).max())


def _race(name: str) -> Iterator[Reading]:
    network = NETWORKS[name]
    operands = network.operands()
    peer = min(peer_calls(network, operands), key=lambda call: min(one_turn(call)))
    held = [
        hl.tensor(x, format="csf" if x.ndim > 2 else "csr") if sp.issparse(x) else x
        for x in operands
    ]
    ours = partial(hl.einsum, network.equation, *held)
    if not _agree(ours(), peer()):
        raise BenchmarkError(f"{name}: the results disagree")
    yield from race(ours, peer)


def _measure(is_chosen: IsChosen) -> Measured:
    rows, speedups = [], {}
    for name in filter(is_chosen, NETWORKS):
        ours, theirs = in_child(_race(name), MOST_CPU_SECONDS, MOST_BYTES)
        rows.append([name, str(len(NETWORKS[name].terms)), cell(ours), *versus(ours, theirs)])
        speedups[name] = theirs.value / ours.value
    header = ["Network", "Operands", "Halley, ms", "Peer, ms", "Speed-up"]
    return [table(header, rows)], [Summary("Tensor networks", "opt_einsum and SciPy", speedups)]


if __name__ == "__main__":
    run_command("networks", ["opt_einsum", "NumPy", "SciPy"], _measure)
