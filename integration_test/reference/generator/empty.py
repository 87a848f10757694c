"""Random statements that look for entries in a tensor that has few or none."""

from .draft import Draft, Indices, Lines
from .expressions import REDUCTIONS, SEMIRINGS, coordinate, part_of
from .formats import dense_beneath
from .statements import mask


def unassigned(draft: Draft, indices: Indices, depth: int) -> str:
    """An operand that is only declared, so its arrays come from no file or kernel."""
    labels = part_of(draft, indices)
    return draft.new_tensor(labels).at(labels)


def row_lookup(draft: Draft) -> Lines:
    """Like `A[i, j] * S[j, r]`, where `A` asks for rows that `S` may lack, and `r` is long."""
    dice, longest = draft.dice, max(draft.sizes, key=lambda label: draft.sizes[label])
    row, shared, extra = dice.shuffled(draft.spare([longest]))
    labels = [shared, longest]
    if dice.chance(0.4):
        labels.insert(dice.randint(0, 2), extra)
    form = dense_beneath(dice, len(labels), is_reordered=False)
    searched = dice.pick(draft.new_tensor, draft.new_input)(labels, form)
    subscripts = [coordinate(draft, i) if i != shared and dice.chance(0.2) else i for i in labels]
    asking = dice.pick([row, shared], [row, shared], [shared, row], [shared])
    left, right = dice.shuffled([draft.new_input(asking).at(asking), searched.at(subscripts)])
    operator = dice.pick(".*", ".*", "+", "@|(max)")
    value = dice.pick(
        f"{left} * {right}",
        f"{left} @({dice.choice(SEMIRINGS)}) {right}",
        f"{dice.choice(REDUCTIONS)}({left} {operator} {right})",
    )
    kept = [i for i in [*asking, *subscripts] if i in draft.spare([shared])]
    if not kept:
        return [f"print({value});"]
    return [f"{draft.new_result(kept).at(kept)}{mask(draft, kept, probability=0.5)} = {value};"]
