"""Random uses of CUMSUM, RANK, TOP, where, find, div and the functions of one number."""

from ..interpreter.scalars import REAL_FUNCTIONS
from .draft import Draft, Indices, Lines
from .expressions import comparison, coordinate, expression, number, part_of, spanning
from .subscripts import whole_input


def along(draft: Draft, indices: Indices, depth: int) -> str:
    dice, own = draft.dice, part_of(draft, indices)
    operand = spanning(draft, own, depth) if dice.chance(0.6) else expression(draft, own, depth - 1)
    count = dice.pick("0", "1", "1", "2", "2", "3", "99", *draft.counters)
    form = dice.pick("CUMSUM({}, {})", "RANK({}, {})", f"TOP({{}}, {{}}, {count})")
    return form.format(operand, dice.choice(own))


def choice(draft: Draft, indices: Indices, depth: int) -> str:
    dice = draft.dice
    condition = dice.pick(comparison, expression)(draft, indices, depth - 1)
    a, b = (
        number(draft) if dice.chance(0.25) else expression(draft, indices, depth - 1) for _ in "ab"
    )
    return f"where({condition}, {a}, {b})"


def quotient(draft: Draft, indices: Indices, depth: int) -> str:
    def whole() -> str:
        if draft.dice.chance(0.3):
            return draft.dice.pick("2", "-1", "0", "-3", *indices)
        own = part_of(draft, indices)
        return whole_input(draft, own).at(own)

    return f"div({whole()}, {whole()})"


def rounded(draft: Draft, indices: Indices, depth: int) -> str:
    form = draft.dice.pick("ceil({})", "ceil({} / 2)", "rint({})", "rint({} / 2)", "sign({})")
    return form.format(expression(draft, indices, depth - 1))


def real_function(draft: Draft) -> Lines:
    """Outermost and stored as a real, because its last bit is not promised."""
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    right = f"{dice.choice(list(REAL_FUNCTIONS))}({expression(draft, indices, 1)} % 3)"
    target = draft.new_result(indices)
    target.dtype = dice.pick("double", "float")
    return [f"{target.at(indices)} = {right};"]


def search(draft: Draft, index: str) -> str:
    """A `find` along `index`."""
    dice, other = draft.dice, draft.dice.choice(draft.spare([index]))
    if dice.chance(0.3):
        row = coordinate(draft, other)
        return f"find(has({draft.operand([other, index]).at([row, index])}) && {index} < {row} + 2)"
    return f"find({spanning(draft, [index], 2)}{dice.pick('', '', ' > 0', ' == 0')})"


def found(draft: Draft) -> Lines:
    """Its length is known only at run time."""
    dice, index = draft.dice, draft.dice.choice(list(draft.sizes))
    name = f"found{dice.getrandbits(24)}"
    return [
        f"Tensor<{dice.pick('int', 'long')}> {name}([?], Dense);",
        f"{name} = {search(draft, index)};",
        f"print({name});",
        f"print(SUM({draft.operand([index]).at([f'{name}[p]'])}));",
    ]
