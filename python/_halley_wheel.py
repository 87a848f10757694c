"""What only an installed package needs. It is apart from `halley`, which is slower to import."""

import importlib.util
import os
import sys
from pathlib import Path


def _folder_of(package: str) -> Path:
    found = importlib.util.find_spec(package)
    assert found and found.origin
    return Path(found.origin).parent


def find_openblas() -> str:
    """Return the path of the OpenBLAS that SciPy's wheel brings, or nothing."""
    return str(next(_folder_of("scipy").with_suffix(".libs").glob("libscipy_openblas*.so"), ""))


def main() -> None:
    """Become the `halley` command."""
    os.environ.setdefault("HALLEY_OPENBLAS", find_openblas())
    os.execv(_folder_of("halley") / "bin" / "halley", ["halley", *sys.argv[1:]])
