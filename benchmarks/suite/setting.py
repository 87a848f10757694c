"""Where a run finds things, and the environment that it gives every side."""

import os
import platform
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from suite import BENCHMARKS, BenchmarkError

# These would choose a side's kernels, threads or allocator behind the benchmark's back.
_UNSET = (
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OMP_PROC_BIND",
    "GLIBC_TUNABLES",
)


def processor() -> str:
    """Name this machine's processor."""
    pairs = re.findall(r"^(.*?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    info = dict(pairs)
    flags = info.get("flags", "").split()
    vectors = "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else platform.machine()
    model = f"family {info.get('cpu family', '?')}, model {info.get('model', '?')}"
    return f"{info.get('model name', 'unknown')} ({model}, {vectors})"


@dataclass(frozen=True)
class Setting:
    """The compiler, the conda prefix, the folders of inputs and of scratch files, and threads."""

    halley: Path
    prefix: Path
    inputs: Path
    work: Path
    threads: int

    @property
    def python(self) -> Path:
        """The interpreter that has SciPy."""
        return self.prefix / "bin/python"

    @property
    def environment(self) -> dict[str, str]:
        """The variables that all sides share."""
        kept = {name: value for name, value in os.environ.items() if name not in _UNSET}
        return kept | {"OMP_NUM_THREADS": str(self.threads), "PYTHONPATH": str(BENCHMARKS)}

    def input_file(self, name: str) -> Path:
        """Return the text file of an input."""
        return self.inputs / ("tensor.tns" if name == "tensor" else f"{name}.mtx")

    def make_inputs(self, *arguments: str | Path) -> str:
        """Run peers/make_inputs.py, and return what it printed."""
        command = [self.python, "-m", "peers.make_inputs", self.inputs, *arguments]
        done = subprocess.run(
            command, env=self.environment, stdout=subprocess.PIPE, text=True, check=False
        )
        if done.returncode:
            raise BenchmarkError("the inputs could not be made")
        return done.stdout
