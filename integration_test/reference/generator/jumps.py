"""Random loops over `find`, and loops with `break` and `continue`."""

from .built_ins import search
from .control import block, condition
from .draft import Draft, Lines


def jump(draft: Draft, counter: str) -> Lines:
    """An `if` in a loop's body that leaves it, now and then after some work."""
    dice = draft.dice
    test = dice.pick(f"{counter} == 1", f"{counter} % 2 == 0", f"{counter} > 1", condition(draft))
    work = block(draft, counter) if dice.chance(0.3) else []
    lines = [f"if ({test}) {{", *work, f"  {dice.pick('break', 'continue')};"]
    if dice.chance(0.15):
        lines += [f"}} else if ({condition(draft)}) {{", f"  {dice.pick('break', 'continue')};"]
    return [f"  {line}" for line in [*lines, "}"]]


def body(draft: Draft, counter: str) -> Lines:
    pieces = draft.dice.pick(
        [block, jump], [jump, block], [block, jump, block], [jump, block, jump]
    )
    return [line for piece in pieces for line in piece(draft, counter)]


def for_found(draft: Draft) -> Lines:
    counter, over = f"t{draft.nesting}", search(draft, draft.dice.choice(list(draft.sizes)))
    return [f"for {counter} in {over} {{", *draft.dice.pick(block, body)(draft, counter), "}"]


def for_range(draft: Draft) -> Lines:
    counter, bounds = f"t{draft.nesting}", draft.dice.pick("3", "4", "1, 6, 2", "3, 0, -1")
    return [f"for {counter} in range({bounds}) {{", *body(draft, counter), "}"]


def endless_while(draft: Draft) -> Lines:
    counter = f"n{draft.dice.getrandbits(24)}"
    step = [f"  {counter} += 1;", f"  if ({counter} > 3) {{ break; }}"]
    return [f"long {counter} = 0;", "while (1) {", *step, *body(draft, counter), "}"]
