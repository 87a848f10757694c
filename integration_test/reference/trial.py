"""Runs the compiler on one program, and judges what it prints."""

import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .compare import difference
from .generator.generate import generate
from .generator.tiers import TIERS
from .interpreter.run import interpret
from .interpreter.scalars import Number

COMMAND = ["python3", "-m", "integration_test.reference"]
SELF_CHECKS = {"HALLEY_VERIFY": "1", "HALLEY_CHECK_LEAKS": "1"}
TIME_LIMIT_SECONDS = 60


@dataclass
class Compiler:
    path: str
    flags: str

    def problem(self, arguments: list[str], expected: str) -> str | None:
        try:
            result = subprocess.run(
                [self.path, *shlex.split(self.flags), *arguments],
                env=os.environ | SELF_CHECKS,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIME_LIMIT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return f"no answer in {TIME_LIMIT_SECONDS} s"
        if result.returncode:
            return f"exit status {result.returncode}: {result.stderr[:1000].rstrip()}"
        return difference(result.stdout, expected)

    def rerun_command(self, arguments: list[str]) -> str:
        return shlex.join([*COMMAND, f"--halley={self.path}", f"--flags={self.flags}", *arguments])


def try_given(
    compiler: Compiler, program: Path, inputs: list[Path], settings: dict[str, Number]
) -> str | None:
    """Returns a report if the program fails."""
    expected = interpret(program.read_text("utf-8-sig"), inputs, settings)
    sets = [f"--set={name}={value}" for name, value in settings.items()]
    problem = compiler.problem([str(program), *map(str, inputs), *sets], expected)
    return problem and f"FAIL {program}: {problem}"


def try_random(compiler: Compiler, largest: int, tier: str, seed: int) -> str | None:
    """Returns a report if the program fails, and then keeps its folder."""
    folder = Path(tempfile.mkdtemp(prefix=f"halley-{tier}-{seed}-"))
    files, expected = generate(TIERS[tier], f"{tier}/{seed}", largest, folder)
    arguments = list(map(str, files))
    if not (problem := compiler.problem(arguments, expected)):
        shutil.rmtree(folder)
        return None
    (folder / "expected.txt").write_text(expected)
    return (
        f"FAIL --tier {tier} --seed {seed} --size {largest} --count 1: {problem}\n"
        f"  rerun: {compiler.rerun_command(arguments)}"
    )
