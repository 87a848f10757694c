"""Random computed subscripts. Each form uses all of `indices`, in a dimension of the given size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .draft import Draft, Indices, Variable
from .expressions import access, coordinate

SubscriptForm = Callable[[Draft, Indices, int], str]


def whole_input(draft: Draft, indices: Indices, coordinates: Sequence[int] = ()) -> Variable:
    """Of an integer type, whatever the program's palette."""
    tensor = draft.new_input(indices)
    tensor.dtype, tensor.coordinates = draft.dice.pick("int", "long"), coordinates
    return tensor


def affine(draft: Draft, indices: Indices, size: int) -> str:
    """May pass an edge."""
    dice = draft.dice
    offset = dice.pick("0", "1", "1", "2", str(size // 2), *draft.counters)
    if len(indices) == 1:
        linear = dice.pick("{}", "{}", "{}", "2 * {}", "div({}, 2)", f"{size - 1} - {{}}")
    else:
        width = draft.sizes[indices[1]]
        linear = dice.pick("{} + {}", "{} - {}", "2 * {} + {}", f"{width} * {{}} + {{}}")
    return f"{linear.format(*indices)} {dice.pick('+', '-')} {offset}"


def confined(draft: Draft, indices: Indices, size: int) -> str:
    """Wraps around an edge, or stops at it."""
    form = draft.dice.pick(f"abs({{}}) % {size}", f"max(min({{}}, {size - 1}), 0)")
    return form.format(affine(draft, indices, size))


def looked_up(draft: Draft, indices: Indices, size: int) -> str:
    return whole_input(draft, indices, range(max(size, 1))).at(indices)


def selected(draft: Draft, indices: Indices, size: int) -> str:
    """Leaves out the -1s."""
    lookup = whole_input(draft, indices, range(-1, size)).at(indices)
    return f"select({lookup}, {lookup} >= 0)"


def nested(draft: Draft, indices: Indices, size: int) -> str:
    label = draft.dice.choice(list(draft.sizes))
    inner = subscript(draft, indices, draft.sizes[label], [affine, looked_up, selected])
    return whole_input(draft, [label], range(max(size, 1))).at([inner])


def combined(draft: Draft, indices: Indices, size: int) -> str:
    dice, first = draft.dice, looked_up(draft, indices[:1], size)
    second = dice.pick(indices[-1], looked_up(draft, indices[-1:], size))
    if dice.chance(0.25):
        return f"where({access(draft, indices)}, {first}, {second} % {size})"
    return f"({dice.pick('', '2 * ')}{first} {dice.pick('+', '.*')} {second}) % {size}"


def ordered(draft: Draft, indices: Indices, size: int) -> str:
    dice, index = draft.dice, draft.dice.choice(indices)
    if dice.chance(0.25):
        return f"TOP({looked_up(draft, indices, size)}, {index}, {dice.pick(1, 2, 3)})"
    form = dice.pick("RANK({}, {})", "RANK({}, {})", "abs(CUMSUM(has({}), {}) - 1)")
    place = form.format(access(draft, indices), index)
    return place if draft.sizes[index] <= size else f"{place} % {size}"


INSIDE: list[SubscriptForm] = [confined, *[looked_up] * 4, selected, nested, combined, ordered]
ANYWHERE: list[SubscriptForm] = [*[affine] * 6, *INSIDE]


def subscript(draft: Draft, indices: Indices, size: int, forms: Sequence[SubscriptForm]) -> str:
    # An empty reduction has an entry if its operand has all of them, which an edge leaves open.
    if 0 in draft.sizes.values():
        return looked_up(draft, indices, size)
    return draft.dice.choice(forms)(draft, indices, size)


@dataclass
class Subscripts:
    # Of the dimensions that they subscript.
    labels: Indices
    texts: list[str]
    used: Indices


def subscripts(
    draft: Draft, first: Indices, others: Indices, forms: Sequence[SubscriptForm]
) -> Subscripts:
    """One is computed from `first`. Up to two more are fixed, or made of `others`."""
    dice, used = draft.dice, list(first)
    label = dice.pick(first[0], dice.choice(list(draft.sizes)))
    dimensions = [(label, subscript(draft, first, draft.sizes[label], forms))]
    for index in dice.shuffled([*others, dice.choice(others)])[: dice.pick(0, 0, 1, 1, 1, 2)]:
        if dice.chance(0.12):
            dimensions.append((index, coordinate(draft, index)))
            continue
        is_bare = dice.chance(0.5)
        dimensions.append(
            (index, index if is_bare else subscript(draft, [index], draft.sizes[index], forms))
        )
        used.append(index)
    labels, texts = map(list, zip(*dice.shuffled(dimensions), strict=True))
    return Subscripts(labels, texts, list(dict.fromkeys(used)))


def any_subscripts(draft: Draft, indices: Indices, forms: Sequence[SubscriptForm]) -> Subscripts:
    shuffled, count = draft.dice.shuffled(indices), draft.dice.pick(1, 1, 1, 2)
    return subscripts(draft, shuffled[:count], shuffled[count:] or shuffled, forms)
