"""Random choices."""

import random
from collections.abc import Iterable
from typing import TypeVar

Option = TypeVar("Option")


class Dice(random.Random):
    def pick(self, *options: Option) -> Option:
        """An option that is listed twice is twice as likely."""
        return self.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def shuffled(self, options: Iterable[Option]) -> list[Option]:
        listed = list(options)
        return self.sample(listed, len(listed))

    def some(self, indices: Iterable[str]) -> list[str]:
        """One to three of them, in any order."""
        return self.shuffled(indices)[: self.pick(1, 2, 2, 2, 3)]
