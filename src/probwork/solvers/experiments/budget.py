"""The count of work that holds an experiment within its limit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from textwrap import shorten
from typing import TypeVar

from probwork.base import limits
from probwork.base.source import Span

Item = TypeVar("Item")


@dataclass
class Budget:
    """The steps that one question may still take. They are counted, so a refusal is the same everywhere.

    `span` is the part of the experiment that is being worked on, for a refusal to name.
    """

    left: int = limits.WORK.most
    span: Span | None = None

    def spend(self, steps: int) -> None:
        self.check(steps)
        self.left -= steps

    def metered(self, items: Iterable[Item], steps: int) -> Iterator[Item]:
        """The items, at so many steps each."""
        for item in items:
            self.spend(steps)
            yield item

    def check(self, steps: int) -> None:
        """Refuse at once what is sure to take this many steps."""
        if steps > self.left:
            cause = f"`{shorten(self.span.text, 60, placeholder=' …')}`" if self.span else "This"
            error = limits.WORK.passed(cause)
            error.span = self.span
            raise error


def product_cost(bits: int) -> int:
    """The steps in one product of two numbers, from the product of their lengths."""
    return 1 + int((bits >> 20) ** 0.8)
