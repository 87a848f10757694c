"""Whether two outputs say the same.

Whole numbers must be equal. Reals may differ in the last digit, or by a line's cancellation error.
"""

import cmath
import re

WHOLE = re.compile(r"-?\d+")
REAL = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?")


def difference(printed: str, expected: str) -> str | None:
    """Describes the first difference, if there is one."""
    lines, expected_lines = printed.splitlines(), expected.splitlines()
    for number, (line, expected_line) in enumerate(zip(lines, expected_lines, strict=False), 1):
        if line != expected_line and (problem := line_difference(line, expected_line)):
            return f"line {number}: {problem}"
    if len(lines) != len(expected_lines):
        return f"{len(lines)} lines, expected {len(expected_lines)}"
    return None


def line_difference(line: str, expected_line: str) -> str | None:
    words, expected_words = words_of(line), words_of(expected_line)
    if len(words) != len(expected_words):
        return f"{len(words)} items, expected {len(expected_words)}"
    reals = [abs(float(w)) for w in expected_words if REAL.fullmatch(w) and not WHOLE.fullmatch(w)]
    slack = 1e-11 * max([1, *(real for real in reals if real < 1e18)])
    # In an array that has fractions, what looks whole is a rounded real.
    all_real = bool(reals) and expected_line.endswith(",")
    for number, (word, expected) in enumerate(zip(words, expected_words, strict=True), 1):
        if not agree(word, expected, slack, all_real):
            return f"item {number} is {word}, expected {expected}"
    return None


def words_of(line: str) -> list[str]:
    return line.replace(",", " ").split()


def agree(word: str, expected: str, slack: float, is_real: bool) -> bool:
    if not is_real and WHOLE.fullmatch(word) and WHOLE.fullmatch(expected):
        return int(word) == int(expected)
    try:
        a, b = complex(word), complex(expected)
    except ValueError:
        return word == expected
    relative = 2e-5 if max(digits(word), digits(expected)) <= 6 else 1e-8
    return cmath.isclose(a, b, rel_tol=relative, abs_tol=slack) or (
        cmath.isnan(a) and cmath.isnan(b)
    )


def digits(number: str) -> int:
    """Of a complex number, those of the longer part."""
    parts = re.split(r"[-+]", re.sub(r"e[-+]\d+", "", number))
    return max(len(re.sub(r"\D", "", part).lstrip("0")) for part in parts)
