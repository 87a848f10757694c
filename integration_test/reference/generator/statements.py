"""Random statements that compute a tensor or a scalar."""

from . import expressions
from .draft import Draft, Indices, Lines, Variable
from .expressions import expression, number, scalar, spanning
from .formats import named

DEEPEST_NESTING = 2


def some_statements(draft: Draft, count: int) -> Lines:
    blocks = draft.tier.blocks if draft.nesting < DEEPEST_NESTING else []
    forms = draft.dice.choices([*draft.tier.statements, *blocks], k=count)
    return [line for form in forms for line in form(draft)]


def mask(draft: Draft, indices: Indices, probability: float = 0.25) -> str:
    dice = draft.dice
    if not (draft.tier.has_extras and dice.chance(probability)):
        return ""
    hint = dice.pick("", "", ", push", ", pull")
    return f"<{dice.pick('', '', '!')}{draft.operand(indices).name}{hint}>"


def sparse_times_dense(draft: Draft) -> Lines:
    """One operand of any format, and a result that is dense or has that operand's pattern."""
    dice, source = draft.dice, draft.new_input(draft.dice.some(draft.sizes))
    keeps_pattern = dice.chance(0.4)
    factors, used = [source.at(source.labels)], dict.fromkeys(source.labels)
    for _ in range(dice.pick(1, 1, 2)):
        indices = dice.some(source.labels if keeps_pattern else draft.sizes)
        factors.append(draft.new_input(indices, named("Dense", len(indices))).at(indices))
        used |= dict.fromkeys(indices)
    kept = source.labels if keeps_pattern else dice.some(used)
    target = draft.new_result(kept, source.format if keeps_pattern else named("Dense", len(kept)))
    operator = " .* " if keeps_pattern else " * "
    return [f"{target.at(kept)} = {operator.join(dice.shuffled(factors))};"]


def assignment(draft: Draft) -> Lines:
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    right, masked = expression(draft, indices, dice.pick(0, 1, 1, 1, 2, 2, 3)), mask(draft, indices)
    if dice.chance(0.25):
        target, sign = draft.overwrite(draft.operand(indices)), dice.pick("=", "+=", "-=")
    else:
        target, sign = draft.new_result(indices), "="
    return [f"{target.at(indices)}{masked} {sign} {right};"]


def outermost_reduction(draft: Draft) -> Lines:
    """Its identity fills the target's dense levels."""
    indices = draft.dice.some(draft.sizes)
    form = draft.dice.pick(expressions.reduction, expressions.semiring_product)
    right, masked = form(draft, indices, 1), mask(draft, indices)
    return [f"{draft.new_result(indices).at(indices)}{masked} = {right};"]


def rounded_function(draft: Draft) -> Lines:
    """Outermost, because nothing exact can be computed from its result."""
    indices = draft.dice.some(draft.sizes)
    form = draft.dice.pick(
        "sqrt({})", "exp({} % 5)", "log({})", "log1p({})", "sin({} % 5)", "tanh({} % 5)", "{} / 3"
    )
    right = form.format(expression(draft, indices, 1))
    return [f"{draft.new_result(indices).at(indices)} = {right};"]


def diagonal(draft: Draft) -> Lines:
    indices = draft.dice.some(draft.sizes)[:2]
    repeated = draft.dice.shuffled([*indices, indices[0]])
    right, target = expression(draft, indices, 1), draft.receiver(repeated)
    return [f"{target.at(repeated)} {draft.dice.pick('=', '+=')} {right};"]


def printed_sum(draft: Draft) -> Lines:
    indices = draft.dice.some(draft.sizes)
    return [f"print(SUM({spanning(draft, indices, 1)} .* {expression(draft, indices, 0)}));"]


def element_wise(draft: Draft, source: Variable, indices: Indices) -> str:
    operator = draft.dice.pick("+", ".*", "@(-)", "@|(min)")
    other = draft.dice.pick(number(draft), draft.new_input(indices, source.format).at(indices))
    return f"{source.at(indices)} {operator} {other}"


def pipeline(draft: Draft) -> Lines:
    """A temporary with one user, which invites fusion."""
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    kept, source = dice.some(indices), draft.operand(indices)
    is_simple = dice.chance(0.6)
    first = element_wise(draft, source, indices) if is_simple else expression(draft, indices, 2)
    other = expression(draft, indices, 0)
    # Kept from the draft's list of results, so that little else uses or prints it.
    temporary = draft.new_tensor(indices, source.format if is_simple else None).at(indices)
    second = f"{temporary} {dice.pick('+', '-', '.*', '.*', '@|(max)')} {other}"
    if len(kept) < len(indices):
        second = f"{dice.pick('SUM', 'SUM', 'MAX', 'COUNT')}({second})"
    return [f"{temporary} = {first};", f"{draft.receiver(kept).at(kept)} = {second};"]


def shared_pattern(draft: Draft) -> Lines:
    """Combines a tensor with one made from it, which has its pattern unless filtered."""
    dice, source = draft.dice, draft.any_operand()
    indices, original = source.labels, source.at(source.labels)
    along_fibre = source.at([*indices[:-1], "last"])
    derivation = dice.pick(
        f"{original} * {number(draft)}",
        f"{original} @(+) {dice.choice(indices)}",
        f"{original} @(-) MAX({along_fibre})",
        f"select({original}, {original} > 0)",
    )
    derived = draft.new_result(indices, dice.pick(source.format, source.format, None)).at(indices)
    target = (
        draft.overwrite(source) if dice.chance(0.4) else draft.new_result(indices, source.format)
    )
    operator = dice.pick("+", "-", ".*", "@|(min)")
    return [
        f"{derived} = {derivation};",
        f"{target.at(indices)} = {original} {operator} {derived};",
    ]


def update(draft: Draft) -> Lines:
    """Reads its own target, which invites writing in place."""
    dice, tensor = draft.dice, draft.any_operand()
    indices, target = list(dict.fromkeys(tensor.labels)), tensor.at(tensor.labels)
    change = expression(draft, indices, dice.pick(0, 0, 1))
    draft.overwrite(tensor)
    if dice.chance(0.5):
        return [f"{target}{mask(draft, tensor.labels)} {dice.pick('+=', '-=')} {change};"]
    left, right = dice.shuffled([target, change])
    return [f"{target} = {left} {dice.pick('+', '-', '.*', '@|(min)', '@|(second)')} {right};"]


def single_entry(draft: Draft) -> Lines:
    value, tensor = scalar(draft), draft.overwrite(draft.any_operand())
    element = tensor.at([expressions.coordinate(draft, label) for label in tensor.labels])
    return [f"{element} {draft.dice.pick('=', '=', '+=', '-=')} {value};"]


def scalar_assignment(draft: Draft) -> Lines:
    value = scalar(draft)
    return [f"{draft.new_scalar()} {draft.dice.pick('=', '+=')} {value};"]
