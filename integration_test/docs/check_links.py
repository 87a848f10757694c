"""Checks the links of the manual: check_links.py REPOSITORY."""

import re
import sys
from pathlib import Path

LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)")
CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)


def anchors(page: Path) -> set[str]:
    """Return the names that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    found = LINK.findall(CODE.sub("", page.read_text()))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    readme, pages = root / "README.md", sorted(root.glob("docs/**/*.md"))
    listed = {target for target, _ in links(readme)}
    faults = [f"README.md does not link {page}" for page in pages if page not in listed]
    faults += [
        f"{page} has a broken link to {target} {anchor}"
        for page in [readme, *pages]
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
