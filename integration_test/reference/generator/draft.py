"""A function while it is being written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .dice import Dice
from .formats import SpelledFormat

Indices = list[str]
Lines = list[str]
# Writes an expression, nested no deeper than the number, that leaves only those indices unreduced.
ExpressionForm = Callable[["Draft", Indices, int], str]
StatementForm = Callable[["Draft"], Lines]


@dataclass
class Tier:
    """What programs are made of. A form that is listed twice is twice as likely."""

    formats: Callable[[Dice, int], SpelledFormat]
    # Each program takes its element types from one of these.
    palettes: Sequence[Sequence[str]]
    expressions: Sequence[ExpressionForm]
    statements: Sequence[StatementForm]
    # Statements that hold others.
    blocks: Sequence[StatementForm] = ()
    labels: str = "ijkl"
    # Diagonals, fixed subscripts, masks, fractions, NaN and the integers' limits.
    has_extras: bool = False
    # Dimensions are too large to walk, so nothing may be broadcast.
    hypersparse: bool = False
    # Sparse inputs have few entries or none, and one dimension is long.
    mostly_empty: bool = False
    # What a function that is differentiated is made of. Inputs are then small, and have no ties.
    objective: "Tier | None" = None


@dataclass
class Variable:
    name: str
    dtype: str
    labels: Indices
    format: SpelledFormat
    # What its file may hold, if it is made to be a subscript.
    coordinates: Sequence[int] = ()

    def at(self, subscripts: Sequence[str]) -> str:
        return f"{self.name}[{', '.join(subscripts)}]"

    @property
    def declaration(self) -> str:
        return f"Tensor<{self.dtype}> {self.name}([{', '.join(self.labels)}], {self.format.text})"


@dataclass
class Draft:
    dice: Dice
    tier: Tier
    sizes: dict[str, int]
    palette: Sequence[str]
    # The program's other functions, which all its drafts add to.
    definitions: list[Lines] = field(default_factory=list)
    # Blocks and calls around the statement at hand.
    nesting: int = 0
    tensors: list[Variable] = field(default_factory=list)
    # The tensors that need data: from files in main, and from arguments elsewhere.
    inputs: list[Variable] = field(default_factory=list)
    written: list[Variable] = field(default_factory=list)
    # Each one's type, by its name.
    scalars: dict[str, str] = field(default_factory=dict)
    counters: list[str] = field(default_factory=list)

    def callee(self) -> "Draft":
        shared = self.dice, self.tier, self.sizes, self.palette, self.definitions
        return Draft(*shared, nesting=self.nesting + 1)

    def shape(self, indices: Indices) -> list[int]:
        return [self.sizes[index] for index in indices]

    def spare(self, indices: Indices) -> Indices:
        return [index for index in self.sizes if index not in indices]

    def new_tensor(self, indices: Indices, form: SpelledFormat | None = None) -> Variable:
        form = form or self.tier.formats(self.dice, len(indices))
        name, dtype = f"T{len(self.tensors)}", self.dice.choice(self.palette)
        self.tensors.append(Variable(name, dtype, indices, form))
        return self.tensors[-1]

    def new_input(self, indices: Indices, form: SpelledFormat | None = None) -> Variable:
        self.inputs.append(self.new_tensor(indices, form))
        return self.inputs[-1]

    def new_result(self, indices: Indices, form: SpelledFormat | None = None) -> Variable:
        return self.overwrite(self.new_tensor(indices, form))

    def overwrite(self, tensor: Variable) -> Variable:
        self.written.append(tensor)
        return tensor

    def new_scalar(self) -> str:
        name = f"s{len(self.scalars)}"
        self.scalars[name] = self.dice.choice(self.palette)
        return name

    def operand(self, indices: Indices) -> Variable:
        """A tensor that has data and fits `indices`."""
        fitting = [t for t in self.tensors if self.shape(t.labels) == self.shape(indices)]
        if fitting and self.dice.chance(0.6):
            return self.dice.choice(fitting)
        return self.new_input(indices)

    def any_operand(self) -> Variable:
        """Mostly a recent one, so that statements feed each other."""
        if self.tensors and self.dice.chance(0.8):
            return self.dice.choice(self.written[-2:] or self.tensors)
        return self.new_input(self.dice.some(self.sizes))

    def receiver(self, indices: Indices) -> Variable:
        """A tensor to assign to, new or not."""
        if self.dice.chance(0.3):
            return self.overwrite(self.operand(indices))
        return self.new_result(indices)
