"""Timing Python calls that take turns in one process."""

import math
import os
import time
from collections.abc import Callable

THREADS = int(os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0)))
# A turn outlasts the spinning of the other side's idle threads.
ROUNDS, TURN_SECONDS = 3, 0.2


def best_ms(call: Callable[[], object]) -> float:
    """Return the best time of one turn."""
    best, end = math.inf, time.perf_counter() + TURN_SECONDS
    while (start := time.perf_counter()) < end:
        call()
        best = min(best, time.perf_counter() - start)
    return 1e3 * best
