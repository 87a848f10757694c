"""Draws a statement of each family, with the product that models its cost."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from cliffs.operands import Extent, Operand, draw_extent, draw_sparse


@dataclass(frozen=True)
class Case:
    """A statement that assigns R. Its model is the product of `factors`, summed down to `kept`."""

    statement: str
    operands: dict[str, Operand]
    extents: dict[str, Extent]
    factors: Sequence[str]
    kept: str
    # Whether R has entries only where that product has.
    is_limited: bool
    # If set, the statement is run as this call of hl.einsum.
    einsum: str = ""

    @property
    def target(self) -> str:
        subscripts = re.match(r"R\[(.*?)\]", self.statement)
        return subscripts[1].replace(", ", "") if subscripts else ""


def _access(name: str, indices: str) -> str:
    return f"{name}[{', '.join(indices)}]" if indices else name


def _draw_terms(random: Random) -> list[str]:
    """Return the indices of each operand of a connected network, which is most often a tree."""
    unused, terms = list("zyxwvutsrqponmlkj"), list[str]()
    for _ in range(random.choice([2, 3, 3, 3, 4, 4, 5, 6, 7, 8])):
        uses = Counter("".join(terms) or "i")
        term = random.choices(list(uses), [8 if count == 1 else 1 for count in uses.values()])
        for _ in range(random.choices([0, 1, 2], [3, 14, 3])[0]):
            others = [index for index in uses if index not in term]
            term.append(
                random.choice(others) if others and random.random() < 0.15 else unused.pop()
            )
        terms.append("".join(random.sample(term, len(term))))
    return terms


def _parenthesised(random: Random, factors: Sequence[str]) -> str:
    cut = random.randrange(1, len(factors))
    sides = factors[:cut], factors[cut:]
    return " * ".join(f"({_parenthesised(random, s)})" if s[1:] else s[0] for s in sides)


def _network(random: Random) -> Case:
    terms = _draw_terms(random)
    uses = Counter("".join(terms))
    extents = {index: draw_extent(random, 0.35) for index in uses}
    loose_first = sorted(uses, key=lambda index: min(uses[index], 2) + 1.3 * random.random())
    output = "".join(loose_first[: random.choices([0, 1, 2, 3], [2, 6, 11, 1])[0]])
    operands, is_all_dense = {}, random.random() < 0.1
    for name, term in zip("ABCDEFGH", terms, strict=False):
        is_large = sum(not extents[index].thin for index in term) > 1
        is_sparse = not is_all_dense and random.random() < (0.93 if is_large else 0.25)
        operands[name] = draw_sparse(random, term) if is_sparse else Operand(term)
    factors = list(map(_access, operands, terms))
    summed = {uses[index] for index in uses if index not in output}
    spelling = random.choice(["*", "()", "SUM", "einsum"])
    if spelling == "()" and summed <= {1, 2}:
        product = _parenthesised(random, factors)
    else:
        product = (" * " if spelling in ("*", "()") else " .* ").join(factors)
    if 1 in summed or (summed and ".*" in product):
        product = f"SUM({product})"
    target = _access("R", output)
    einsum = f"{','.join(terms)}->{output}" if spelling == "einsum" else ""
    if output and not einsum and random.random() < 0.25:
        operands["M"] = draw_sparse(random, output)
        target += "<M>"
    return Case(f"{target} = {product}", operands, extents, list(operands), output, True, einsum)


def _filled_in(random: Random, template: str, modelled: str, kept: str, is_limited: bool) -> Case:
    """Draw the operands that `template` names, and give subscripts to those that lack them."""

    def matrix(indices: str) -> Operand:
        return draw_sparse(random, random.choice([indices, indices, indices[::-1]]))

    known = {
        **{name: matrix("ij") for name in "ABM"},
        "F": matrix("ik"),
        "G": matrix("kj"),
        "T": draw_sparse(random, "ab"),
        "u": Operand("i"),
        "x": Operand("j"),
        "U": Operand("it"),
        "X": Operand("jt"),
        "p": Operand("ia", pattern="subscripts"),
        "q": Operand("jb", pattern="subscripts"),
        "r": Operand("ib", pattern="subscripts"),
    }
    known["V"], known["W"] = draw_sparse(random, "aj"), draw_sparse(random, "ib")
    operands = {name: known[name] for name in re.findall(r"\b\w\b", template) if name in known}
    bare = rf"\b[{''.join(operands)}]\b(?!\[)"
    statement = re.sub(bare, lambda name: _access(name[0], known[name[0]].indices), template)
    indices = dict.fromkeys("".join(operand.indices for operand in operands.values()))
    extents = {index: draw_extent(random, 1 if index == "t" else 0.1) for index in indices}
    factors = [name for name in modelled if name in operands]
    return Case(statement, operands, extents, factors, kept, is_limited)


# Since values are positive, these are 0 where A and B are missing.
_ZERO_BACKGROUNDS = [
    "A > 0.5",
    "A > u",
    "A > x",
    "A != B",
    "abs(A - B) > 0.5",
    "has(A)",
    "max(A, 0)",
    "max(A - 0.5, 0)",
    "max(A - x, 0)",
    "min(A, u)",
    "exp(full(A, 0)) - 1",
    "where(A > 0.5, A, 0)",
]
_OTHER_BACKGROUNDS = [
    "A < 0.5",
    "A <= x",
    "A == B",
    "!has(A)",
    "full(A, 2)",
    "exp(full(A, 0))",
    "max(A, 0.5)",
    "A + 1",
    "A - u",
    "A - x",
    "pow(A - 0.5, 2)",
    "pow(A - x, 2)",
]
_BACKGROUND_USES = [
    *(f"{target} = {op}({{}})" for target in ("R", "R[i]", "R[j]") for op in ("SUM", "MAX", "MIN")),
    "R[i] = ({}) * x",
    "R[j] = u * ({})",
    "R[i, t] = ({}) * X",
    "R[j, t] = ({}) * U",
]


def _background(random: Random) -> Case:
    if random.random() < 0.2:
        return _filled_in(random, f"R[i, j] = {random.choice(_ZERO_BACKGROUNDS)}", "A", "ij", True)
    expression = random.choice(_ZERO_BACKGROUNDS + _OTHER_BACKGROUNDS)
    return _filled_in(random, random.choice(_BACKGROUND_USES).format(expression), "AXU", "", False)


_CONSUMERS = [
    "R[i, j] = F * G > 0.5",
    "R[i, j] = max(F * G - 0.5, 0)",
    "R[i, j] = select(F * G, M > 0.5)",
    "R[i, j] = select(M, F * G > 0.5)",
    "R[i, j] = select(SUM(F .* G), SUM(F .* G) > 0.5)",
    "R[i, j] = MAX(F .* G)",
    "R[i, j] = ARGMAX(F .* G)",
    "R[i, j] = TOP(F * G, j, 5)",
    "R[i, j] = TOP(F * G, i, 5)",
    "R[i] = MAX(F * G)",
    "R[j] = MAX(F * G)",
    "R[i] = ARGMAX(F * G)",
    "R[i] = SUM(F * G > 0.5)",
    "R = SUM(F * G > 0.5)",
]


def _consumer(random: Random) -> Case:
    template = random.choice(_CONSUMERS)
    return _filled_in(random, template, "FGM", "ij", template.startswith("R[i, j]"))


# Each statement, with the indices that it keeps.
_GATHERS = {
    "R[i, j] = T[p[i], q[j]]": "ij",
    "R[j, i] = T[p[i], q[j]]": "ij",
    "R[i, j] = V[p[i], j]": "ij",
    "R[i, j] = W[i, q[j]]": "ij",
    "R[i, j] = T[p[i], q[j]] .* M": "ij",
    "R[i] = T[p[i], r[i]]": "i",
    "R[i] = T[p[i], q[j]] * x": "i",
    "R[j] = u * V[p[i], j]": "j",
    "R[i, t] = V[p[i], j] * X": "it",
    "R[i, t] = T[p[i], q[j]] * X": "it",
    "R[j] = SUM(T[p[i], q[j]])": "j",
    "R = SUM(T[p[i], q[j]])": "",
}


def _gather(random: Random) -> Case:
    template, kept = random.choice(list(_GATHERS.items()))
    return _filled_in(random, template, "TVWMXuxpqr", kept, True)


FAMILIES: dict[str, Callable[[Random], Case]] = {
    "network": _network,
    "background": _background,
    "consumer": _consumer,
    "gather": _gather,
}
