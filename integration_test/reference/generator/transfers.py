"""Random statements that move whole tensors."""

from ..interpreter.formats import KINDS_WITH_CRD, KINDS_WITH_POS
from .draft import Draft, Lines
from .expressions import number


def copy(draft: Draft) -> Lines:
    source = draft.any_operand()
    return [f"{draft.receiver(source.labels).name} = {source.name};"]


def printed_tensor(draft: Draft) -> Lines:
    return [f"print({draft.any_operand().name});"]


def literal(draft: Draft) -> Lines:
    def nested(shape: list[int]) -> str:
        if not shape:
            return draft.dice.pick("0", number(draft))
        return f"[{', '.join(nested(shape[1:]) for _ in range(shape[0]))}]"

    indices = draft.dice.some(draft.sizes)[:2]
    return [f"{draft.receiver(indices).at(indices)} = {nested(draft.shape(indices))};"]


def repack(draft: Draft) -> Lines:
    """Unpacks a tensor, changes its values, and packs them into another of its format."""
    dice, source = draft.dice, draft.any_operand()
    target = draft.new_result(source.labels, source.format)
    kinds = source.format.meaning.kinds
    count = sum((kind in KINDS_WITH_POS) + (kind in KINDS_WITH_CRD) for kind in kinds)
    values = f"{target.name}_values"
    arrays = {values: source.dtype}
    arrays |= {f"{target.name}_{n}": dice.pick("int", "long") for n in range(count)}
    return [
        *(f"Tensor<{dtype}> {name}([?], Dense);" for name, dtype in arrays.items()),
        f"{', '.join(arrays)} = unpack({source.name});",
        *dice.pick([], [f"{values}[p] = {values}[p] + p % 3;"]),
        f"{target.name} = pack({', '.join(arrays)});",
    ]
