"""As much of an assignment's syntax as it takes to declare its target."""

import re
from typing import NamedTuple

from halley._native import Error

NAME = r"[A-Za-z_][A-Za-z_0-9]*"
_TARGET = re.compile(rf"({NAME})\s*")
_REST = re.compile(r"\s*(?:<[^=]*>)?\s*(?:[-+*/]|min\s*|max\s*)?=([^;]*);?\s*")


class Assignment(NamedTuple):
    """`target[subscripts] = value`, with any mask and any of the assigning operators."""

    target: str
    subscripts: list[str]
    value: str


def _take_subscripts(text: str) -> tuple[list[str], str]:
    """Return those in the brackets that `text` starts with, if any, and what follows them."""
    subscripts, start, depth = [], 1, 0
    for at, sign in enumerate(text if text.startswith("[") else ""):
        depth += (sign in "[({") - (sign in "])}")
        if depth == 0 or (depth == 1 and sign == ","):
            subscripts.append(text[start:at].strip())
            start = at + 1
        if depth == 0:
            return subscripts, text[start:]
    return [], text


def parse_assignment(text: str) -> Assignment:
    """Leave all but the outline for the compiler to check."""
    if target := _TARGET.match(text):
        subscripts, rest = _take_subscripts(text[target.end() :])
        if value := _REST.fullmatch(rest):
            return Assignment(target[1], subscripts, value[1].strip())
    raise Error(
        f"expected one assignment, such as 'y[i] = A[i, j] * x[j]', not {text!r}; "
        "for more, use halley.loads"
    )
