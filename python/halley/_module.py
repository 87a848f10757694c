"""Whole programs: each `def` is a function."""

import os
from pathlib import Path
from typing import Any

from halley._code import Call, Kernel, Program, convert, needs_wide, program_of
from halley._devices import means_gpu
from halley._inputs import adopt
from halley._native import Error, Value
from halley._outputs import deliver, store
from halley._types import decode, make_number, parse_seed

OPTIONS = {"out": None, "copy": True, "share": False, "seed": 0}


class Function:
    """A `def`. It takes arguments by position or name, and gives None, a result or a tuple.

    Arguments are converted to the declared formats and types. The keywords `out`, `copy`,
    `share` and `seed` are as for a statement, unless a parameter has that name.
    """

    def __init__(self, program: Program, name: str) -> None:
        self.__name__, self._source = name, program.source
        self._kernel, signature = program.kernels[name], program.signatures[name]
        self._types = {each.name: decode(each.code).type for each in signature.parameters}
        # A default is a number, or a function of the arguments before it.
        self._defaults: dict[str, float | Kernel] = {
            each.name: Kernel(program, each.default, [each.code])
            if isinstance(each.default, str)
            else each.default
            for each in signature.parameters
            if each.default is not None
        }

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        """Run it. Ctrl-C stops it at the next pass of one of its loops."""
        options: dict[str, Any] = dict(OPTIONS)
        for name in (keywords.keys() & OPTIONS) - self._types.keys():
            options[name] = keywords.pop(name)
        given = self._bind(positional, keywords)
        adopted = {name: adopt(operand, options["copy"]) for name, operand in given.items()}
        is_wide = needs_wide([value.code for value in adopted.values()], copy=options["copy"])
        arguments = self._complete(adopted, is_wide, options["copy"])
        values = self._kernel.run(arguments, is_wide, parse_seed(options["seed"]))
        operands, borrowed = list(given.values()), list(adopted.values())
        results = tuple(deliver(value, operands, borrowed, options["share"]) for value in values)
        result = results[0] if len(results) == 1 else results
        if options["out"] is not None:
            return store(result, options["out"])
        return result if results else None

    def explain(self, *, index_width: int = 32, device: str = "cpu") -> str:
        """Return the loop order, temporaries and shared arrays of each statement."""
        return self._kernel.explain(index_width == 64, means_gpu(device))

    def _prepare(self, /, *positional: Any, **keywords: Any) -> Call:
        seed = 0 if "seed" in self._types else parse_seed(keywords.pop("seed", 0))
        adopted = {
            name: adopt(each, True) for name, each in self._bind(positional, keywords).items()
        }
        is_wide = needs_wide([value.code for value in adopted.values()])
        arguments = self._complete(adopted, is_wide, True)
        names = list(self._types)
        originals = [adopted.get(name, each) for name, each in zip(names, arguments, strict=True)]
        places: dict[int | str, int] = {at: at for at in range(len(positional))}
        places |= {name: names.index(name) for name in keywords}
        return Call(self._kernel, arguments, is_wide, seed, originals, places)

    def _bind(self, positional: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        if len(positional) > len(self._types):
            raise TypeError(
                f"{self.__name__}() takes {len(self._types)} arguments, not {len(positional)}"
            )
        given = dict(zip(self._types, positional, strict=False))
        for name in keywords:
            if name in given or name not in self._types:
                problem = "was given twice" if name in given else "is not a parameter"
                raise TypeError(f"{self.__name__}(): {name!r} {problem}")
        return given | keywords

    def _complete(self, adopted: dict[str, Value], is_wide: bool, copy: bool) -> list[Value]:
        """Return an argument of the declared type for each parameter."""
        arguments: list[Value] = []
        for name, declared in self._types.items():
            value = adopted.get(name) or self._default(name, arguments, is_wide)
            if (rank := len(value.shape)) != declared.rank:
                raise Error(f"{self.__name__}(): {name!r} has rank {declared.rank}, not {rank}")
            arguments.append(convert(value, declared, copy=copy))
        return arguments

    def _default(self, name: str, earlier: list[Value], is_wide: bool) -> Value:
        default = self._defaults.get(name)
        if default is None:
            raise TypeError(f"{self.__name__}(): {name!r} is missing")
        if isinstance(default, Kernel):
            return default.run(earlier, is_wide)[0]
        return make_number(default, self._types[name].dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as its program's text."""
        return getattr, (Module(*self._source), self.__name__)

    def __repr__(self) -> str:
        """Give its parameters, and those of their defaults that are numbers."""

        def describe(name: str) -> str:
            default = self._defaults.get(name)
            shown = "..." if isinstance(default, Kernel) else default
            return self._types[name].declare(name) + ("" if shown is None else f" = {shown}")

        return f"<halley.Function {self.__name__}({', '.join(map(describe, self._types))})>"


class Module:
    """A program. Each of its `def`s is an attribute, compiled on its first call."""

    # The dictionary holds the functions alone.
    __slots__ = ("__dict__", "__source", "__weakref__")

    def __init__(self, name: str, text: str) -> None:
        program = program_of(name, text)
        vars(self).update({each: Function(program, each) for each in program.signatures})
        self.__source = name, text

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as its text."""
        return Module, self.__source

    def __getattr__(self, name: str) -> Function:
        """Say which functions there are, when one is not found."""
        raise AttributeError(f"there is no function {name!r} in {self!r}")

    def __repr__(self) -> str:
        """Give the names of its functions."""
        return f"<halley.Module of {', '.join(vars(self)) or 'no functions'}>"


def loads(text: str, /, *, name: str = "<string>") -> Module:
    """Check the text of a .ta program, and return its functions. Errors cite `name`."""
    if not isinstance(text, str):
        raise TypeError(f"a program is a str, not {type(text).__name__}")
    return Module(name, text)


def load(path: str | os.PathLike[str], /) -> Module:
    """Check a .ta file, and return its functions."""
    return Module(os.fspath(path), Path(path).read_text(encoding="utf-8-sig"))
