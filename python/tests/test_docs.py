"""The Python in the manual and in examples/."""

import re
import runpy
from pathlib import Path
from typing import Any

import pytest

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


def test_example(capsys: pytest.CaptureFixture[str]) -> None:
    runpy.run_path(str(ROOT / "examples" / "rank_pages.py"))
    assert "best page: 0" in capsys.readouterr().out
