"""Runs Python code in a forked child, so that a bad plan cannot take the machine with it."""

import os
import resource
import signal
from collections.abc import Iterator
from multiprocessing import Pipe
from typing import TypeVar

from suite import BenchmarkError

Item = TypeVar("Item")


def _allow(cpu_seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    # A deadlock uses no processor time.
    signal.setitimer(signal.ITIMER_REAL, 20 * cpu_seconds)


def in_child(items: Iterator[Item], cpu_seconds: float, most_bytes: int) -> Iterator[Item]:
    """Yield what a child draws from `items`, within `cpu_seconds` each, or raise BenchmarkError."""
    receiver, sender = Pipe(duplex=False)
    child = os.fork()
    if not child:
        try:
            receiver.close()
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
            _allow(cpu_seconds)
            for item in items:
                sender.send(item)
                _allow(cpu_seconds)
        except Exception as error:
            sender.send(BenchmarkError(str(error) or repr(error)))
        finally:
            os._exit(0)
    sender.close()
    try:
        while not isinstance(received := receiver.recv(), BenchmarkError):
            yield received
        raise received
    except EOFError:
        pass
    finally:
        receiver.close()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if -status in (signal.SIGPROF, signal.SIGALRM):
        raise BenchmarkError("out of time")
    if status:
        raise BenchmarkError(f"exit status {status}")
