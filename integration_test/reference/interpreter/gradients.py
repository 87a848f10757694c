"""`grad`, by finite differences. They say nothing at a kink or a jump, so those are refused."""

import math
from collections.abc import Callable
from dataclasses import replace

from .fault import Fault
from .values import Scalar, Value

STEP = 2**-11


def slope(function: Callable[[float], float], middle: float, is_checked: bool) -> float:
    """The derivative at 0, where the function is `middle`, to the fourth order."""
    far_left, left, right, far_right = (function(STEP * n) for n in (-2, -1, 1, 2))
    found = (8 * (right - left) - (far_right - far_left)) / (12 * STEP)
    noise = 1e-13 * (1 + abs(middle))
    roughness = abs(far_left + far_right - 4 * (left + right) + 6 * middle)
    if not roughness <= noise + 1e-6 * STEP * abs(found) and is_checked:
        raise Fault("the function is not smooth here")
    return 0.0 if abs(found) * STEP < noise / 10 else found


def gradient(objective: Callable[[Value], float], point: Value, is_checked: bool) -> Value:
    if point.dtype != "double":
        raise Fault("finite differences need doubles")
    if not math.isfinite(middle := objective(point)):
        raise Fault("the function is not finite here")

    def moved(key: tuple[int, ...], by: float) -> Value:
        if isinstance(point, Scalar):
            return replace(point, value=point.value + by)
        return replace(point, stored=point.entries | {key: point.entries[key] + by})

    def slope_at(key: tuple[int, ...]) -> float:
        return slope(lambda by: objective(moved(key, by)), middle, is_checked)

    if isinstance(point, Scalar):
        return replace(point, value=slope_at(()))
    return replace(point, stored={key: slope_at(key) for key in point.entries})
