"""Arithmetic on single numbers.

A dtype is int, long, float or double, or "whole" or "real" for what adapts to the other operand.
"""

import ctypes
import math
import operator
from collections.abc import Callable

Number = int | float

INTEGER_LIMITS = {"int": 2**31, "long": 2**63, "whole": 2**63}
WIDENING = ["whole", "int", "long", "real", "float", "double"]


def is_integer(dtype: str) -> bool:
    return dtype in INTEGER_LIMITS


def literal_dtype(value: Number) -> str:
    return "real" if isinstance(value, float) else "whole" if value < 2**31 else "long"


def result_dtype(op: str, *operands: str) -> str:
    dtype = max(operands, key=WIDENING.index)
    if op in REAL_ONLY and is_integer(dtype):
        dtype = "real"
    return "double" if dtype == "real" and {"int", "long"} & set(operands) else dtype


def convert(value: Number, dtype: str) -> Number:
    if not (limit := INTEGER_LIMITS.get(dtype)):
        return ctypes.c_float(value).value if dtype == "float" else float(value)
    if isinstance(value, float):
        return 0 if math.isnan(value) else int(max(-limit, min(limit - 1, value)))
    return (value + limit) % (2 * limit) - limit


def identity(add: str, dtype: str) -> Number:
    identities = {"min": math.inf, "max": -math.inf, "*": 1, "and": 1, "ARGMIN": -1, "ARGMAX": -1}
    return convert(identities.get(add, 0), dtype)


def ieee(function: Callable[..., float]) -> Callable[..., float]:
    """Answers as IEEE 754 does where Python's `function` raises."""

    def guarded(*arguments: float) -> float:
        try:
            return function(*arguments)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan

    return guarded


def divide(a: Number, b: Number) -> Number:
    return a / b if b else a * math.copysign(math.inf, b)


def power(a: Number, b: Number) -> Number:
    result = math.inf if a == 0 and b < 0 else ieee(math.pow)(a, b)
    return -abs(result) if a < 0 and b % 2 == 1 else result


def remainder(a: Number, b: Number) -> Number:
    if isinstance(a, float):
        return ieee(math.fmod)(a, b)
    return (abs(a) % abs(b)) * (-1 if a < 0 else 1) if b else 0


def quotient(a: Number, b: Number) -> Number:
    return (a - remainder(a, b)) // b if b else 0


def logarithm(function: Callable[[float], float], pole: int = 0) -> Callable[[Number], Number]:
    return lambda a: -math.inf if a == pole else ieee(function)(a)


def rounding(function: Callable[[float], int]) -> Callable[[Number], Number]:
    return lambda a: function(a) if math.isfinite(a) else a


BINARY: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "%": remainder,
    "div": quotient,
    "pow": power,
    "min": lambda a, b: a if math.isnan(a) or a <= b else b,
    "max": lambda a, b: a if math.isnan(a) or a >= b else b,
    "first": lambda a, b: a,
    "any": lambda a, b: b,
    "second": lambda a, b: b,
    "pair": lambda a, b: 1,
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
REAL_FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "sqrt": ieee(math.sqrt),
    "exp": ieee(math.exp),
    "expm1": ieee(math.expm1),
    "log": logarithm(math.log),
    "log2": logarithm(math.log2),
    "log1p": logarithm(math.log1p, pole=-1),
    "sin": ieee(math.sin),
    "cos": ieee(math.cos),
    "tan": ieee(math.tan),
    "atan": math.atan,
    "tanh": math.tanh,
    "erf": math.erf,
}
REAL_ONLY = ("/", "pow", *REAL_FUNCTIONS)
UNARY: dict[str, Callable[[Number], Number]] = {
    "-": operator.neg,
    "abs": abs,
    "sign": lambda a: a if math.isnan(a) else (a > 0) - (a < 0),
    "floor": rounding(math.floor),
    "ceil": rounding(math.ceil),
    "rint": rounding(round),
    **REAL_FUNCTIONS,
}
