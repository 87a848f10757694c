"""Random statements that change a tensor or a scalar, in whole or in part, with every assigner."""

from .draft import Draft, Indices, Lines, Variable
from .expressions import coordinate, expression, number, scalar
from .statements import mask
from .subscripts import INSIDE, affine, any_subscripts

FOLDS = ["+=", "-=", "min=", "max="]
SCALINGS = ["*=", "/="]


def assigned(assigner: str, right: str) -> str:
    """A divisor is never -0, as the sign of a zero is not promised."""
    return f"{assigner} abs({right});" if assigner == "/=" else f"{assigner} {right};"


def right_side(draft: Draft, indices: Indices) -> str:
    if draft.dice.chance(0.2):
        return draft.dice.pick(number(draft), draft.dice.choice(indices))
    return expression(draft, indices, draft.dice.pick(0, 0, 1, 1, 2))


def target_mask(draft: Draft, target: Variable, assigner: str) -> str:
    """Often the target's own."""
    if assigner in SCALINGS:
        return ""
    if draft.dice.chance(0.2):
        return f"<{draft.dice.pick('', '', '', '!')}{target.name}>"
    return mask(draft, target.labels)


def change(
    draft: Draft, labels: Indices, subscripts: list[str], assigner: str, right: str
) -> Lines:
    target = (
        draft.overwrite(draft.operand(labels))
        if draft.dice.chance(0.8)
        else draft.new_result(labels)
    )
    masked = target_mask(draft, target, assigner)
    return [f"{target.at(subscripts)}{masked} {assigned(assigner, right)}"]


def compound(draft: Draft) -> Lines:
    """On a whole tensor, or on a diagonal."""
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    labels = (
        dice.shuffled([*indices, indices[0]]) if len(indices) < 3 and dice.chance(0.4) else indices
    )
    return change(
        draft, labels, labels, dice.pick(*FOLDS[2:], *SCALINGS), right_side(draft, indices)
    )


def slice_assignment(draft: Draft) -> Lines:
    dice = draft.dice
    labels = dice.shuffled(draft.sizes)[: dice.pick(2, 2, 3)]
    bare = dice.shuffled(labels)[: dice.randrange(1, len(labels))]
    subscripts = [label if label in bare else coordinate(draft, label) for label in labels]
    assigner = dice.pick("=", "=", "=", *FOLDS, *SCALINGS)
    return change(draft, labels, subscripts, assigner, right_side(draft, bare))


def scatter(draft: Draft) -> Lines:
    dice = draft.dice
    drawn = any_subscripts(draft, dice.some(draft.sizes), [affine, *INSIDE])
    assigner = dice.pick("=", "=", "+=", *FOLDS)
    if assigner == "=" and dice.chance(0.4):
        # Entries that land on one place are then equal, so any of them may be kept.
        right = draft.operand(drawn.labels).at(drawn.texts)
    else:
        right = right_side(draft, drawn.used)
    return change(draft, drawn.labels, drawn.texts, assigner, right)


def compound_scalar(draft: Draft) -> Lines:
    """On a scalar, or on a single entry."""
    dice, value = draft.dice, scalar(draft)
    if dice.chance(0.4):
        target = dice.choice([*draft.scalars] or [draft.new_scalar()])
    else:
        tensor = draft.overwrite(draft.any_operand())
        target = tensor.at([coordinate(draft, label) for label in tensor.labels])
    return [f"{target} {assigned(dice.pick(*FOLDS[2:], *SCALINGS), value)}"]
