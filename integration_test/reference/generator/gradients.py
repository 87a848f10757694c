"""A random function of reals, and its gradient."""

from dataclasses import replace

from . import targets
from .draft import Draft, Indices, Lines, Variable
from .expressions import expression, scalar
from .formats import named
from .functions import definition
from .statements import some_statements

# Each is smooth wherever its argument may lie.
SMOOTH = [
    *("tanh({})", "sin({})", "cos({})", "atan({})", "erf({})", "exp(-abs({}))", "pow({}, 2)"),
    *("sqrt(abs({}) + 1)", "log(abs({}) + 1)", "log1p(abs({}))", "log2(abs({}) + 1)"),
    *("expm1(tanh({}))", "tan(tanh({}))", "pow(1.5, tanh({}))", "(2 / (abs({}) + 1))", "sign({})"),
]


def smooth(draft: Draft, indices: Indices, depth: int) -> str:
    return draft.dice.choice(SMOOTH).format(expression(draft, indices, depth - 1))


def scalar_function(draft: Draft) -> Lines:
    left, right = (draft.dice.choice(SMOOTH).format(scalar(draft)) for _ in range(2))
    form = draft.dice.pick("{} * {}", "max({}, {})", "{} % (2 + {})", "where({} > 0.5, {}, s0)")
    return [f"{draft.dice.choice([*draft.scalars])} += {form.format(left, right)};"]


def folding_scatter(draft: Draft) -> Lines:
    """With a plain `=`, entries that collide would be an error."""
    [line] = targets.scatter(draft)
    return [line.replace(" = ", " += ")]


def solved(draft: Draft) -> Lines:
    """A heavy diagonal keeps the matrix far from singular."""
    dice = draft.dice
    columns, rows = sorted(dice.shuffled(draft.sizes)[:2], key=draft.sizes.__getitem__)
    kind = dice.pick("cholesky", "sparse", "square", "tall")
    labels = [rows, columns if kind == "tall" else rows]
    source = draft.operand(labels).at("pq")
    a = draft.new_tensor(labels, None if kind == "sparse" else named("Dense", 2))
    lines = [f"{a.at('pq')} = tanh({source}) + select(9, p == q);"]
    if kind == "cholesky":
        return [*lines, f"{draft.new_result(labels).name} = cholesky({a.name});"]
    sides = dice.pick([], [columns])
    given, own = draft.operand([rows, *sides]), "pq"[: 1 + len(sides)]
    b = draft.new_tensor(given.labels, named("Dense", len(own)))
    x = draft.new_result([labels[1], *sides])
    # With the matrix itself as the right side, rounding would decide which of x's values are 0.
    lines.append(f"{b.at(own)} = cos({given.at(own)} + p);")
    return [*lines, f"{x.name} = solve({a.name}, {b.name});"]


def weighed(tensor: Variable) -> str:
    own = "pqrs"[: len(tensor.labels)]
    weights = " + ".join(f"{number + 1} * {index}" for number, index in enumerate(own))
    return f"SUM({tensor.at(own)} .* cos({weights}))"


def differentiated(draft: Draft) -> Lines:
    dice, callee = draft.dice, draft.callee()
    assert draft.tier.objective
    callee.tier, callee.nesting = draft.tier.objective, 0
    factor = callee.new_scalar()
    body = some_statements(callee, dice.pick(1, 1, 2, 2, 3))
    terms = [*map(weighed, callee.written[-dice.pick(1, 3) :]), *callee.scalars]
    objective = Variable(" + ".join(terms), "double", [], named("Dense", 1))
    name = f"f{len(draft.definitions)}"
    draft.definitions.append(definition(callee, name, factor, body, [objective]))

    given = [replace(each, name=f"{name}_{each.name}") for each in callee.inputs]
    draft.tensors += given
    draft.inputs += given
    by = [each for each in given if each.dtype == "double" and dice.chance(0.8)]
    by = [each for each in by if not each.coordinates]
    results = [draft.new_result(each.labels, each.format).name for each in by]
    value, slope, number = (draft.new_scalar() for _ in range(3))
    call = f"{name}({', '.join([*(each.name for each in given), number])})"
    inputs = ", ".join([number, *(each.name for each in by)])
    # A dense level's fill of 0 would lie on a kink, or be dropped.
    shifts = [
        f"{each.at(own)} = {each.at(own)} @(+) 0.1;"
        for each in by
        if (own := "pqrs"[: len(each.labels)])
    ]
    return [
        *shifts,
        f"{number} = 0.7;",
        f"{', '.join([value, slope, *results])} = grad({call}, {inputs});",
    ]
