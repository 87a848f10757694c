"""The lit suite. CMake's lit.site.cfg.py says where the tools are, and loads this."""

import ctypes.util
import os
import platform
from pathlib import Path

import lit.formats

config = globals()["config"]
here, build = Path(__file__).parent, Path(config.build_dir)

config.name = "Halley"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ta", ".mlir", ".test"]
config.excludes = ["Inputs"]
config.available_features.add(platform.machine())
if os.geteuid() == 0:
    config.available_features.add("root")
if ctypes.util.find_library("omp") == "libomp.so.5":
    config.available_features.add("libomp")
config.test_source_root = str(here)
config.test_exec_root = str(build / "integration_test")

config.substitutions += [
    ("%data", str(here / "Inputs")),
    ("%expect", f"{here / 'expect-output'} %s"),
    (
        "%reference",
        f"env PYTHONPATH={here.parent} {config.python} -B -m integration_test.reference",
    ),
    ("%on_ranks", str(here / "on-ranks")),
    ("%examples", str(here.parent / "examples")),
    ("%dialect_pages", str(build / "dialects" / "reference")),
    ("%runtime", str(build / "lib" / "libhalley_runtime.so")),
    ("%python", config.python),
    ("%stand_in", str(build / "stand-in")),
]
config.environment |= {
    "PATH": os.pathsep.join([str(build / "bin"), config.llvm_tools_dir, os.environ["PATH"]]),
    # Debian's MLIR has no assertions, so the verifier stands in for them.
    "HALLEY_VERIFY": "1",
    "HALLEY_CHECK_LEAKS": "1",
}

if config.is_sanitized:
    config.available_features.add("sanitizers")
    wrappers = here / "sanitizers" / "Inputs" / "bin"
    config.environment |= {
        "PATH": os.pathsep.join([str(wrappers), config.environment["PATH"]]),
        "HALLEY_CLANG": config.clang,
        "HALLEY_LLVM_TOOLS": config.llvm_tools_dir,
        # A finding would otherwise end in status 1, which many tests expect.
        "ASAN_OPTIONS": "abort_on_error=1",
        "UBSAN_OPTIONS": "abort_on_error=1:print_stacktrace=1",
    }
