"""Draws the kernels' speed-ups as an SVG bar chart, on a logarithmic axis."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from suite.ratios import speedups
from suite.results import Results

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 720, 170, 50, 56, 32
_ROW_HEIGHT, _BAR_HEIGHT = 26, 10
_SERIES = (
    ("against the best, with tuned malloc", "#1f6fb2", True),
    ("against the best stock peer", "#e69f00", False),
)


@dataclass(frozen=True)
class _Axis:
    """Runs from one power of two to another."""

    low: int
    high: int

    def x(self, ratio: float) -> float:
        share = (math.log2(ratio) - self.low) / (self.high - self.low)
        return _LEFT + share * (_WIDTH - _LEFT - _RIGHT)


def _text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size}">{escape(words)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def _grid(axis: _Axis, bottom: int) -> Iterator[str]:
    for power in range(axis.low, axis.high + 1):
        x = axis.x(2**power)
        yield _box(x - 0.5, _TOP, 1, bottom - _TOP, "#ddd" if power else "#333")
        yield _text(x, bottom + 18, f"{2**power:g}x", "middle")


def _bars(results: Results, axis: _Axis) -> Iterator[str]:
    for series, (legend, colour, tuned) in enumerate(_SERIES):
        yield _box(_LEFT + 220 * series, 32, _BAR_HEIGHT, _BAR_HEIGHT, colour)
        yield _text(_LEFT + 220 * series + 16, 41, legend)
        for line, ratio in enumerate(speedups(results, "kernels", tuned=tuned).values()):
            y = _TOP + line * _ROW_HEIGHT + 3 + series * _BAR_HEIGHT
            left, right = sorted((axis.x(1), axis.x(ratio)))
            yield _box(left, y, right - left, _BAR_HEIGHT, colour)
            yield _text(right + 4, y + 9, f"{ratio:.2f}", size=10)


def svg(results: Results) -> str:
    """Return the chart. Its bars start at parity, so a loss points left."""
    stock, tuned = speedups(results, "kernels", tuned=False), speedups(results, "kernels")
    powers = [math.log2(ratio) for ratio in (0.5, 2, *stock.values(), *tuned.values())]
    axis = _Axis(math.floor(min(powers)), math.ceil(max(powers)))
    bottom = _TOP + len(stock) * _ROW_HEIGHT
    labels = (
        _text(_LEFT - 10, _TOP + line * _ROW_HEIGHT + 17, f"{row.kernel}, {row.input}", "end")
        for line, row in enumerate(stock)
    )
    size = f'width="{_WIDTH}" height="{bottom + _BOTTOM}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">',
        _box(0, 0, _WIDTH, bottom + _BOTTOM, "#fff"),
        _text(_LEFT, 20, "Halley's speed-up: the peer's time over Halley's", size=14),
        *_grid(axis, bottom),
        *labels,
        *_bars(results, axis),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
