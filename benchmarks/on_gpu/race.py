"""Times four kernels on a GPU, beside cuSPARSE, and checks that both sides agree."""

import argparse
import math
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median

from peers.checksum import checksum
from peers.operands import Operands
from suite.halley_programs import PROGRAMS
from suite.program import read_times
from suite.rows import WIDER
from suite.timing import warm

from on_gpu.peers import KERNELS, Peer

TARGETS = {"spmv": 0.9, "spmm": 1.0, "sddmm": 1.0, "attention": 2.0}
SECONDS, ROUNDS = 0.2, 20


def _time_halley(halley: str, kernel: str, given: Operands) -> tuple[float, float]:
    program = given.folder / f"{kernel}.ta"
    program.write_text(PROGRAMS[kernel].source(SECONDS))
    command = [halley, "--target", "gpu", str(program), str(given.text_file)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    times, total = read_times(done.stdout)
    return median(times), total


def _time_peer(peer: Peer, kernel: str) -> tuple[float, float]:
    run, times = KERNELS[kernel](peer), []
    for _ in range(ROUNDS):
        peer.wait()
        start = time.perf_counter()
        result = run()
        peer.wait()
        times.append(1e3 * (time.perf_counter() - start))
    on_host = peer.to_host(result)
    return median(warm(times)), checksum(
        on_host.multiply(peer.given.a) if kernel == "sddmm" else on_host
    )


def main() -> int:
    """Print the table, and return 1 if the sides disagree."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("halley")
    parser.add_argument("folder", type=Path, help="where the inputs are made")
    parser.add_argument("--scale", default="1")
    parser.add_argument("--rehearse", action="store_true", help="with SciPy as the peer")
    options = parser.parse_args()
    make = [sys.executable, "-m", "peers.make_inputs", options.folder, "--scale", options.scale]
    subprocess.run(make, check=True)

    ratios: dict[str, list[float]] = {}
    status = 0
    print("| Row | Input | Halley, ms | Peer, ms | Speed-up |\n| --- | --- | --- | --- | --- |")
    for name in ("grid", "graph", *WIDER):
        peer = Peer(Operands(options.folder, name), is_on_gpu=not options.rehearse)
        for kernel in KERNELS:
            ours, total = _time_halley(options.halley, kernel, peer.given)
            try:
                theirs, expected = _time_peer(peer, kernel)
            except ModuleNotFoundError as missing:
                print(f"| {kernel} | {name} | {ours:.3f} | no {missing.name} | |")
                continue
            agree = math.isclose(total, expected, rel_tol=1e-8)
            status |= not agree
            ratios.setdefault(kernel, []).append(theirs / ours)
            verdict = f"{theirs / ours:.2f}" if agree else f"WRONG: {total}, not {expected}"
            print(f"| {kernel} | {name} | {ours:.3f} | {theirs:.3f} | {verdict} |", flush=True)
    for kernel, each in ratios.items():
        print(f"{kernel}: geometric mean {geometric_mean(each):.2f}, target {TARGETS[kernel]}")
    return status


if __name__ == "__main__":
    sys.exit(main())
