"""Random loops, branches and calls."""

from .draft import Draft, Lines
from .expressions import COMPARISONS, number, scalar
from .functions import definition
from .statements import some_statements


def block(draft: Draft, counter: str | None = None) -> Lines:
    outer_counters = draft.counters
    draft.counters = [*outer_counters, counter] if counter else outer_counters
    draft.nesting += 1
    lines = some_statements(draft, draft.dice.pick(1, 1, 2))
    draft.nesting -= 1
    draft.counters = outer_counters
    return [f"  {line}" for line in lines]


def condition(draft: Draft) -> str:
    left = draft.dice.pick(*draft.counters, scalar(draft))
    return f"{left} {draft.dice.choice(COMPARISONS)} {draft.dice.pick('0', '1', '3')}"


def for_loop(draft: Draft) -> Lines:
    counter = f"t{draft.nesting}"
    counted_at_run_time = f"nnz({draft.any_operand().name}) % 4"
    bounds = draft.dice.pick("2", "3", "1, 4, 2", "2, 0, -1", counted_at_run_time)
    return [f"for {counter} in range({bounds}) {{", *block(draft, counter), "}"]


def time_steps(draft: Draft) -> Lines:
    """Long enough for patterns to be remembered. Values change at each step, and a pattern may."""
    counter, dice = f"t{draft.nesting}", draft.dice
    body = block(draft, counter)
    if draft.inputs:
        changed = draft.overwrite(dice.choice(draft.inputs))
        whole = changed.at(changed.labels)
        change = dice.pick(f"{whole} @(-) 1", f"-{whole}", f"select({whole}, {whole} != {counter})")
        body.append(f"  if ({counter} >= {dice.pick(0, 5)}) {{ {whole} = {change}; }}")
    return [f"for {counter} in range(8) {{", *body, "}"]


def while_loop(draft: Draft) -> Lines:
    counter = f"n{draft.dice.getrandbits(24)}"
    limit = draft.dice.pick(f"{counter} < 2", f"{counter} < 3 && {condition(draft)}")
    body = [*block(draft, counter), f"  {counter} += 1;"]
    return [f"long {counter} = 0;", f"while ({limit}) {{", *body, "}"]


def branch(draft: Draft) -> Lines:
    lines = [f"if ({condition(draft)}) {{", *block(draft)]
    if draft.dice.chance(0.5):
        lines += ["} else {", *block(draft)]
    return [*lines, "}"]


def call(draft: Draft) -> Lines:
    """Defines a function and calls it. Results may repeat, and may be its parameters."""
    dice, callee = draft.dice, draft.callee()
    factor = callee.new_scalar()
    body = some_statements(callee, dice.pick(1, 1, 2))
    results = [callee.any_operand() for _ in range(dice.pick(1, 2, 2, 3))]
    name = f"f{len(draft.definitions)}"
    draft.definitions.append(definition(callee, name, factor, body, results))
    arguments = [*(draft.operand(tensor.labels).name for tensor in callee.inputs), number(draft)]
    targets = [draft.receiver(result.labels).name for result in results]
    return [f"{', '.join(targets)} = {name}({', '.join(arguments)});"]
