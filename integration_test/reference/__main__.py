"""Runs programs through halley and through the reference interpreter, and compares the outputs."""

import argparse
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from .generator.tiers import TIERS
from .interpreter.fault import Fault
from .interpreter.files import number
from .interpreter.scalars import Number
from .trial import COMMAND, Compiler, try_given, try_random


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return value


def setting(text: str) -> tuple[str, Number]:
    name, value = text.split("=")
    return name, number(value)


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=shlex.join(COMMAND), description=__doc__)
    parser.add_argument("--halley", default="build/bin/halley", help="default: %(default)s")
    parser.add_argument("--flags", default="", help="for halley, as --flags='--threads 3'")

    drawn = parser.add_argument_group("random programs")
    drawn.add_argument("--tier", choices=TIERS, help="default: each in turn")
    drawn.add_argument("--seed", type=int, default=0, help="the first program's (default: 0)")
    drawn.add_argument("--count", type=positive, default=200, help="default: %(default)s")
    drawn.add_argument("--size", type=positive, default=7, help="largest dimension (default: 7)")
    drawn.add_argument("--jobs", type=positive, default=1, help="programs at a time (default: 1)")

    given = parser.add_argument_group("one given program instead")
    given.add_argument("program", nargs="?", type=Path)
    given.add_argument("inputs", nargs="*", type=Path)
    given.add_argument("--set", type=setting, action="append", default=[], metavar="NAME=VALUE")
    return parser


def trials(options: argparse.Namespace) -> Iterator[str | None]:
    compiler = Compiler(options.halley, options.flags)
    if options.program:
        yield try_given(compiler, options.program, options.inputs, dict(options.set))
        return
    seeds = range(options.seed, options.seed + options.count)
    tiers = [options.tier or list(TIERS)[seed % len(TIERS)] for seed in seeds]
    with ProcessPoolExecutor(options.jobs) as pool:
        yield from pool.map(partial(try_random, compiler, options.size), tiers, seeds)


def all_pass(reports: Iterable[str | None]) -> bool:
    passed = failed = 0
    for report in reports:
        if report:
            print(report, flush=True)
            failed += 1
        else:
            passed += 1
    print(f"{passed} passed, {failed} failed")
    return failed == 0


def main() -> int:
    parser = command_line()
    options = parser.parse_intermixed_args()
    if not shutil.which(options.halley):
        parser.error(f"no compiler at {options.halley}")
    try:
        return 0 if all_pass(trials(options)) else 1
    except (Fault, OSError, RecursionError) as error:
        parser.exit(2, f"the reference cannot run the program: {error}\n")


if __name__ == "__main__":
    sys.exit(main())
