"""Formats: a kind for each level, and the dimension that it stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .fault import Fault
from .scalars import Number

# A coordinate for each dimension.
Key = tuple[int, ...]
Entries = dict[Key, Number]

KINDS_WITH_POS = ("CU", "CN", "LU", "LN")
KINDS_WITH_CRD = (*KINDS_WITH_POS, "S")


@dataclass(frozen=True)
class Format:
    kinds: tuple[str, ...]
    order: tuple[int, ...]

    @property
    def dense(self) -> bool:
        return set(self.kinds) == {"D"}

    def by_level(self, by_dimension: Sequence[int]) -> Key:
        return tuple([by_dimension[dimension] for dimension in self.order])

    def by_dimension(self, by_level: Key) -> Key:
        return tuple([by_level[self.order.index(d)] for d in range(len(by_level))])


def named_kinds(rank: int) -> dict[str, list[str]]:
    return {
        "Dense": ["D"] * rank,
        "CSR": ["D", "CU"],
        "CSC": ["D", "CU"],
        "DCSR": ["CU", "CU"],
        "DCSC": ["CU", "CU"],
        "COO": ["CN"] + ["S"] * (rank - 1) if rank > 1 else ["CU"],
        "CSF": ["CU"] * rank,
        "Sparse": ["CU"] * rank,
        "ModeGeneric": ["CN", "S", "D"],
    }


def named_format(names: list[str], order: list[int], rank: int) -> Format:
    """`names` holds one format's name, or a kind for each level. `order` may be empty."""
    kinds = named_kinds(rank).get(names[0], names)
    if len(kinds) != rank or not set(kinds) <= {"D", *KINDS_WITH_CRD}:
        raise Fault(f"format {names} does not describe a tensor of rank {rank}")
    if any(k == "S" and above not in ("CN", "LN", "S") for above, k in pairwise(["", *kinds])):
        raise Fault(f"format {names}: S must follow CN, LN or S")
    usual_order = [1, 0] if names[0] in ("CSC", "DCSC") else range(rank)
    return Format(tuple(kinds), tuple(order or usual_order))


def non_zeros(entries: Entries) -> Entries:
    return {key: value for key, value in entries.items() if value}
