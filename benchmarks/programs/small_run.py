"""A whole small job: read, scale, sum. small_run.ta is the same in Halley."""

import sys

import scipy.io

print((2.5 * scipy.io.mmread(sys.argv[1], spmatrix=False).tocsr()).sum())
