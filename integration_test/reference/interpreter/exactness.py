"""Refuses arithmetic whose result the language leaves open.

The compiler may reorder sums, regroup products and fuse multiply-adds. None of that changes a
bit while the operands are small multiples of a power of two, and no factor is infinite.
"""

import cmath
import math
from dataclasses import replace

from .fault import Fault
from .scalars import PARTS, Number, is_integer, result_dtype
from .table import Table


def is_exact(value: Number, op: str, dtype: str) -> bool:
    if isinstance(value, complex) or dtype in PARTS:
        # The sign of a zero picks the side of a branch cut.
        is_on_cut = op in ("sqrt", "log", "angle", "pow") and value.real <= 0 and not value.imag
        parts_are_exact = all(
            is_exact(x, op, PARTS.get(dtype, dtype)) for x in (value.real, value.imag)
        )
        return cmath.isfinite(value) and parts_are_exact and not is_on_cut
    if not math.isfinite(value):
        return op != "*" or math.isnan(value)
    largest, step = (2**9, 2**-2) if dtype == "float" else (2**20, 2**-4)
    return abs(value) <= largest and value % step == 0


def guard(table: Table, op: str, dtype: str) -> Table:
    def checked(value: Number) -> Number:
        if not is_exact(value, op, dtype):
            raise Fault(f"the result of '{op}' on {value} may depend on the order of evaluation")
        return value

    if rule := table.rule:
        return replace(table, rule=lambda key: checked(rule(key)))
    return replace(table, entries={key: checked(value) for key, value in table.entries.items()})


def guard_operands(op: str, operands: list[Table]) -> list[Table]:
    """Integers need no guard, as they wrap to the same result in any order, and nor does abs."""
    if op == "abs":
        return operands
    dtype = result_dtype(op, *(operand.dtype for operand in operands))
    return operands if is_integer(dtype) else [guard(table, op, dtype) for table in operands]


def guard_landing(update: str, terms: list[Number], dtype: str) -> None:
    """`terms` meet at one place of a scatter, where a plain `=` may keep any of them."""
    if not update and len(set(map(str, terms))) > 1:
        raise Fault("the scatter may keep any one of several values")
    if update and not is_integer(dtype) and not all(is_exact(t, update, dtype) for t in terms):
        raise Fault(f"the result of '{update}=' may depend on the order of the scatter")
