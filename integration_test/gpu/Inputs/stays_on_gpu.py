"""stays_on_gpu.py PROGRAM INPUT...: checks a program's results, placement and copies."""

import os
import re
import subprocess
import sys


def halley(*flags):
    command = ["halley", *sys.argv[1:], "--precision", "6", *flags]
    environment = os.environ | {"STAND_IN_COUNTS": "1"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


explained = halley("--target", "gpu", "--explain").stdout
assert "runs on the GPU" in explained
assert "runs on the host" not in explained, explained

run = halley("--target", "gpu", "--stats")
assert run.stdout == halley().stdout
# A matrix's three arrays go there, and at most one result comes back. All else is scalars.
assert run.stderr.count("bytes to the device") <= 3, run.stderr
back = [int(size) for size in re.findall(r"copies (\d+) bytes to the host", run.stderr)]
assert sum(size > 16 for size in back) <= 1, back
assert sum(back) == sum(map(int, re.findall(r"GPU, and (\d+) back", run.stderr)))
