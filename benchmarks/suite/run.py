"""Measures Halley against MKL, GraphBLAS, Eigen, SciPy and others, and checks that all agree."""

import argparse
import datetime as dt
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from suite import ROOT, BenchmarkError, halley_side, install, peer_side, tables
from suite.process import measure
from suite.program import find_compiler
from suite.results import Results
from suite.rows import SECTIONS, Row, rows_on, standard_rows
from suite.setting import Setting, processor
from suite.timing import Reading


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("regex", nargs="?", default="", help="run only rows whose 'section kernel input' matches")
    add("--list", action="store_true", help="print the rows instead of running them")
    add("--halley", default=str(ROOT / "build/bin/halley"), help="the compiler")
    add("--halley-only", action="store_true", help="neither time the peers nor check against them")
    add("--matrix", type=Path, help="measure on this .mtx file instead of the standard inputs")
    add("--small-matrix", type=Path, help="the .mtx file of the whole small run")
    add("--scale", type=float, default=1, help="shrink the inputs to about this share")
    add("--threads", type=int, default=2, help="for every side (default: 2)")
    add("--work", type=Path, default=ROOT / "build/benchmarks", help="default: build/benchmarks")
    add("--prefix", type=Path, help="the peers' conda environment (default: WORK/peers)")
    add("--inputs", type=Path, help="where the inputs are kept (default: WORK/inputs)")
    add("--output", type=Path, help="the readings as TSV (default: WORK/results.tsv)")
    return parser


def _setting(options: argparse.Namespace) -> Setting:
    work = options.work.absolute()
    inputs = (options.inputs or work / "inputs").absolute()
    if options.matrix:
        inputs = work / "own_matrix"
    elif options.scale != 1:
        inputs /= f"scale-{options.scale:g}"
    prefix = (options.prefix or work / "peers").absolute()
    return Setting(find_compiler(options.halley), prefix, inputs, work, options.threads)


def _prepare(setting: Setting, options: argparse.Namespace, rows: Sequence[Row]) -> list[Row]:
    """Install and make what is missing, and return the rows that can run."""
    setting.work.mkdir(parents=True, exist_ok=True)
    install.install_peers(setting.prefix, rows)
    if not options.halley_only:
        install.compile_libraries(setting.prefix, setting.work, rows)
    if not options.matrix:
        setting.make_inputs(f"--scale={options.scale}")
    elif "too large" in setting.make_inputs(
        f"--matrix={options.matrix}", f"--name={rows[0].input}"
    ):
        print("leaving out spgemm: the matrix's square would be too large", file=sys.stderr)
        return [row for row in rows if row.kernel != "spgemm"]
    return list(rows)


def _facts(setting: Setting, options: argparse.Namespace, rows: Sequence[Row]) -> dict[str, str]:
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    facts = {
        "Date": dt.datetime.now(dt.timezone.utc).date().isoformat(),
        "Machine": f"{processor()}, {len(os.sched_getaffinity(0))} cores, {gib:.0f} GiB",
        "Threads": str(setting.threads),
        "Compiler": measure([setting.halley, "--version"]).output.splitlines()[0],
    }
    if not options.halley_only:
        facts["Peers"] = install.versions(setting.prefix, rows)
    if options.scale != 1:
        facts["Scale"] = f"{options.scale:g}"
    if options.small_matrix:
        facts["Small matrix"] = options.small_matrix.name
    return facts


def _halley(
    setting: Setting, rows: Sequence[Row], small_matrix: Path, faults: list[str]
) -> Iterator[tuple[Row, str, Reading]]:
    for row in rows:
        try:
            if row.section == "compile":
                readings = halley_side.latency(setting, row, small_matrix)
            elif row.section == "memory":
                readings = halley_side.memory(setting, row, small_matrix)
            else:
                readings = halley_side.times(setting, row)
            yield from ((row, side, reading) for side, reading in readings.items())
        except BenchmarkError as error:
            faults.append(f"{row}: {error}")


def _record(results: Results, readings: Iterable[tuple[Row, str, Reading]]) -> None:
    for row, side, reading in readings:
        results.add(row, side, reading)
        print(f"{row!s:45} {side:32} {reading.value:10.2f}", file=sys.stderr)


def _run(options: argparse.Namespace, rows: Sequence[Row]) -> list[str]:
    """Measure, save and print; return whatever went wrong."""
    setting = _setting(options)
    rows = _prepare(setting, options, rows)
    results = Results(_facts(setting, options, rows))
    faults: list[str] = []
    small_matrix = options.small_matrix or setting.input_file("small")
    try:
        _record(results, _halley(setting, rows, small_matrix, faults))
        if not options.halley_only:
            _record(results, peer_side.stock(setting, rows))
            _record(results, peer_side.tuned(setting, results))
    finally:
        results.save(options.output or setting.work / "results.tsv")
    print(tables.report(results))
    return [*faults, *results.disagreements()]


def main() -> int:
    """Return 1 if a side failed or two disagree."""
    parser = _parser()
    options = parser.parse_args()
    if options.scale <= 0 or options.threads < 1:
        parser.error("--scale and --threads must be positive")
    if options.matrix:
        rows = list(rows_on("own_" + re.sub(r"\W", "_", options.matrix.name.split(".")[0])))
    else:
        rows = sorted(standard_rows(options.scale), key=lambda row: SECTIONS.index(row.section))
    rows = [row for row in rows if re.search(options.regex, str(row))]
    if not rows:
        parser.error(f"no row matches '{options.regex}'; --list prints them")
    if options.list:
        print(*rows, sep="\n")
        return 0
    try:
        faults = _run(options, rows)
    except (BenchmarkError, OSError) as error:
        faults = [str(error)]
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return int(bool(faults))
