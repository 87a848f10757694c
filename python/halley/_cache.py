"""What the compiler has made, kept on disk for later processes."""

import contextlib
import hashlib
import os
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path

from halley import _native

# A key's digest picks one of the folders, so that a writer has few files to look through.
FOLDERS, FOLDER_BYTES, BLOCK_BYTES = 32, 8 << 20, 4096
DIGEST_BYTES = hashlib.sha256().digest_size
COMPILER = _native.identify_compiler(os.fsencode(_native.__file__))


def _root() -> Path | None:
    if os.environ.get("HALLEY_CACHE") == "0" or not COMPILER:
        return None
    # XDG's rule: a path that is not absolute counts as unset.
    homes = Path(os.environ.get("XDG_CACHE_HOME", "")), Path(os.environ.get("HOME", ""), ".cache")
    return next((home / "halley" for home in homes if home.is_absolute()), None)


def _seal(path: Path, content: bytes) -> bytes:
    """Return what a file starts with. It also shows if the file was another key's."""
    return hashlib.sha256(path.name.encode() + content).digest()


def _is_private(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _read(path: Path) -> bytes | None:
    # A named pipe in the file's place would block.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        status = os.fstat(file.fileno())
        # What is read here is run, so nobody else may have written it.
        if not _is_private(status) or not stat.S_ISREG(status.st_mode):
            return None
        seal, content = file.read(DIGEST_BYTES), file.read(FOLDER_BYTES)
        with contextlib.suppress(OSError):
            os.utime(file.fileno())
    return content if seal == _seal(path, content) else None


def _trim(folder: Path) -> None:
    """Remove the files that were used longest ago, until the rest fit."""
    files = [(path.lstat(), path) for path in folder.iterdir()]
    room = FOLDER_BYTES
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
        room -= max(status.st_size, BLOCK_BYTES)
        if room < 0:
            path.unlink()


def _write(path: Path, content: bytes) -> None:
    for folder in path.parents[2], path.parents[1], path.parent:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if not _is_private(path.parents[1].stat()) or not _is_private(path.parent.stat()):
        return
    handle, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(_seal(path, content) + content)
        Path(draft).replace(path)
    except OSError:
        Path(draft).unlink()
    _trim(path.parent)


def remember(key: tuple[str | int, ...], make: Callable[[], bytes]) -> bytes:
    """Return `make()`, or what it gave for this key before. A fault of the disk only costs time."""
    if (root := _root()) is None:
        return make()
    digest = hashlib.sha256(ascii((COMPILER, key)).encode()).digest()
    path = root / str(digest[0] % FOLDERS) / digest.hex()
    with contextlib.suppress(OSError):
        if (content := _read(path)) is not None:
            return content
    content = make()
    with contextlib.suppress(OSError):
        _write(path, content)
    return content
