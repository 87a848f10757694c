"""Random factorisations. Only what the language promises of their results is printed."""

from .draft import Draft, Lines
from .formats import named


def factorisation(draft: Draft) -> Lines:
    dice = draft.dice
    name = dice.pick("solve", "solve", "solve", "cholesky", "qr", "eigh", "svd")
    *batch, rows, columns = dice.shuffled(draft.sizes)[: dice.pick(2, 2, 3)]
    if name in ("cholesky", "eigh") or dice.chance(0.5):
        columns = rows
    if name == "solve" and draft.sizes[rows] < draft.sizes[columns]:
        rows, columns = columns, rows
    labels, at = [*batch, rows, columns], [*batch, "p", "q"]
    may_be_sparse = name == "solve" and not batch and rows == columns
    a = draft.new_result(labels, None if may_be_sparse else named("Dense", len(labels)))
    # Distinct and heavy diagonal entries keep the factors well defined.
    entries = draft.new_input(labels).at(at)
    # Odd numbers leave no result to be 0 but for rounding.
    entries = (
        f"select({entries}, {dice.pick('1', 'p > q', 'p < q')})"
        if may_be_sparse
        else f"(2 * {entries} + 1)"
    )
    lines = [f"{a.at(at)} = {entries} + select(40 * (p + 2), p == q);"]

    arguments, ranks = [a], {"qr": [2, 2], "eigh": [1, 2], "svd": [2, 1, 2]}.get(name, [2])
    if name == "solve":
        sides = [*batch, rows, *dice.pick([], [dice.choice(list(draft.sizes))])]
        b, own = draft.new_result(sides, named("Dense", len(sides))), at[: len(sides)]
        lines.append(f"{b.at(own)} = 2 * {draft.new_input(sides).at(own)} + 1;")
        arguments.append(b)
        ranks = [len(sides) - len(batch)]
    # The interpreter works in doubles.
    element = "complex" if "complex" in draft.palette else "double"
    a.dtype = dice.pick(element, "long")
    if name == "solve" and arguments[1].dtype in ("float", "cfloat"):
        a.dtype = element
    results = [f"{a.name}_{which}" for which in range(len(ranks))]
    prints = []
    for result, rank in zip(results, ranks, strict=True):
        own = at[: len(batch) + rank]
        lines.append(f"Tensor<{element}> {result}([{', '.join('?' * len(own))}], Dense);")
        entry = f"{result}[{', '.join(own)}]"
        if name not in ("solve", "cholesky"):
            prints.append(f"{entry} = abs({entry});")
        prints.append(f"print({result});")
    call = f"{name}({', '.join(each.name for each in arguments)})"
    return [*lines, f"{', '.join(results)} = {call};", *prints]
