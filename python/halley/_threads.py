"""How many threads a call may use."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from halley import _native

MOST_THREADS = 4096
DEFAULT_THREADS = _native.default_threads()

_count = ContextVar("halley.threads", default=DEFAULT_THREADS)
thread_count = _count.get
# The address of another library's GOMP_parallel, if calls are to use its threads.
team = ContextVar("halley.team", default=0)


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Let each call in a `with` block, on this Python thread, use `count` threads.

    The default is OMP_NUM_THREADS, else the usable cores, as they were at import.
    """
    if not 1 <= operator.index(count) <= MOST_THREADS:
        raise ValueError(f"the thread count must be from 1 to {MOST_THREADS}, not {count}")
    token = _count.set(operator.index(count))
    try:
        yield
    finally:
        _count.reset(token)
