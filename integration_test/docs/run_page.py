"""Runs the programs and commands of a Markdown page: run_page.py EXAMPLES RUNTIME FOLDER PAGE.

A code block whose first line is `# NAME.ta` is saved under that name or, if that is an example,
must be a part of it. In a `console` block each `$ command` is run, and must print what follows it,
apart from spacing and the names of SSA values; `...` stands for anything.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PROGRAM = re.compile(r"# (\S+\.ta)\n")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def make_checkout(folder: Path, examples: Path, runtime: Path) -> None:
    """Lays out what the pages' commands name, as in a checkout that is already built."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, target in {
        "scripts/run": Path(str(shutil.which("halley"))),
        "build/lib": runtime.parent,
        "build/stand-in": runtime.parents[1] / "stand-in",
        "tools/vscode": examples.parent / "tools/vscode",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(target)
    shutil.copytree(examples, folder / "examples")


def save(program: str, path: Path) -> None:
    if not path.exists():
        path.write_text(program)
    elif program.partition("\n")[2] not in path.read_text():
        sys.exit(f"this is not what {path.name} says:\n{program}")


def normalize(text: str) -> str:
    return " ".join(re.sub(r"%\w+", "%", text).split())


def matches(expected: str, printed: str) -> bool:
    pattern = ".*?".join(re.escape(normalize(piece)) for piece in expected.split("..."))
    return re.fullmatch(pattern, normalize(printed)) is not None


def run(command: str, expected: str, folder: Path) -> None:
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if result.returncode or not matches(expected, result.stdout):
        sys.exit(f"$ {command}\nThe page says:\n{expected}It printed:\n{result.stdout}")


def main() -> None:
    examples, runtime, folder, page = map(Path, sys.argv[1:])
    make_checkout(folder, examples, runtime)
    commands = 0
    for language, block in BLOCK.findall(page.read_text()):
        if program := PROGRAM.match(block):
            save(block, folder / program[1])
        elif language == "console":
            parts = COMMAND.split(block)
            for command, expected in zip(parts[1::2], parts[2::2], strict=True):
                run(command, expected, folder)
                commands += 1
    if commands == 0:
        sys.exit(f"{page} has no command to run")


if __name__ == "__main__":
    main()
