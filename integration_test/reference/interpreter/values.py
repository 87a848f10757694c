"""What a name can stand for."""

from dataclasses import dataclass, replace

from .fault import Fault
from .formats import Entries, Format, non_zeros
from .layout import Level, lay_out
from .scalars import Number, convert


@dataclass(eq=False)
class Label:
    size: int | None = None


@dataclass
class UnknownSize(Fault):
    label: Label

    def __str__(self) -> str:
        return "a size is needed before it is known"


@dataclass
class Scalar:
    dtype: str
    value: Number


@dataclass
class Tensor:
    name: str
    dtype: str
    labels: list[Label]
    format: Format
    # Replaced and never changed, so copies may share it. None until it is first needed.
    stored: Entries | None = None

    @property
    def shape(self) -> list[int]:
        return [known_size(label) for label in self.labels]

    @property
    def entries(self) -> Entries:
        """In storage order."""
        if self.stored is None:
            self.stored = self.filled({})
        return self.stored

    @property
    def exported(self) -> Entries:
        """What a copy in another format, or a file, receives."""
        return non_zeros(self.entries) if self.format.dense else self.entries

    @property
    def levels(self) -> list[Level]:
        return lay_out(self.entries, self.shape, self.format).levels

    def copy(self) -> "Tensor":
        return replace(self)

    def settle(self, shape: list[int]) -> None:
        """Gives the labels these sizes, or checks that they have them."""
        if len(shape) != len(self.labels):
            raise Fault(f"{self.name} has rank {len(self.labels)}")
        for label, size in zip(self.labels, shape, strict=True):
            if label.size not in (None, size):
                raise Fault(f"{self.name}: size {size} where {label.size} is expected")
            label.size = size

    def store(self, shape: list[int], entries: Entries) -> None:
        self.settle(shape)
        self.stored = self.filled(entries)

    def filled(self, entries: Entries) -> Entries:
        keys = lay_out(entries, self.shape, self.format).stored
        return {key: convert(entries.get(key, 0), self.dtype) for key in keys}


Value = Scalar | Tensor


def known_size(label: Label) -> int:
    if label.size is None:
        raise UnknownSize(label)
    return label.size
