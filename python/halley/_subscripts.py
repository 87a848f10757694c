"""From NumPy's einsum subscripts to a statement."""

import operator
import re
import string
from collections import Counter
from collections.abc import Sequence
from typing import Any

from halley._native import Error
from halley._types import access

LETTERS = string.ascii_uppercase + string.ascii_lowercase
TERM = re.compile(r"([A-Za-z]*)(\.\.\.)?([A-Za-z]*)")
MOST_DIMENSIONS = 8


def from_sublists(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """Return the subscripts and operands of a call like `einsum(A, [0, 1], x, [1], [0])`."""

    def letter(label: Any) -> str:
        if label is Ellipsis:
            return "..."
        if not 0 <= operator.index(label) < len(LETTERS):
            raise Error(f"a subscript is a number from 0 to {len(LETTERS) - 1}, not {label}")
        return LETTERS[operator.index(label)]

    def spell(sublist: Any) -> str:
        return "".join(map(letter, sublist))

    subscripts = ",".join(map(spell, arguments[1::2]))
    if len(arguments) % 2 == 0:
        return subscripts, arguments[::2]
    return f"{subscripts}->{spell(arguments[-1])}", arguments[:-1:2]


def _split(term: str) -> tuple[str, bool, str]:
    if not (match := TERM.fullmatch(term.replace(" ", ""))):
        raise Error(f"subscripts are letters and at most one '...', not {term!r}")
    return match[1], match[2] is not None, match[3]


def _broadcast_labels(count: int) -> list[str]:
    """Return the labels of an ellipsis, which line up from the right."""
    return [f"b{number}" for number in reversed(range(count))]


def _input_labels(term: str, rank: int, number: int) -> list[str]:
    before, has_ellipsis, after = _split(term)
    rest = rank - len(before) - len(after)
    if rest < 0 or (rest > 0 and not has_ellipsis):
        raise Error(f"operand {number} has {rank} dimensions, but its subscripts are {term!r}")
    return [*before, *_broadcast_labels(rest), *after]


def _output_labels(term: str | None, inputs: list[list[str]]) -> list[str]:
    counts = Counter(label for labels in inputs for label in labels)
    broadcast = _broadcast_labels(sum(len(label) > 1 for label in counts))
    if term is None:
        return broadcast + [letter for letter in LETTERS if counts[letter] == 1]
    before, has_ellipsis, after = _split(term)
    if broadcast and not has_ellipsis:
        raise Error("the output needs a '...' for the dimensions that the inputs' stand for")
    labels = [*before, *broadcast, *after]
    for label in labels:
        if label not in counts:
            raise Error(f"the output's subscript {label!r} is in no input")
        if labels.count(label) > 1:
            raise Error(f"the output has the subscript {label!r} more than once")
    return labels


def _stretch(inputs: list[list[str]], ones: Sequence[Sequence[bool]]) -> list[list[str]]:
    """Fix at 0 each subscript of size 1 that has another size in another operand."""
    longer = [
        {label for label, is_one in zip(labels, flags, strict=True) if not is_one}
        for labels, flags in zip(inputs, ones, strict=True)
    ]
    anywhere = set().union(*longer)
    return [
        ["0" if label in anywhere - own else label for label in labels]
        for labels, own in zip(inputs, longer, strict=True)
    ]


def to_statement(
    subscripts: str, names: Sequence[str], ones: Sequence[Sequence[bool]], scalars: Sequence[str]
) -> str:
    """Return the statement for operands whose dimensions have size 1 where `ones` says.

    The product starts with `scalars`, which have no subscripts.
    """
    left, arrow, right = subscripts.partition("->")
    terms = left.split(",")
    if len(terms) != len(names):
        raise Error(f"there are subscripts for {len(terms)} operands, but {len(names)} were given")
    inputs = [_input_labels(term, len(ones[at]), at) for at, term in enumerate(terms)]
    output = _output_labels(right if arrow else None, inputs)
    if len(output) > MOST_DIMENSIONS:
        raise Error(f"a tensor's rank is 1 to {MOST_DIMENSIONS}, not {len(output)}")
    product = " .* ".join([*scalars, *map(access, names, _stretch(inputs, ones))])
    if any(label not in output for labels in inputs for label in labels):
        product = f"SUM({product})"
    return f"{access('result', output)} = {product}"
