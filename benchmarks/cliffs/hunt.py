"""Runs random statements at two sizes, and reports those whose time strays from a model cost."""

import argparse
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from suite import BenchmarkError
from suite.child import in_child

from cliffs.families import FAMILIES
from cliffs.trial import Trial, draw_trial

LEAST_MS, MOST_EXCESS_GROWTH, MOST_NS_PER_UNIT = 3, 3, 100
MOST_CPU_SECONDS, MOST_BYTES = 3, 2 << 30
RUNS, ENOUGH_MS, MEASUREMENTS = 4, 100, 3
# Half of the seeds go to networks, which vary the most.
ROTATION = [family for other in FAMILIES if other != "network" for family in ("network", other)]


def _best_ms(trial: Trial) -> Iterator[float]:
    """Yield the processor time at each size. The first run, which may compile, is never alone."""
    for instance in (trial.small, trial.large):
        tensors, times = trial.tensors(instance), list[float]()
        while len(times) < RUNS and sum(times[1:]) < ENOUGH_MS:
            # The process's clock moves only in ticks while a limit is set on it.
            start = time.thread_time()
            trial.run(tensors)
            times.append(1e3 * (time.thread_time() - start))
        yield min(times)


def _explanation(trial: Trial) -> Iterator[str]:
    yield trial.explain()


def _fault(trial: Trial, small_ms: float, large_ms: float) -> str:
    excess = large_ms / small_ms * trial.small.cost / trial.large.cost
    ns_per_unit = 1e6 * large_ms / trial.large.cost
    if large_ms > LEAST_MS and (excess > MOST_EXCESS_GROWTH or ns_per_unit > MOST_NS_PER_UNIT):
        return f"grows {excess:.1f} times as fast as the model, {ns_per_unit:.0f} ns a unit"
    return ""


def _judge(trial: Trial) -> tuple[str, list[float]]:
    """Return what is wrong, if that shows in every measurement, and the best time at each size."""
    best: dict[int, float] = {}
    try:
        for _ in range(MEASUREMENTS):
            for size, ms in enumerate(in_child(_best_ms(trial), MOST_CPU_SECONDS, MOST_BYTES)):
                best[size] = min(ms, best.get(size, ms))
            fault = _fault(trial, best[0], best[1])
            # Noise cannot account for a tenfold miss.
            if not fault or 1e6 * best[1] / trial.large.cost > 10 * MOST_NS_PER_UNIT:
                break
    except BenchmarkError as error:
        fault = str(error).splitlines()[0]
    return fault, list(best.values())


def _description(trial: Trial, times: Sequence[float]) -> Iterator[str]:
    case, large = trial.case, trial.large
    yield case.statement + (f', as einsum("{case.einsum}")' if case.einsum else "")
    for name, operand in case.operands.items():
        array = large.arrays[name]
        entries = f", {operand.pattern}, {array.size} entries" if operand.pattern else ""
        yield f"{name}: {' x '.join(map(str, array.shape))}, {operand.format}{entries}"
    yield f"R: {large.format}"
    for n, instance in enumerate((trial.small, large)):
        sizes = " ".join(f"{index}={size}" for index, size in instance.sizes.items())
        took = f"{times[n]:.3f} ms" if n < len(times) else "unfinished"
        yield f"{took}, model cost {instance.cost}, at {sizes}"


def _hunt(explain: bool, family: str, seed: int) -> tuple[bool, str]:
    """Return whether the trial is a cliff, and its report."""
    warnings.simplefilter("ignore", SyntaxWarning)
    trial = draw_trial(family, seed)
    fault, times = _judge(trial)
    lines = [f"{family} {seed}: {fault or 'no cliff'}", *_description(trial, times)]
    lines.append(f"benchmarks/hunt --family {family} --seed {seed} --count 1 --explain")
    if explain:
        try:
            lines += in_child(_explanation(trial), MOST_CPU_SECONDS, MOST_BYTES)
        except BenchmarkError as error:
            lines.append(f"no plan: {error}")
    return bool(fault), "\n  ".join(lines)


def main() -> int:
    """Print each cliff and the counts, and return the exit status."""
    parser = argparse.ArgumentParser(prog="benchmarks/hunt", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first trial's seed")
    parser.add_argument("--count", type=int, default=200, help="how many trials to run")
    parser.add_argument("--jobs", type=int, default=1, help="trials at a time")
    parser.add_argument("--family", choices=FAMILIES, help="by default, each in turn")
    parser.add_argument("--explain", action="store_true", help="print every trial, with its plan")
    options = parser.parse_args()
    if options.seed < 0 or min(options.count, options.jobs) < 1:
        parser.error("--seed starts at 0, and --count and --jobs at 1")
    seeds = range(options.seed, options.seed + options.count)
    families = [options.family or ROTATION[seed % len(ROTATION)] for seed in seeds]
    cliffs: Counter[str] = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(partial(_hunt, options.explain), families, seeds)
        for family, (is_cliff, report) in zip(families, outcomes, strict=True):
            cliffs[family] += is_cliff
            if is_cliff or options.explain:
                print(report, end="\n\n", flush=True)
    for family, count in Counter(families).items():
        print(f"{family}: {cliffs[family]} cliffs in {count} trials")
    return int(cliffs.total() > 0)


if __name__ == "__main__":
    sys.exit(main())
