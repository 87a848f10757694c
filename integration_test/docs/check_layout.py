"""Checks the source tree against docs/architecture.md: check_layout.py REPOSITORY.

That page has tables with a row for each folder of C++. A file may include the files of its own
row, and whatever lies under a path in the row's last column.
"""

import graphlib
import itertools
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = "docs/architecture.md"
HEADER = ["Folder", "Job", "Uses"]
ROOTS = ("dialects/", "frontend/", "passes/", "runtime/", "tools/", "python/native/")
SUFFIXES = {".c", ".cpp", ".h"}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
PASS = re.compile(r'^def (\w+)\s*:\s*\w*Pass<\s*"([^"]+)"', re.MULTILINE)

# For each folder, the folders and headers that it may use.
Uses = dict[str, list[str]]


def read_rows(page: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder of the page's tables, with the paths that it may use."""
    in_table = False
    for line in page.splitlines():
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        in_table = cells == HEADER or (in_table and line.startswith("|"))
        if in_table:
            for folder in re.findall(r"`([^`]+)`", cells[0]):
                yield folder, re.findall(r"`([^`]+)`", cells[-1])


def owner_of(path: str, uses: Uses) -> str | None:
    """Return the longest listed folder that holds the path."""
    return max((folder for folder in uses if path.startswith(folder)), key=len, default=None)


def lies_under(path: str, used: str) -> bool:
    return path.startswith(used) if used.endswith("/") else path == used


def includes_of(root: Path, source: str) -> Iterator[str]:
    """Yield the project's own files that the source includes, by their paths from the root."""
    for name in INCLUDE.findall((root / source).read_text()):
        beside = Path(source).parent / name
        path = os.path.normpath(beside) if (root / beside).is_file() else name
        if path.startswith(ROOTS):
            # A generated header goes with the header that it is named after.
            path = path.removesuffix(".inc")
            yield path


def check_rows(root: Path, sources: list[str], uses: Uses) -> Iterator[str]:
    for folder in sorted({f"{Path(source).parent}/" for source in sources} - uses.keys()):
        yield f"{folder} has no row"
    for folder, paths in uses.items():
        if not folder.endswith("/") or not (root / folder).is_dir():
            yield f"{folder} has a row, but is no folder"
        for path in paths:
            if not (Path.is_dir if path.endswith("/") else Path.is_file)(root / path):
                yield f"{folder} uses {path}, which does not exist"


def check_includes(root: Path, sources: list[str], uses: Uses) -> Iterator[str]:
    for source in sources:
        owner = owner_of(source, uses)
        if owner is None:
            continue
        for path in includes_of(root, source):
            allowed = any(lies_under(path, used) for used in uses[owner])
            if not allowed and owner_of(path, uses) != owner:
                yield f"{source} may not include {path}"


def check_cycles(uses: Uses) -> Iterator[str]:
    """A path leads to the row that holds it, and a folder also to every row beneath it."""
    graph = {
        folder: [
            row
            for row in uses
            if row != folder
            and any(row == owner_of(path, uses) or lies_under(row, path) for path in paths)
        ]
        for folder, paths in uses.items()
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield f"these use each other in a cycle: {', '.join(reversed(error.args[1][1:]))}"


def opening_comment(file: Path) -> str:
    lines = file.read_text().splitlines()
    return "\n".join(itertools.takewhile(lambda line: line.startswith("//"), lines))


def check_passes(root: Path, page: str) -> Iterator[str]:
    passes = PASS.findall((root / "passes/Passes.td").read_text())
    if not passes:
        yield "passes/Passes.td defines no pass"
    for name, flag in passes:
        files = list(root.glob(f"passes/**/{name}Pass.cpp"))
        if len(files) != 1:
            yield f"{flag} needs one file named {name}Pass.cpp"
        elif "=>" not in opening_comment(files[0]):
            file = files[0].relative_to(root)
            yield f"{file} must open with a comment that has a before and after (=>)"
        test = f"integration_test/passes/{flag.replace('-', '_')}.mlir"
        text = (root / test).read_text() if (root / test).exists() else ""
        if not re.search(rf"--{flag}(?![\w-])", text):
            yield f"{flag} needs a test that runs it, {test}"
        if not re.search(rf"(?<![\w-])(--)?{flag}(?![\w-])", page):
            yield f"{flag} is not mentioned in {PAGE}"


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    page = (root / PAGE).read_text()
    rows = list(read_rows(page))
    uses, folders = dict(rows), [folder for folder, _ in rows]
    sources = sorted(
        str(file.relative_to(root))
        for top in ROOTS
        for file in root.glob(f"{top}**/*")
        if file.suffix in SUFFIXES
    )
    faults = [
        *(f"{folder} has more than one row" for folder in uses if folders.count(folder) > 1),
        *check_rows(root, sources, uses),
        *check_includes(root, sources, uses),
        *check_cycles(uses),
        *check_passes(root, page),
    ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
