"""Random loops that read and write one tensor's entries and slices, and products used by fibre."""

from .draft import Draft, Indices, Lines, Variable
from .expressions import access


def place(draft: Draft, tensor: Variable, pinned: Indices, row: str) -> list[str]:
    """Subscripts with `row` for the first pinned index, and some coordinate for the others."""
    others = {index: f"{draft.dice.pick('t', '0')} % {draft.sizes[index]}" for index in pinned}
    fixed = others | {pinned[0]: row}
    return [fixed.get(index, index) for index in tensor.labels]


def nearby(draft: Draft, tensor: Variable, pinned: Indices) -> str:
    """A slice that may be the one that is written, lie beside it, or be shifted along it."""
    dice = draft.dice
    subscripts = place(draft, tensor, pinned, dice.pick("t", "t - 1", "t - 1", "0", "div(t, 2)"))
    shift = dice.pick("", "", "", " + 1", " - 1")
    return tensor.at([each + shift if each in tensor.labels else each for each in subscripts])


def change(draft: Draft, tensor: Variable, pinned: Indices) -> str:
    dice, free = draft.dice, [index for index in tensor.labels if index not in pinned]
    other = draft.operand(tensor.labels).at(place(draft, tensor, pinned, "t"))
    own = nearby(draft, tensor, pinned)
    value = dice.pick(other, other, own, f"{own} + {other}", f"{own} .* {other}", f"{own} @(+) t")
    mask = f"<{tensor.name}>" if free and dice.chance(0.3) else ""
    target = tensor.at(place(draft, tensor, pinned, "t"))
    return f"{target}{mask} {dice.pick('=', '=', '+=', '-=', 'max=')} {value};"


def step(draft: Draft, tensor: Variable, pinned: Indices) -> str:
    dice, free = draft.dice, [index for index in tensor.labels if index not in pinned]
    rest = [*pinned, *free]
    choices = [change(draft, tensor, pinned)] * 4 + [change(draft, tensor, rest)] * 2
    choices += [f"if (t % 3 == 2) {{ {change(draft, tensor, pinned)} }}"]
    choices += [f"print(SUM({tensor.at(tensor.labels)}), nnz({tensor.name}));"]
    if dice.chance(0.1):
        return f"if (t == 2) {{ {draft.new_result(tensor.labels).name} = {tensor.name}; }}"
    if len(free) == 1:
        fibre = place(draft, tensor, pinned, dice.pick("t", "t - 1"))
        entry = tensor.at(["u" if each in free else each for each in fibre])
        choices += [f"for u in find({tensor.at(fibre)} > 0) {{ {entry} -= u; }}"] * 2
        choices += [f"print(MAX({tensor.at(fibre)}));"]
    return dice.choice(choices)


def sweep(draft: Draft) -> Lines:
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    tensor = draft.overwrite(
        draft.new_tensor(indices) if dice.chance(0.5) else draft.operand(indices)
    )
    # Mostly the first levels, beneath which a slice's entries lie side by side.
    by_level = [tensor.labels[dimension] for dimension in tensor.format.meaning.order]
    pinned = (by_level if dice.chance(0.8) else dice.shuffled(by_level))[: dice.pick(1, 1, 2)]
    size = draft.sizes[pinned[0]]
    counts = dice.pick(f"1, {size}", f"1, {size}", f"1, {size}, 2", f"{size - 1}, 0, -1")
    body = [f"  {step(draft, tensor, pinned)}" for _ in range(dice.pick(1, 1, 2, 3))]
    return [f"for t in range({counts}) {{", *body, "}"]


def product_by_fibre(draft: Draft) -> Lines:
    dice = draft.dice
    row, inner, column = dice.shuffled(draft.sizes)[:3]
    product = f"{access(draft, [row, inner])} * {access(draft, [inner, column])}"
    kept, value = dice.pick(
        ([row], f"{dice.pick('MAX', 'MIN', 'COUNT', 'ARGMAX')}({product})"),
        ([row], f"SUM(abs({product}))"),
        ([row, column], f"{product} > 1"),
        ([row, column], f"abs({product}) + {access(draft, [row, column])}"),
        ([row, column], f"TOP({product}, {column}, {dice.randrange(4)})"),
        ([], f"{dice.pick('SUM', 'MAX')}(abs({product}))"),
    )
    if not kept:
        return [f"print({value});"]
    return [f"{draft.receiver(kept).at(kept)} {dice.pick('=', '=', '+=')} {value};"]
