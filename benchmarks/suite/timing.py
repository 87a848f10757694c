"""The median and spread of repeated timings, and Python calls that take turns in one process."""

import os
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

THREADS = int(os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0)))
# A turn outlasts the spinning of the other side's idle threads.
ROUNDS, TURN_SECONDS = 5, 0.2


class Reading(NamedTuple):
    """A median, half the distance between its quartiles, and the checksum of what was computed."""

    value: float
    spread: float | None = None
    checksum: float | None = None


def median_of(samples: Iterable[float], checksum: float | None = None) -> Reading:
    """Sum up some measurements. One alone has no spread."""
    samples = list(samples)
    if len(samples) == 1:
        return Reading(samples[0], None, checksum)
    low, middle, high = statistics.quantiles(samples, method="inclusive")
    return Reading(middle, (high - low) / 2, checksum)


def warm(samples: Sequence[float]) -> list[float]:
    """Leave out the first third of consecutive runs, which fill caches and pools."""
    return list(samples[len(samples) // 3 :])


def one_turn(call: Callable[[], object]) -> list[float]:
    """Repeat `call` for a while, and return the milliseconds of its warm runs."""
    samples, end = [], time.perf_counter() + TURN_SECONDS
    while (start := time.perf_counter()) < end:
        call()
        samples.append(1e3 * (time.perf_counter() - start))
    return warm(samples)


def alternate(*turns: Callable[[], list[float]], rounds: int = ROUNDS) -> list[Reading]:
    """Let the sides take turns, so that a disturbance hits them all."""
    samples: list[list[float]] = [[] for _ in turns]
    for _ in range(rounds):
        for own, turn in zip(samples, turns, strict=True):
            own += turn()
    return [median_of(own) for own in samples]


def race(ours: Callable[[], object], theirs: Callable[[], object]) -> list[Reading]:
    """Return the milliseconds of Halley's call, and of its peer's."""
    return alternate(lambda: one_turn(ours), lambda: one_turn(theirs))
