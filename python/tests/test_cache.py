"""The cache of machine code on disk."""

import os
import subprocess
import sys

import pytest
from halley import _cache

# With an argument, it cannot compile.
SCRIPT = """
import sys, warnings, halley as hl, numpy as np
if sys.argv[1:]:
    for name in "check", "compile", "infer_target":
        delattr(hl._native.Program, name)
assert np.allclose(hl.eval("y[i] = exp(x[i])", x=np.zeros(99)), 1)
with warnings.catch_warnings(record=True) as caught:
    module = hl.loads("def f(Tensor<double> x([n], Dense), double by = inf) {"
                      "x[i] = x[i] / sqrt(x[i] * x[i]); return min(by, SUM(x[i])); }")
assert module.f([3.0, 4.0]) == 2 and len(caught) == 1
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("HALLEY_CACHE")
    return tmp_path / "halley"


def files_in(root):
    return [path for path in root.rglob("*") if path.is_file()]


def is_kept(key):
    return _cache.remember(key, lambda: b"made") != b"made"


def test_a_later_process_compiles_nothing(root):
    crowd = [subprocess.Popen([sys.executable, "-c", SCRIPT]) for _ in range(3)]
    assert [each.wait() for each in crowd] == [0, 0, 0]
    subprocess.run([sys.executable, "-c", SCRIPT, "warm"], check=True)
    assert not any(path.stat().st_mode & 0o077 for path in [root, *root.rglob("*")])


@pytest.mark.parametrize("fault", ["cut", "flipped", "swapped", "shared", "pipe", "folder"])
def test_a_damaged_file_is_not_used(root, fault):
    _cache.remember(("a",), lambda: b"first")
    [path] = files_in(root)
    assert is_kept(("a",))
    _cache.remember(("b",), lambda: b"second")
    [other] = set(files_in(root)) - {path}
    content = path.read_bytes()
    if fault in ("pipe", "folder"):
        path.unlink()
    {
        "cut": lambda: path.write_bytes(content[:-1]),
        "flipped": lambda: path.write_bytes(content.replace(b"first", b"forst")),
        "swapped": lambda: other.replace(path),
        "shared": lambda: path.chmod(0o666),
        "pipe": lambda: os.mkfifo(path, 0o600),
        "folder": path.mkdir,
    }[fault]()
    assert not is_kept(("a",))


def test_another_build_or_processor_misses(root, monkeypatch):
    assert len(_cache.COMPILER.split()) == 4
    _cache.remember(("a",), lambda: b"first")
    monkeypatch.setattr(_cache, "COMPILER", _cache.COMPILER + ",avx1024")
    assert not is_kept(("a",))


def test_it_is_bounded_and_keeps_what_is_used(root, monkeypatch):
    monkeypatch.setattr(_cache, "FOLDERS", 1)
    monkeypatch.setattr(_cache, "FOLDER_BYTES", 3 * _cache.BLOCK_BYTES)
    _cache.remember(("used",), lambda: b"kept")
    for number in range(9):
        for path in files_in(root):
            os.utime(path, (0, path.stat().st_mtime - 1))
        assert is_kept(("used",)) and not is_kept((number,))
    assert len(files_in(root)) == 3


def test_off_or_unwritable(root, monkeypatch):
    root.write_text("in the way")
    assert not is_kept(("a",))
    root.unlink()
    monkeypatch.setenv("HALLEY_CACHE", "0")
    assert not is_kept(("a",)) and not root.exists()
