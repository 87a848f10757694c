"""Refuses arithmetic whose result the language leaves open.

The compiler may reorder sums, regroup products and fuse multiply-adds. None of that changes a
bit while the operands are small multiples of a power of two, and no factor is infinite.
"""

import math
from dataclasses import replace

from .fault import Fault
from .scalars import Number, is_integer, result_dtype
from .table import Table


def is_exact(value: Number, op: str, dtype: str) -> bool:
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
    """Integers need no guard, as they wrap to the same result in any order."""
    dtype = result_dtype(op, *(operand.dtype for operand in operands))
    return operands if is_integer(dtype) else [guard(table, op, dtype) for table in operands]
