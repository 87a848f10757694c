"""Source text as a stream of tokens."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

from .fault import Fault

Item = TypeVar("Item")

END = "<end>"
TOKEN = re.compile(
    r'\s+|#[^\n]*|("[^"\n]*"|(?:\d+\.(?![*/])\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?|\w+'
    r"|@\||\.\*|\./|[-+*/]=|<=|>=|==|!=|&&|\|\||\S)"
)


class Tokens:
    def __init__(self, source: str) -> None:
        self.tokens: list[str] = [token for token in TOKEN.findall(source) if token]
        self.position = 0
        # Known ahead because a def hides the built-in of its name.
        self.defined = {name for keyword, name in pairwise(self.tokens) if keyword == "def"}

    def peek(self, ahead: int = 0) -> str:
        position = self.position + ahead
        return self.tokens[position] if position < len(self.tokens) else END

    def next(self) -> str:
        if (token := self.peek()) == END:
            raise Fault("unexpected end of file")
        self.position += 1
        return token

    def take(self, token: str) -> bool:
        found = self.peek() == token
        self.position += found
        return found

    def need(self, *tokens: str) -> None:
        for token in tokens:
            if not self.take(token):
                raise Fault(f"expected '{token}', found '{self.peek()}'")

    def separated(self, item: Callable[[], Item]) -> list[Item]:
        items = [item()]
        while self.take(","):
            items.append(item())
        return items

    def enclosed(self, opening: str, item: Callable[[], Item], closing: str) -> list[Item]:
        self.need(opening)
        items = [] if self.peek() == closing else self.separated(item)
        self.need(closing)
        return items
