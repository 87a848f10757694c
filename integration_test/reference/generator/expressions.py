"""Random expressions. Each form leaves only `indices`, or some of them, unreduced."""

from .draft import Draft, Indices

COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
OPERATIONS = ["+", "-", "*", "min", "max", "first", "second", "pair", "and", "or"]
# `any` goes only with `pair`, where it cannot matter which input it gives.
SEMIRINGS = ["min,+", "max,+", "max,*", "+,pair", "any,pair", "max,min", "or,and"]
REDUCTIONS = ["SUM", "SUM", "MIN", "MAX", "COUNT", "ARGMIN", "ARGMAX"]


def expression(draft: Draft, indices: Indices, depth: int) -> str:
    # With every index in use, none would be left to reduce.
    if depth <= 0 or not draft.spare(indices):
        return access(draft, part_of(draft, indices))
    return draft.dice.choice(draft.tier.expressions)(draft, indices, depth)


def two_operands(draft: Draft, indices: Indices, depth: int) -> list[str]:
    depths = draft.dice.shuffled([depth - 1, draft.dice.randrange(depth)])
    return [expression(draft, indices, operand_depth) for operand_depth in depths]


def part_of(draft: Draft, indices: Indices) -> Indices:
    if draft.tier.hypersparse or draft.dice.chance(0.3):
        return draft.dice.pick(indices, draft.dice.shuffled(indices))
    return draft.dice.some(indices)


def access(draft: Draft, indices: Indices) -> str:
    """May use a diagonal or a slice of a tensor that has one more dimension."""
    dice, labels, subscripts = draft.dice, list(indices), list(indices)
    if draft.tier.has_extras and len(indices) < 3 and dice.chance(0.12):
        label, place = dice.choice(indices), dice.randint(0, len(indices))
        labels.insert(place, label)
        subscripts.insert(place, dice.pick(label, coordinate(draft, label)))
    return draft.operand(labels).at(subscripts)


def coordinate(draft: Draft, label: str) -> str:
    size = draft.sizes[label]
    if draft.counters and draft.dice.chance(0.7):
        return f"{draft.dice.choice(draft.counters)} % {size}"
    return str(draft.dice.pick(0, size - 1, size // 2))


def number(draft: Draft) -> str:
    halves = ["0.5", "0"] if draft.tier.has_extras else []
    return draft.dice.pick("2", "3", "-1", *halves, *draft.scalars, *draft.counters)


def scaled(draft: Draft, indices: Indices, depth: int) -> str:
    left, right = draft.dice.shuffled([number(draft), expression(draft, indices, depth - 1)])
    return f"({left} * {right})"


def hadamard(draft: Draft, indices: Indices, depth: int) -> str:
    left, right = two_operands(draft, indices, depth)
    return f"({left} {draft.dice.pick('.*', '.*', '*')} {right})"


def plain_sum(draft: Draft, indices: Indices, depth: int) -> str:
    left, right = two_operands(draft, indices, depth)
    return f"({left} {draft.dice.pick('+', '-')} {right})"


def any_binary(draft: Draft, indices: Indices, depth: int) -> str:
    dice, (left, right) = draft.dice, two_operands(draft, indices, depth)
    return dice.pick(
        f"({left} @({dice.choice(OPERATIONS)}) {right})",
        f"({left} @|({dice.choice(OPERATIONS)}) {right})",
        f"{dice.pick('min', 'max')}({left}, {right})",
    )


def mapped(draft: Draft, indices: Indices, depth: int) -> str:
    form = draft.dice.pick("abs({})", "(-{})", "({} @(+) 1)", "({} % 3)", "floor({} / 2)")
    return form.format(expression(draft, indices, depth - 1))


def filled(draft: Draft, indices: Indices, depth: int) -> str:
    """Has an entry everywhere, whatever its operand has."""
    form = draft.dice.pick("has({})", "full({}, {})", "max({}, {})", "({} + {})", "(!{})")
    return form.format(expression(draft, indices, depth - 1), number(draft))


def comparison(draft: Draft, indices: Indices, depth: int) -> str:
    dice = draft.dice
    left = dice.choice(indices) if dice.chance(0.3) else expression(draft, indices, depth - 1)
    right = dice.pick("0", number(draft), dice.choice(indices))
    return f"({left} {dice.choice(COMPARISONS)} {right})"


def logical(draft: Draft, indices: Indices, depth: int) -> str:
    left, right = two_operands(draft, indices, depth)
    return f"({left} {draft.dice.pick('&&', '||', '<', '!=')} {right})"


def selection(draft: Draft, indices: Indices, depth: int) -> str:
    condition = draft.dice.pick(comparison, comparison, expression)
    return (
        f"select({expression(draft, indices, depth - 1)}, {condition(draft, indices, depth - 1)})"
    )


def spanning(draft: Draft, indices: Indices, depth: int) -> str:
    """An expression that uses every one of `indices`."""
    whole = access(draft, draft.dice.shuffled(indices))
    if depth <= 0 or draft.dice.chance(0.5):
        return whole
    operator = draft.dice.pick("+", "-", ".*")
    # A nested reduction may pick an index that is needed outside, which would then be broadcast.
    other = expression(draft, indices, 0 if draft.tier.hypersparse else depth - 1)
    return f"({whole} {operator} {other})"


def factors(draft: Draft, indices: Indices, depth: int) -> list[str]:
    """Two or three, in which each neighbouring pair shares an index to be reduced."""
    dice = draft.dice
    links = dice.shuffled(draft.spare(indices))[: dice.pick(1, 1, 2)]
    own = [links[max(0, place - 1) : place + 1] for place in range(len(links) + 1)]
    for index in part_of(draft, indices):
        for factor in dice.sample(own, dice.pick(1, 1, 1, 2)):
            factor.append(index)
    return [spanning(draft, factor, depth - 1) for factor in own]


def contraction(draft: Draft, indices: Indices, depth: int) -> str:
    return f"({' * '.join(factors(draft, indices, depth))})"


def semiring_product(draft: Draft, indices: Indices, depth: int) -> str:
    dice = draft.dice
    unusual = f"{dice.pick('+', 'min', 'max', 'and', 'or')},{dice.choice(OPERATIONS)}"
    operator = f" @({dice.pick(unusual, dice.choice(SEMIRINGS))}) "
    return f"({operator.join(factors(draft, indices, depth))})"


def reduction(draft: Draft, indices: Indices, depth: int) -> str:
    own = part_of(draft, indices) + draft.dice.shuffled(draft.spare(indices))[:1]
    return f"{draft.dice.choice(REDUCTIONS)}({spanning(draft, own, depth - 1)})"


def scalar(draft: Draft) -> str:
    """An expression with no index left."""
    dice, tensor = draft.dice, draft.any_operand()
    indices = list(draft.sizes)[: len(tensor.labels)]
    element = tensor.at([coordinate(draft, label) for label in tensor.labels])
    return dice.pick(
        number(draft),
        element,
        f"has({element})",
        f"nnz({tensor.name})",
        f"{dice.pick('SUM', 'MIN', 'MAX', 'COUNT')}({tensor.at(indices)})",
        f"SUM({tensor.at(indices)} {dice.pick('>', '!=')} 0)",
    )
