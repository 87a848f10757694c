"""The statement that takes part of a tensor."""

from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halley._code import convert
from halley._inputs import adopt
from halley._native import Value
from halley._operands import LARGEST_INDEX, Operand, assign, rebuild
from halley._types import access, decode, make_long

# A search for one coordinate takes about as long as a walk over this many.
_ENTRIES_PER_SEARCH = 16
# How many arrays a kind of level has, if not two.
_ARRAY_COUNTS = {"D": 0, "S": 1}
_TURNED = {"CSR": "CSC", "CSC": "CSR"}


class Gather:
    """A statement in the making. The result's dimensions are added in order.

    A gather would have to sort the coordinates of a compressed level. Where those that stay
    keep their order, the statement only selects them, and they are renumbered afterwards.
    """

    def __init__(self, source: Operand, compressed: Container[int]) -> None:
        self.source, self.compressed = source, compressed
        self.arguments = {"a": source.value}
        self.subscripts: list[str] = []
        self.conditions: list[str] = []
        # The result's sizes, before and after that, and a new coordinate in terms of `c[i0]`.
        self.sizes: list[int] = []
        self.shape: list[int] = []
        self.renumberings: dict[int, str] = {}
        self.reversed: set[int] = set()
        # Two transposes take less time than a sort of each row.
        self.is_better_turned = False

    def add_dimension(self, size: int, former: int | None = None) -> str:
        """Return the new index."""
        self.shape.append(size)
        self.sizes.append(size if former is None else former)
        return f"i{len(self.shape) - 1}"

    def take(self, given: int | NDArray[Any]) -> str:
        """Return the name of a new argument."""
        name = f"p{len(self.arguments)}"
        self.arguments[name] = make_long(given) if isinstance(given, int) else adopt(given, True)
        return name

    def should_select(self, count: int) -> bool:
        """Return whether to, for `count` coordinates of the next dimension."""
        layout = self.source.layout
        level = layout.dimensions.index(len(self.subscripts))
        is_long = level > 0 or count > self.source.value.lengths[-1] // _ENTRIES_PER_SEARCH
        return is_long and layout.levels[level] != "D" and len(self.shape) in self.compressed

    def select(self, size: int, count: int, condition: str, renumbering: str) -> None:
        """Add a dimension that keeps `count` coordinates. Both texts have `{0}` for one."""
        self.renumberings[len(self.shape)] = renumbering.format("c[i0]")
        self.subscripts.append(self.add_dimension(count, size))
        self.conditions.append(condition.format(self.subscripts[-1]))

    def cut(self, part: slice, size: int) -> None:
        """Add a slice, and its dimension."""
        taken = range(*part.indices(size))
        if taken == range(size):
            self.subscripts.append(self.add_dimension(size))
            return
        selects = self.should_select(len(taken))
        if selects and taken.step < 0:
            self.reversed.add(len(self.shape))
            taken = taken[::-1]
        step, start = taken.step if len(taken) > 1 else 1, self.take(taken.start)
        if selects:
            last = self.take(taken[-1] if taken else -1)
            condition, offset = f"{{0}} >= {start} && {{0}} <= {last}", f"{{0}} - {start}"
            if step > 1:
                stride = self.take(step)
                condition += f" && ({offset}) % {stride} == 0"
                offset = f"div({offset}, {stride})"
            self.select(size, len(taken), condition, offset)
        else:
            index = self.add_dimension(len(taken))
            scaled = index if step == 1 else f"{self.take(step)} * {index}"
            self.subscripts.append(f"{scaled} + {start}")

    def pick(self, part: NDArray[Any], shape: tuple[int, ...], names: list[str]) -> None:
        """Add a subscript for coordinates that are broadcast to `shape`, with these indices."""
        own = zip(part.shape[::-1], shape[::-1], names[::-1], strict=False)
        kept = {name: size for size, whole, name in own if size == whole}
        coordinates = part.reshape([*kept.values()][::-1]) if kept else int(part.item())
        self.subscripts.append(access(self.take(coordinates), [*kept][::-1]))

    def pick_alone(self, part: NDArray[Any], size: int) -> None:
        """Add the key's only list, which is a vector, and its dimension."""
        is_modest = size <= self.source.value.lengths[-1]
        if is_modest and self.should_select(part.size) and (part[1:] > part[:-1]).all():
            numbers = np.full(size, -1, np.int64 if size > LARGEST_INDEX else np.int32)
            numbers[part] = np.arange(part.size)
            number = f"{self.take(numbers)}[{{0}}]"
            self.select(size, part.size, f"{number} >= 0", number)
        else:
            is_long = is_modest and part.size * _ENTRIES_PER_SEARCH > size
            self.is_better_turned = is_long and self.should_select(part.size)
            self.pick(part, part.shape, [self.add_dimension(part.size)])

    def run(self, format: str) -> Value:
        """Return the result."""
        result = self.source.layout.type._replace(rank=len(self.shape), format=format)
        expression = access("a", self.subscripts)
        if self.is_better_turned and self.source.layout.type == result and format in _TURNED:
            turned = result._replace(format=_TURNED[format])
            arguments = self.arguments | {"a": convert(self.source.value, turned)}
            return convert(assign(expression, arguments, turned, self.shape), result)
        if not self.conditions:
            return assign(expression, self.arguments, result, self.shape)
        expression = f"select({expression}, {' && '.join(self.conditions)})"
        selected = assign(expression, self.arguments, result, self.sizes)
        layout, vectors, at = decode(selected.code), selected.vectors(), -1
        scalars = {name: each for name, each in self.arguments.items() if name != "a"}
        for kind, dimension in zip(layout.levels, layout.dimensions, strict=True):
            at += _ARRAY_COUNTS.get(kind, 2)
            if renumbering := self.renumberings.get(dimension):
                vector = decode(vectors[at].code).type
                vectors[at] = assign(renumbering, scalars | {"c": vectors[at]}, vector)
        value = rebuild(selected, self.shape, vectors)
        if not self.reversed:
            return value
        names = [f"k{at}" for at in range(result.rank)]
        places = [f"n{at} - 1 - {k}" if at in self.reversed else k for at, k in enumerate(names)]
        return assign(access("a", names), {"a": value}, result, self.shape, tuple(places))
