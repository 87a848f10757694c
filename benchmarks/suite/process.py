"""Runs a command and measures its wall time and peak memory."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from suite import BenchmarkError


@dataclass(frozen=True)
class Finished:
    """What a command printed and what it cost."""

    output: str
    seconds: float
    peak_mib: float


def measure(
    command: Sequence[str | Path],
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    timeout: float = 120,
) -> Finished:
    """Run `command` to its end.

    Linux never reports a child's peak below its parent's, so the caller must stay small.
    """
    with (
        tempfile.TemporaryFile("w+") as source,
        tempfile.TemporaryFile("w+") as output,
        tempfile.TemporaryFile("w+") as errors,
    ):
        source.write(stdin)
        source.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=output, stderr=errors, env=env)
        alarm = threading.Timer(timeout, child.kill)
        alarm.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            alarm.cancel()
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if seconds >= timeout:
            raise BenchmarkError(f"stopped after {timeout:g} s")
        if child.returncode:
            raise BenchmarkError(f"exit status {child.returncode}: {errors.read().strip()}")
        return Finished(output.read(), seconds, usage.ru_maxrss / 1024)
