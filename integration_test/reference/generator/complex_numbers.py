"""Random uses of what only complex numbers need. All other forms take them as they are."""

from .draft import Draft, Indices, Lines
from .expressions import expression, two_operands


def composed(draft: Draft, indices: Indices, depth: int) -> str:
    real, imaginary = two_operands(draft, indices, depth)
    return draft.dice.pick(
        f"complex(real({real}), imag({imaginary}))",
        f"complex(imag({real}), 2)",
        f"(complex(0.5, -1) * {real})",
    )


def part(draft: Draft, indices: Indices, depth: int) -> str:
    name = draft.dice.pick("real", "imag", "conj", "conj")
    return f"{name}({expression(draft, indices, depth - 1)})"


def function(draft: Draft) -> Lines:
    """Outermost, because nothing exact can be computed from its result."""
    dice, indices = draft.dice, draft.dice.some(draft.sizes)
    form = dice.pick(
        *(
            "sqrt({})",
            "log({})",
            "exp({})",
            "sin({})",
            "cos({})",
            "tanh({})",
            "abs({})",
            "angle({})",
        ),
        *("pow({}, 3)", "pow({}, -2)", "pow({}, complex(0.5, 1))", "complex(3, -2) / {}"),
    )
    target = draft.new_result(indices)
    target.dtype = dice.pick("complex", "cfloat")
    operand = f"({expression(draft, indices, 0)} @(+) complex(0, 0.25))"
    return [f"{target.at(indices)} = {form.format(operand)};"]
