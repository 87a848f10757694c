"""Compiled code, cached by its text and index width. The text has the types and formats."""

import contextlib
import functools
import json
import os
import sys
import threading
import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TextIO

from halley import _native
from halley._cache import remember
from halley._devices import any_on_gpu
from halley._native import Value
from halley._threads import team, thread_count
from halley._types import Type, decode, make_number

CACHED = 1024

with contextlib.suppress(ModuleNotFoundError):
    from _halley_wheel import find_openblas

    _native.prefer_openblas(os.fsencode(find_openblas()))

# A child must not be forked while another thread holds one of LLVM's locks.
_compiling = threading.Lock()
os.register_at_fork(
    before=_compiling.acquire,
    after_in_parent=_compiling.release,
    after_in_child=_compiling.release,
)


class Parameter(NamedTuple):
    """One of a `def`. Its default may name a function of the parameters before it."""

    name: str
    code: int
    default: int | float | str | None


class Signature(NamedTuple):
    """What it takes to call a `def`."""

    parameters: list[Parameter]
    results: list[int]


class Kernel:
    """One function of a program, compiled when it is first called."""

    def __init__(self, program: "Program", name: str, results: Sequence[int]) -> None:
        self.source, self._program = program.source, program.native
        self.name, self.results = name, results
        self._entries: dict[tuple[int, bool], _native.Entry] = {}

    def run(
        self,
        arguments: list[Value],
        is_wide: bool,
        seed: int = 0,
        paths: tuple[bytes, ...] = (),
        output: TextIO | None = None,
    ) -> list[Value]:
        """Call it. The arguments must have its parameters' types. `paths` are for `read(0)`."""
        variant = 64 if is_wide else 32, any_on_gpu(arguments)
        entry = self._entries.get(variant) or self._compile(variant)
        return entry.call(arguments, thread_count(), team.get(), seed, paths, output or sys.stdout)

    def explain(self, is_wide: bool, uses_gpu: bool) -> str:
        """Return what `halley --explain` would print."""
        with _compiling:
            return self._program.explain(self.name, 64 if is_wide else 32, uses_gpu)

    def _compile(self, variant: tuple[int, bool]) -> _native.Entry:
        which = self.name, *variant
        with _compiling:
            if variant not in self._entries:
                key = "compile", *self.source, *which
                code = remember(key, lambda: self._program.compile(*which))
                self._entries[variant] = self._program.load(code, *which, self.results)
        return self._entries[variant]


class Call(NamedTuple):
    """A kernel that is ready to run."""

    kernel: Kernel
    arguments: list[Value]
    is_wide: bool
    seed: int
    # The arguments before they were converted to the parameters' types.
    originals: list[Value]
    # For each that the caller gave, its place in `arguments`, by its keyword or position.
    places: Mapping[int | str, int]

    def run(self) -> list[Value]:
        """Return the results."""
        return self.kernel.run(self.arguments, self.is_wide, self.seed)


class Program:
    """A checked text."""

    def __init__(self, name: str, text: str, *, warns: bool = True) -> None:
        self.source = name, text
        self.native = _native.Program(name, text)
        with _compiling:
            functions, report = json.loads(remember(("check", name, text), self._check))
        if report and warns:
            warnings.warn(report.rstrip(), SyntaxWarning, stacklevel=2)
        self.signatures = {
            function: Signature([Parameter(*each) for each in parameters], results)
            for function, parameters, results in functions
        }
        self.kernels = {
            function: Kernel(self, function, each.results)
            for function, each in self.signatures.items()
        }

    def _check(self) -> bytes:
        signatures, report = self.native.check()
        functions = [
            (
                each.name,
                [(given.name, given.code, given.default) for given in each.parameters],
                [result.code for result in each.results],
            )
            for each in signatures
        ]
        return json.dumps([functions, report]).encode()


program_of = functools.lru_cache(CACHED)(Program)


def _wrap(parameters: Sequence[str], prologue: str, statement: str, epilogue: str) -> str:
    # The statement has a line of its own, since an error quotes the whole line.
    return f"def run({', '.join(parameters)}) {{ {prologue}\n{statement}\n; {epilogue} }}"


def kernel_of(parameters: Sequence[str], prologue: str, statement: str, epilogue: str) -> Kernel:
    """Return a function with these declarations as parameters, and this body."""
    text = _wrap(parameters, prologue, statement, epilogue)
    return program_of("<statement>", text).kernels["run"]


def infer_target(parameters: Sequence[str], declaration: str, statement: str) -> int:
    """Return the code of the type that suits what `statement` assigns."""
    text = _wrap(parameters, declaration + ";", statement, "")
    program = _native.Program("<statement>", text)
    with _compiling:
        return int(remember(("infer", text), lambda: b"%d" % program.infer_target()))


def needs_wide(codes: Sequence[int], *, copy: bool = True) -> bool:
    """Return whether a call needs 64-bit indices, to which any others are then widened."""
    widths = {layout.is_wide for layout in map(decode, codes) if not layout.is_dense}
    if len(widths) > 1 and not copy:
        raise ValueError("copy=False, but 32-bit indices must be copied to go with 64-bit ones")
    return True in widths


@functools.lru_cache(CACHED)
def _converter(source: Type, target: Type) -> Kernel:
    return kernel_of([source.declare("A")], target.declare("B") + ";", "B = A", "return B;")


@functools.lru_cache(CACHED)
def scatterer(values: Type, coordinates: Type, rank: int) -> Kernel:
    """Return a function from values, a list of coordinates for each dimension, and sizes to COO."""
    lists, sizes = ([f"{letter}{d}" for d in range(rank)] for letter in "cn")
    parameters = [values.declare("x"), *map(coordinates.declare, lists)]
    result = Type(values.dtype, rank, "COO").declare_sized("B", sizes)
    statement = f"B[{', '.join(f'{name}[e]' for name in lists)}] += x[e]"
    return kernel_of(parameters + [f"long {n}" for n in sizes], result, statement, "return B;")


def convert(value: Value, target: Type, *, copy: bool = True) -> Value:
    """Return `value` with another element type or format, as the language assigns it."""
    layout = decode(value.code)
    if layout.type == target:
        return value
    if target.rank == 0:
        return make_number(value.item(), target.dtype)
    if not copy:
        raise ValueError(
            f"copy=False, but a {layout.type.format} tensor of {layout.type.dtype} "
            f"must be copied to become {target.format} of {target.dtype}"
        )
    return _converter(layout.type, target).run([value], layout.is_wide)[0]


@functools.lru_cache(CACHED)
def packer(target: Type, arrays: tuple[Type, ...]) -> Kernel:
    """Return a function from the arguments of `pack`, and then the sizes, to a tensor."""
    names = [f"a{number}" for number in range(len(arrays))]
    sizes = [f"n{dimension}" for dimension in range(target.rank)]
    parameters = [*map(Type.declare, arrays, names), *(f"long {size}" for size in sizes)]
    statement = f"B = pack({', '.join(names)})"
    return kernel_of(parameters, target.declare_sized("B", sizes), statement, "return B;")
