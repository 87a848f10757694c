"""Random reads through computed subscripts, and the equalities that stand for them."""

from .draft import Draft, Indices, Lines
from .expressions import REDUCTIONS, SEMIRINGS, expression, number, part_of, spanning
from .formats import often_dense_beneath
from .statements import mask
from .subscripts import ANYWHERE, affine, any_subscripts, looked_up, subscript, subscripts


def gather(draft: Draft, indices: Indices, depth: int) -> str:
    drawn = any_subscripts(draft, indices, ANYWHERE)
    return draft.operand(drawn.labels).at(drawn.texts)


def stencil(draft: Draft, indices: Indices, depth: int) -> str:
    """One tensor, shifted in several ways."""
    dice, own = draft.dice, part_of(draft, indices)
    tensor = draft.operand(own)

    def shifted() -> str:
        moved = dice.some(own)
        return tensor.at(
            [subscript(draft, [i], draft.sizes[i], [affine]) if i in moved else i for i in own]
        )

    operator = dice.pick(" + ", " + ", " - ", " .* ", " @|(min) ")
    return f"({operator.join(shifted() for _ in range(dice.pick(2, 2, 3)))})"


def slide(draft: Draft, indices: Indices) -> tuple[str, str]:
    """A gather that also uses a spare index, and that index."""
    dice, spare = draft.dice, draft.dice.choice(draft.spare(indices))
    first = dice.pick([spare], *[[dice.choice(indices), spare]] * 3)
    drawn = subscripts(draft, first, indices, [*[affine] * 8, *ANYWHERE])
    return draft.operand(drawn.labels).at(drawn.texts), spare


def window(draft: Draft, indices: Indices, depth: int) -> str:
    """A convolution, or a pooling whose index takes its label's size."""
    dice, (sliding, spare) = draft.dice, slide(draft, indices)
    if dice.chance(0.4):
        return f"{dice.choice(REDUCTIONS)}({sliding})"
    weights = spanning(draft, [spare, *dice.some(indices)[: dice.pick(0, 0, 1)]], 0)
    operator = dice.pick(" * ", " * ", f" @({dice.choice(SEMIRINGS)}) ")
    return f"({operator.join(dice.shuffled([sliding, weights]))})"


def extreme_past_edge(draft: Draft) -> Lines:
    """The identity fills the target's dense levels, but not where a zero was dropped."""
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    (sliding, spare), add = slide(draft, indices), dice.pick("min", "max")
    right = f"{add.upper()}({sliding})"
    if dice.chance(0.3):
        right = f"{sliding} @({add}, +) {spanning(draft, [spare], 0)}"
    masked = mask(draft, indices, 0.1)
    target = draft.new_result(indices, often_dense_beneath(dice, len(indices)))
    return [f"{target.at(indices)}{masked} = {right};"]


def equality(draft: Draft, index: str, indices: Indices) -> str:
    """Has `index` alone on one side."""
    dice = draft.dice
    others = dice.shuffled(other for other in indices if other != index)[: dice.pick(1, 1, 1, 2)]
    form = dice.pick(affine, affine, looked_up)
    solution = form(draft, others, draft.sizes[index] + 1) if others else number(draft)
    return f"({' == '.join(dice.shuffled([index, solution]))})"


def limited_by_equality(draft: Draft, indices: Indices, depth: int) -> str:
    test = equality(draft, draft.dice.choice(indices), indices)
    form = draft.dice.pick("select({0}, {1})", "select({0}, {1})", "({0} .* {1})", "({1} .* {0})")
    return form.format(expression(draft, indices, depth - 1), test)


def summed_equality(draft: Draft, indices: Indices, depth: int) -> str:
    dice, spare = draft.dice, draft.dice.choice(draft.spare(indices))
    every = [*part_of(draft, indices), spare]
    test = equality(draft, dice.pick(spare, dice.choice(every)), every)
    form = dice.pick(
        "({0} * {1})", "SUM({1} .* {0})", "SUM(select({0}, {1}))", "MAX(select({0}, {1}))"
    )
    return form.format(spanning(draft, [spare, *every[: dice.pick(0, 0, 1)]], 0), test)


def bands(draft: Draft) -> Lines:
    dice = draft.dice
    indices = dice.shuffled(draft.sizes)[: dice.pick(1, 2, 2, 2, 3)]
    terms = [
        dice.pick("", f"{number(draft)} * ") + equality(draft, dice.choice(indices), indices)
        for _ in range(dice.pick(1, 2, 3))
    ]
    right = dice.pick(" + ", " - ").join(terms)
    stored = f"{draft.receiver(indices).at(indices)} {dice.pick('=', '=', '+=')} {right};"
    if dice.chance(0.7):
        return [stored]
    return [stored, f"print(SUM(({right}) .* {spanning(draft, indices, 0)}));"]
