"""Compiled sparse and dense tensor algebra on NumPy and SciPy arrays."""

from halley._einsum import einsum
from halley._files import read, write
from halley._gradient import vjp
from halley._module import Function, Module, load, loads
from halley._native import Error
from halley._native import version as __version__
from halley._statement import Statement, compile, eval
from halley._tensor import Tensor, tensor
from halley._threads import threads

__all__ = [
    "Error",
    "Function",
    "Module",
    "Statement",
    "Tensor",
    "__version__",
    "compile",
    "einsum",
    "eval",
    "load",
    "loads",
    "read",
    "tensor",
    "threads",
    "vjp",
    "write",
]
