"""Arithmetic on single numbers.

A dtype is an element type, or "whole", "real" or "imaginary" for what adapts to the other operand.
"""

import cmath
import ctypes
import math
import operator
from collections.abc import Callable

from .fault import Fault

Real = int | float
Number = Real | complex

Function = Callable[..., Number]
INTEGER_LIMITS = {"int": 2**31, "long": 2**63, "whole": 2**63}
PARTS = {"imaginary": "real", "cfloat": "float", "complex": "double"}
WIDENING = ["whole", "int", "long", "real", "float", "double"]


def is_integer(dtype: str) -> bool:
    return dtype in INTEGER_LIMITS


def literal_dtype(value: Number) -> str:
    return "real" if isinstance(value, float) else "whole" if value.real < 2**31 else "long"


def refuse_complex(op: str, *operands: str) -> None:
    if op not in ON_COMPLEX and PARTS.keys() & operands:
        raise Fault(f"'{op}' takes no complex number")


def require_holds(target: str, given: str) -> None:
    if given in PARTS and target not in PARTS:
        raise Fault(f"{target} cannot hold a complex number")


def result_dtype(op: str, *operands: str) -> str:
    refuse_complex(op, *operands)
    part = part_dtype(op, *(PARTS.get(dtype, dtype) for dtype in operands))
    if op != "complex" and (op in GIVING_REALS or not PARTS.keys() & operands):
        return part
    return next(dtype for dtype in PARTS if PARTS[dtype] == part)


def part_dtype(op: str, *operands: str) -> str:
    dtype = max(operands, key=WIDENING.index)
    if op in REAL_ONLY and is_integer(dtype):
        dtype = "real"
    return "double" if dtype == "real" and {"int", "long"} & set(operands) else dtype


def convert(value: Number, dtype: str) -> Number:
    if part := PARTS.get(dtype):
        return complex(convert(value.real, part), convert(value.imag, part))
    if isinstance(value, complex):
        raise Fault(f"{dtype} cannot hold {value}")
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


def either(on_reals: Callable[..., Number], on_complex: Callable[..., Number]) -> Function:
    def chosen(*arguments: Number) -> Number:
        if not any(isinstance(each, complex) for each in arguments):
            return on_reals(*arguments)
        try:
            return on_complex(*arguments)
        except (ArithmeticError, ValueError):
            raise Fault("the interpreter has no complex infinity") from None

    return chosen


def divide(a: Real, b: Real) -> Real:
    return a / b if b else a * math.copysign(math.inf, b)


def power(a: Real, b: Real) -> Real:
    result = math.inf if a == 0 and b < 0 else ieee(math.pow)(a, b)
    return -abs(result) if a < 0 and b % 2 == 1 else result


def remainder(a: Real, b: Real) -> Real:
    if isinstance(a, float):
        return ieee(math.fmod)(a, b)
    return (abs(a) % abs(b)) * (-1 if a < 0 else 1) if b else 0


def quotient(a: Real, b: Real) -> Real:
    return (a - remainder(a, b)) // b if b else 0


def logarithm(function: Callable[[float], float], pole: int = 0) -> Function:
    return lambda a: -math.inf if a == pole else ieee(function)(a)


def rounding(function: Callable[[float], int]) -> Function:
    return lambda a: function(a) if math.isfinite(a) else a


BINARY: dict[str, Function] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": either(divide, operator.truediv),
    "%": remainder,
    "div": quotient,
    "pow": either(power, operator.pow),
    "complex": lambda a, b: complex(a.real, b.real),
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
REAL_FUNCTIONS: dict[str, Function] = {
    "sqrt": either(ieee(math.sqrt), cmath.sqrt),
    "exp": either(ieee(math.exp), cmath.exp),
    "expm1": ieee(math.expm1),
    "log": either(logarithm(math.log), cmath.log),
    "log2": logarithm(math.log2),
    "log1p": logarithm(math.log1p, pole=-1),
    "sin": either(ieee(math.sin), cmath.sin),
    "cos": either(ieee(math.cos), cmath.cos),
    "tan": ieee(math.tan),
    "atan": math.atan,
    "tanh": either(math.tanh, cmath.tanh),
    "erf": math.erf,
}
REAL_ONLY = ("/", "pow", "complex", "angle", *REAL_FUNCTIONS)
GIVING_REALS = ("abs", "real", "imag", "angle")
ON_COMPLEX = (
    *("+", "-", "*", "/", "pow", "==", "!=", "&&", "||", "and", "or"),
    *("first", "second", "pair", "any", "conj", "sqrt", "exp", "log", "sin", "cos", "tanh"),
    *("COUNT", "CUMSUM", "has", "full", "select", "where", *GIVING_REALS),
)
UNARY: dict[str, Function] = {
    "-": operator.neg,
    "abs": abs,
    "real": lambda a: a.real,
    "imag": lambda a: a.imag,
    "conj": lambda a: a.conjugate(),
    "angle": cmath.phase,
    "sign": lambda a: a if math.isnan(a) else (a > 0) - (a < 0),
    "floor": rounding(math.floor),
    "ceil": rounding(math.ceil),
    "rint": rounding(round),
    **REAL_FUNCTIONS,
}
