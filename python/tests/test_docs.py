"""The Python in the manual and in examples/."""

import re
import runpy
from pathlib import Path
from typing import Any

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/tensor.md", "docs/gradients.md", "docs/gpu.md"]
)
def test_page(page: str, monkeypatch: pytest.MonkeyPatch, request: pytest.FixtureRequest) -> None:
    """Each block goes on from those before it."""
    monkeypatch.chdir(ROOT)
    if page == "docs/gpu.md":
        request.getfixturevalue("stand_in")
    names: dict[str, Any] = {}
    for block in re.findall(r"^```python\n(.*?)^```$", Path(page).read_text(), re.M | re.S):
        if "import torch" in block:
            pytest.importorskip("torch")
        exec(compile(block, page, "exec"), names)


def test_idioms() -> None:
    """Each of the guide's statements gives what the SciPy beside it does."""
    rows = re.findall(r"\| `(.*)` \|.*\| `(.* = .*)` \|", (ROOT / "docs/guide.md").read_text())
    draw = np.random.default_rng(0)
    names = {name: sp.random_array((9, 9), density=0.3, rng=draw).tocsr() for name in "ABM"}
    names |= {"X": draw.random((9, 4)), "x": draw.random(9), "y": draw.random(9)}
    names["p"] = draw.integers(9, size=5)
    assert len(rows) == 19
    for idiom, statement in rows:
        used = {name: names[name] for name in names if re.search(rf"\b{name}\[", statement)}
        both = hl.eval(statement, **used), eval(idiom, {"np": np, "sp": sp, **names})
        ours, theirs = (each.toarray() if sp.issparse(each) else each for each in both)
        assert np.allclose(ours, theirs), statement


@pytest.mark.parametrize("folder", ["examples", "integration_test/releases/Inputs"])
def test_example(folder: str, capsys: pytest.CaptureFixture[str]) -> None:
    """Today's, and the first release's."""
    runpy.run_path(str(ROOT / folder / "rank_pages.py"))
    printed = capsys.readouterr().out
    assert "best page: 0" in printed and "comes from page 2" in printed
