"""Halley's calls on torch tensors. They copy nothing, and take part in autograd."""

import contextlib
import ctypes
import functools
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

import halley
from halley._arrays import dense_array
from halley._code import Call
from halley._einsum import prepare_einsum
from halley._gradient import pull_back
from halley._inputs import adopt
from halley._native import Value
from halley._operands import Operand, assign, rebuild
from halley._tensor import Tensor
from halley._threads import team, threads
from halley._types import decode

__all__ = ["Function", "Module", "Sparse", "compile", "einsum", "eval", "load", "loads"]

# PyTorch's OpenMP is among the libraries that its extension module links.
_parallel = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)
_TEAM = ctypes.cast(_parallel or 0, ctypes.c_void_p).value or 0


class Sparse:
    """A sparse tensor whose values are a torch vector, in the order of `pattern.data`."""

    def __init__(self, pattern: Tensor, values: torch.Tensor) -> None:
        if not isinstance(pattern, Tensor) or not isinstance(values, torch.Tensor):
            raise TypeError("Sparse takes a halley.Tensor and a torch vector")
        if values.shape != (pattern.nnz,):
            raise ValueError(f"expected a vector of {pattern.nnz} values, not {(*values.shape,)}")
        self.pattern, self.values = pattern, values

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each dimension."""
        return self.pattern.shape

    def to_torch(self) -> torch.Tensor:
        """Return it as torch's COO tensor, through which gradients go too."""
        positions = self.pattern.with_values(np.arange(self.pattern.nnz)).tocoo()
        _, *coordinates, order = (torch.tensor(each).long() for each in positions.arrays)
        where = torch.stack(coordinates).to(self.values.device)
        return torch.sparse_coo_tensor(
            where, self.values[order], self.shape, is_coalesced=True, check_invariants=False
        )

    def to_dense(self) -> torch.Tensor:
        """Return it with 0 where it has no entry."""
        return self.to_torch().to_dense()

    def __repr__(self) -> str:
        """Give its pattern and its values."""
        return f"halley.torch.Sparse({self.pattern!r}, {self.values!r})"


def _value_of(tensor: torch.Tensor, pattern: Tensor | None) -> Value:
    """Return an argument over the tensor's own memory."""
    tensor = tensor.detach().resolve_conj().resolve_neg()
    value = adopt(tensor.contiguous() if tensor.is_cuda else tensor.numpy(), True)
    if pattern is None:
        return value
    return rebuild(pattern._value, pattern.shape, [*pattern._value.vectors()[:-1], value])


def _to_torch(value: Value, device: torch.device) -> torch.Tensor:
    """Give up a dense result, or a number."""
    if not value.shape:
        return torch.tensor(np.array(value.item(), decode(value.code).type.dtype), device=device)
    if value.is_on_gpu:
        return torch.from_dlpack(Tensor(value.on_gpu(value.shares_values)))
    return torch.from_numpy(dense_array(value, is_given_up=True))


def _take(values: list[Value], are_sparse: Sequence[bool], device: torch.device) -> list[Any]:
    """Empty `values`, for a torch tensor each: a sparse one's vector of values."""
    taken = []
    for is_sparse in are_sparse:
        value = values.pop(0)
        value = value.vectors()[-1] if is_sparse else value
        taken.append(_to_torch(value, device))
    return taken


def _from_torch_sparse(tensor: torch.Tensor) -> Sparse:
    if tensor.layout in (torch.sparse_csr, torch.sparse_csc):
        # Unless its indices are out of order, which takes a copy.
        with contextlib.suppress(ValueError):
            return Sparse(Tensor(adopt(tensor.detach(), False)), tensor.values())
    listed = tensor.to_sparse_coo().coalesce()
    return Sparse(Tensor(adopt(listed.detach(), True)), listed.values())


@contextlib.contextmanager
def _on_torch_threads() -> Iterator[None]:
    token = team.set(_TEAM)
    try:
        with threads(torch.get_num_threads()):
            yield
    finally:
        team.reset(token)


class _Site(NamedTuple):
    """A call, but for its torch tensors. Autograd keeps those, and knows when to free them."""

    prepare: Callable[..., Call]
    # By keyword or position: the other operands, and the options.
    constants: dict[int | str, Any]
    # For each torch tensor, in order: the pattern that it has the values of, if any.
    patterns: dict[int | str, Tensor | None]
    # Patterns that the caller cannot edit.
    lasting: list[Tensor]
    # Once it has run: each result's, if it is sparse.
    results: list[Tensor | None]

    def bind(self, tensors: Sequence[torch.Tensor]) -> Call:
        operands = dict(self.constants)
        for (key, pattern), tensor in zip(self.patterns.items(), tensors, strict=True):
            value = _value_of(tensor, pattern)
            is_number = tensor.ndim == 0
            operands[key] = (
                decode(value.code).type.dtype.type(value.item()) if is_number else Tensor(value)
            )
        count = sum(isinstance(key, int) for key in operands)
        positional = [operands.pop(at) for at in range(count)]
        return self.prepare(*positional, **{str(key): each for key, each in operands.items()})

    def pattern_of(self, result: Value, call: Call) -> Tensor | None:
        if decode(result.code).is_dense:
            return None
        for pattern in self.lasting:
            if result.shares_pattern(pattern._value):
                return pattern
        # The result's own values will be torch's to change.
        operand = Operand.of(Tensor(result))
        kind = operand.layout.type._replace(dtype=np.dtype(np.int32))
        ones = assign(f"{operand.access('a')} @(pair) 1", {"a": result}, kind)
        lenders = [call.originals[call.places[key]] for key in self.lent(call)]
        return Tensor(ones.rebuilt(operand.layout.is_wide, lenders, 1))

    def lent(self, call: Call) -> list[int | str]:
        """Return the operands whose index arrays the caller may edit."""
        owned = [each._value for each in self.lasting]
        return [
            key
            for key, at in call.places.items()
            if not any(map(call.originals[at].shares_pattern, owned))
        ]


