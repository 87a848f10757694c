"""Random statements with many operands and indices, which give the planner choices."""

from itertools import islice

from .draft import Draft, Indices, Lines
from .expressions import SEMIRINGS, access, expression, part_of
from .formats import named
from .statements import mask


def connected_subscripts(draft: Draft) -> list[Indices]:
    """Two to five lists, each of which shares an index with an earlier one."""
    dice = draft.dice
    factors = [dice.some(draft.sizes)]
    for _ in range(dice.pick(1, 1, 2, 2, 3, 4)):
        shared = dice.shuffled(dice.choice(factors))[: dice.pick(1, 1, 2)]
        others = dice.shuffled(draft.spare(shared))[: dice.pick(0, 1, 1, 2)]
        factors.append(dice.shuffled(shared + others))
    return factors


def paired_subscripts(draft: Draft) -> list[Indices]:
    """Two lists, as of a matrix product in which each side may be several indices, or none."""
    dice, unused = draft.dice, iter(draft.dice.shuffled(draft.sizes))
    inner, rows, columns = (list(islice(unused, dice.pick(n, 1, 1, 2))) for n in (1, 0, 1))
    return [dice.shuffled(rows + inner), dice.shuffled(inner + columns)]


def factor_subscripts(draft: Draft) -> list[Indices]:
    return draft.dice.pick(connected_subscripts, paired_subscripts)(draft)


def result_indices(draft: Draft, subscripts: list[Indices]) -> Indices:
    """Those that no product can reduce, and sometimes one more."""
    uses = [index for indices in subscripts for index in indices]
    lone = [index for index in uses if uses.count(index) == 1]
    extra = draft.dice.sample(uses, draft.dice.pick(0, 0, 1) if lone else 1)
    return draft.dice.shuffled(dict.fromkeys(lone + extra))


def network(draft: Draft) -> Lines:
    dice, subscripts = draft.dice, factor_subscripts(draft)
    operator = dice.pick(" * ", f" @({dice.choice(SEMIRINGS)}) ")
    product = operator.join(access(draft, indices) for indices in subscripts)
    kept = result_indices(draft, subscripts)
    masked = mask(draft, kept, probability=0.5)
    return [f"{draft.receiver(kept).at(kept)}{masked} {dice.pick('=', '=', '+=')} {product};"]


def dense_network(draft: Draft) -> Lines:
    """Parts of it may go to BLAS."""
    subscripts = factor_subscripts(draft)
    product = " * ".join(draft.new_input(s, named("Dense", len(s))).at(s) for s in subscripts)
    kept = result_indices(draft, subscripts)
    return [f"{draft.new_result(kept, named('Dense', len(kept))).at(kept)} = {product};"]


def long_merge(draft: Draft) -> Lines:
    """Unions and intersections of four to seven operands, most with the same indices."""
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    right = expression(draft, indices, 1)
    for _ in range(dice.randint(3, 6)):
        operand = access(draft, dice.pick(indices, indices, part_of(draft, indices)))
        right += f" {dice.pick('+', '-', '.*', '@|(max)', '@(min)')} {operand}"
    return [f"{draft.new_result(indices).at(indices)}{mask(draft, indices)} = {right};"]
