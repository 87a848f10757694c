"""The TextMate grammar knows the words that the compiler's own tables have."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "tools/vscode/extension"
(GRAMMAR,) = json.loads((FOLDER / "package.json").read_text())["contributes"]["grammars"]
PATTERNS = json.loads((FOLDER / GRAMMAR["path"]).read_text())["patterns"]


def scope_at_start(text):
    rule = next((each for each in PATTERNS if re.match(each["match"], text)), None)
    return rule and rule.get("name", "def")


@pytest.mark.parametrize(
    ("source", "word", "after", "least"),
    [
        ("frontend/syntax/Halley.g4", r"'([A-Za-z]{2,})'", " x", 19),
        ("frontend/check/Calls.cpp", r'\{"(\w+)", BuiltIn::', "(", 40),
        ("dialects/ta/Operators.cpp", r'(?:\.function = |Op>\()"(\w+)"', "(", 21),
        ("runtime/Formats.h", r'"([A-Z]\w*)"', "}", 15),
    ],
)
def test_words(source, word, after, least):
    words = set(re.findall(word, (ROOT / source).read_text()))
    assert len(words) >= least
    assert not [
        each for each in words if not any(scope_at_start(each + end) for end in (after, "= 1"))
    ]


@pytest.mark.parametrize("text", ["rank[i]", "S[i, j]", "exp = 1", "format", "print_all(A)"])
def test_other_names_are_plain(text):
    assert scope_at_start(text) is None
