"""counts.py STEM [BITS]: checks the stand-in's counts for SpMV and SpMM on 2^BITS rows."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

BITS = int(sys.argv[2]) if sys.argv[2:] else 10
ROWS, COLUMNS, SECTOR = 1 << BITS, 32, 32
PROGRAM = f"""def main() {{
  IndexLabel [n] = [?]; Tensor<double> A([n, n], CSR); A = read(0);
  Tensor<double> x([n], Dense); Tensor<double> y([n], Dense); x[i] = i;
  Tensor<double> U([n, {COLUMNS}], Dense); Tensor<double> Y([n, {COLUMNS}], Dense); U[i, r] = i + r;
  y[i] = A[i, j] * x[j];
  Y[i, r] = A[i, j] * U[j, r];
  print(SUM(y[i]), SUM(Y[i, r]));
}}"""


def power_law():
    """R-MAT, with Graph500's parameters and shuffled nodes."""
    dice, entries = random.Random(1), set()
    names = dice.sample(range(ROWS), ROWS)
    for _ in range(16 * ROWS):
        row = column = 0
        for quadrant in dice.choices(range(4), [57, 19, 19, 5], k=BITS):
            row, column = 2 * row + quadrant // 2, 2 * column + quadrant % 2
        entries.add((names[row], names[column]))
    return entries


def scattered():
    dice = random.Random(2)
    return {(row, dice.randrange(ROWS)) for row in range(ROWS) for _ in range(7)}


def star():
    return {(row, (row + step) % ROWS) for row in range(ROWS) for step in range(0, 400, 100)} | {
        (0, column) for column in range(ROWS)
    }


def counts(entries):
    """For each product: threads, instructions, the most of one thread, and sectors, by launch."""
    program, matrix = Path(sys.argv[1] + ".ta"), Path(sys.argv[1] + ".mtx")
    program.write_text(PROGRAM)
    header = f"%%MatrixMarket matrix coordinate pattern general\n{ROWS} {ROWS} {len(entries)}\n"
    matrix.write_text(header + "".join(f"{i + 1} {j + 1}\n" for i, j in entries))
    command = ["halley", str(program), str(matrix), "--target", "gpu"]
    environment = os.environ | {"STAND_IN_COUNTS": "1"}
    report = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    for name in "yY":
        lines = re.findall(rf"line\d_{name}_\d+: (.*)", report.stderr)
        yield [list(map(int, re.findall(r"\d+", line))) for line in lines]


for make in (power_law, scattered, star):
    entries = make()
    for width, launches in zip((1, COLUMNS), counts(entries), strict=True):
        threads, steps, longest, sectors = zip(*launches, strict=True)
        # The matrix and the result are streamed, and each entry reads a row of the dense operand.
        streamed = 12 * len(entries) + (4 + 8 * width) * ROWS
        needed = (streamed + max(8 * width, SECTOR) * len(entries)) / SECTOR
        waste, imbalance = sum(sectors) / needed, max(longest) / (sum(steps) / sum(threads))
        print(f"{make.__name__}, {width} wide: sectors {waste:.2f}, work {imbalance:.1f}")
        assert waste <= 1.5
        assert imbalance <= 8
