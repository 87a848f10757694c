"""Writes a valid program and its inputs."""

import math
from pathlib import Path

from ..interpreter import files
from ..interpreter.fault import Fault
from ..interpreter.run import interpret
from .dice import Dice
from .draft import Draft, Tier
from .functions import main_function
from .inputs import draw_entries, draw_sizes
from .statements import some_statements

ATTEMPTS = 1000
# A tensor that has a long dimension twice could take the interpreter hours.
MOST_POINTS = 300_000


def generate(tier: Tier, seed: str, largest: int, folder: Path) -> tuple[list[Path], str]:
    """Returns the program's path and then its inputs', with what it must print.

    The interpreter decides what is valid, so the generator need not know the language's rules.
    """
    dice = Dice(seed)
    for _ in range(ATTEMPTS):
        draft = Draft(dice, tier, draw_sizes(dice, tier, largest), dice.choice(tier.palettes))
        program = write_program(draft, folder)
        points = (math.prod(draft.shape(tensor.labels)) for tensor in draft.tensors)
        if not tier.hypersparse and max(points, default=0) > MOST_POINTS:
            continue
        inputs = write_inputs(draft, folder)
        try:
            return [program, *inputs], interpret(program.read_text(), inputs, {}, exact=True)
        except Fault:
            for path in inputs:
                path.unlink()
    raise RuntimeError(f"no valid program for the seed {seed} in {ATTEMPTS} attempts")


def write_program(draft: Draft, folder: Path) -> Path:
    count = draft.dice.pick(2, 2, 3) if draft.tier.blocks else draft.dice.pick(1, 1, 2, 2, 3)
    count = 1 if draft.tier.objective else count
    main = main_function(draft, some_statements(draft, count))
    path = folder / "program.ta"
    path.write_text("\n".join("\n".join(lines) + "\n" for lines in [*draft.definitions, main]))
    return path


def write_inputs(draft: Draft, folder: Path) -> list[Path]:
    paths = []
    for tensor in draft.inputs:
        paths.append(folder / f"{tensor.name}.{'mtx' if len(tensor.labels) == 2 else 'tns'}")
        files.write(paths[-1], draft.shape(tensor.labels), draw_entries(draft, tensor))
    return paths