def _device_of(tensors: Sequence[torch.Tensor]) -> torch.device:
    return next((each.device for each in tensors if each.is_cuda), torch.device("cpu"))


class _Run(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, site: _Site, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        with _on_torch_threads():
            call = site.bind(tensors)
            values = call.run()
            site.results.extend([site.pattern_of(value, call) for value in values])
        results = _take(values, [each is not None for each in site.results], _device_of(tensors))
        context.site = site
        context.save_for_backward(*tensors)
        context.set_materialize_grads(False)
        return tuple(results)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, *given: torch.Tensor | None) -> tuple[torch.Tensor | None, ...]:
        site, tensors, needs = context.site, context.saved_tensors, context.needs_input_grad[1:]
        keys = [key for key, is_needed in zip(site.patterns, needs, strict=True) if is_needed]
        cotangents = {
            at: _value_of(each, site.results[at])
            for at, each in enumerate(given)
            if each is not None
        }
        if not cotangents:
            return (None,) * (1 + len(tensors))
        with _on_torch_threads():
            call = site.bind(tensors)
            values = pull_back(call, [call.places[key] for key in keys], cotangents)
        made = _take(values, [site.patterns[key] is not None for key in keys], _device_of(tensors))
        gradients = dict(zip(keys, made, strict=True))
        return None, *(
            gradients[key].to(tensor.device) if key in gradients else None
            for key, tensor in zip(site.patterns, tensors, strict=True)
        )


@torch.compiler.disable
def _call(prepare: Callable[..., Call], positional: Sequence[Any], keywords: dict[str, Any]) -> Any:
    site, tensors = _Site(prepare, {}, {}, [], []), []
    operands: list[tuple[int | str, Any]] = [*enumerate(positional), *keywords.items()]
    for key, given in operands:
        operand = given
        if isinstance(given, Sparse | Tensor):
            site.lasting.append(given.pattern if isinstance(given, Sparse) else given)
        elif isinstance(given, torch.Tensor) and given.layout != torch.strided:
            operand = _from_torch_sparse(given)
        if isinstance(operand, Sparse):
            site.patterns[key] = operand.pattern
            tensors.append(operand.values)
        elif isinstance(operand, torch.Tensor):
            site.patterns[key] = None
            tensors.append(operand)
        else:
            site.constants[key] = operand
    made = _Run.apply(site, *tensors)
    pairs = zip(site.results, made, strict=True)
    results = tuple(each if pattern is None else Sparse(pattern, each) for pattern, each in pairs)
    return results[0] if len(results) == 1 else results or None


def einsum(subscripts: str, /, *operands: Any, format: str | None = None) -> Any:
    """Return a sum of products, as `halley.einsum` does."""
    return _call(functools.partial(prepare_einsum, subscripts, format=format), operands, {})


class Function:
    """A statement or a `def`, on torch tensors.

    Unless `seed=` is given, `random()` takes its seed from torch's generator.
    """

    def __init__(self, plain: halley.Statement | halley.Function) -> None:
        self._plain = plain
        self.explain = plain.explain
        if isinstance(plain, halley.Statement):
            self._draws = "random" in plain._names and "seed" not in plain._names
        else:
            self._draws = "random" in plain._source[1] and "seed" not in plain._types

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        """Return None, a result or a tuple."""
        if self._draws and "seed" not in keywords:
            keywords["seed"] = int(torch.randint(2**62, ()))
        return _call(self._plain._prepare, positional, keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as its text."""
        return Function, (self._plain,)


class Module:
    """A program. Each of its `def`s is an attribute."""

    def __init__(self, plain: halley.Module) -> None:
        vars(self).update({name: Function(each) for name, each in vars(plain).items()})

    def __getattr__(self, name: str) -> Function:
        """Say which functions there are, when one is not found."""
        raise AttributeError(f"there is no function {name!r}, only {', '.join(vars(self))}")


def compile(statement: str, /) -> Function:
    """Return a function that runs one assignment on operands given as keywords."""
    return Function(halley.compile(statement))


@torch.compiler.disable
def eval(statement: str, /, **operands: Any) -> Any:
    """Run one assignment, and return what it assigns."""
    return compile(statement)(**operands)


def loads(text: str, /, *, name: str = "<string>") -> Module:
    """Check the text of a .ta program, and return its functions."""
    return Module(halley.loads(text, name=name))


def load(path: str | os.PathLike[str], /) -> Module:
    """Check a .ta file, and return its functions."""
    return Module(halley.load(path))
