"""within_ulps.py EXPECTED ACTUAL ULPS: compares the numbers in two files."""

import math
import re
import sys
from pathlib import Path


def numbers(path):
    return list(
        map(float, re.findall(r"-?inf|nan|-?\d[\d.]*(?:e[-+]\d+)?", Path(path).read_text()))
    )


def agree(a, b):
    both_nan = math.isnan(a) and math.isnan(b)
    return a == b or both_nan or abs(a - b) <= int(sys.argv[3]) * math.ulp(a) < math.inf


pairs = list(zip(numbers(sys.argv[1]), numbers(sys.argv[2]), strict=True))
assert pairs
assert not (wrong := [(place, *pair) for place, pair in enumerate(pairs) if not agree(*pair)]), (
    wrong
)
