"""The limits on the size of an experiment, and the count of work that enforces the main one."""

from dataclasses import dataclass
from textwrap import shorten

from probwork.errors import LimitError
from probwork.limits import Limit
from probwork.source import Span

# A step is about one product and sum of small whole numbers.
WORK = Limit(
    12_000_000,
    "steps of counting",
    "Ask about less, such as a count or a total in place of a whole list, or use smaller numbers.",
)
STATES = Limit(
    30_000,
    "states",
    "Some value in it may grow without end. Give the loop a bound, or use `rounds` to count its rounds.",
)


@dataclass
class Budget:
    """The steps that one question may still take. They are counted, so a refusal is the same everywhere.

    `span` is the part of the experiment that is being worked on, for a refusal to name.
    """

    left: int = WORK.most
    span: Span | None = None

    def spend(self, steps: int) -> None:
        if steps > self.left:
            raise self._refusal()
        self.left -= steps

    def check(self, steps: int) -> None:
        """Refuse at once what is sure to take this many steps."""
        if steps > self.left:
            raise self._refusal()

    def _refusal(self) -> LimitError:
        error = WORK.passed(f"`{shorten(self.span.text, 60, placeholder=' …')}`" if self.span else "This")
        error.span = self.span
        return error


def product_cost(bits: int) -> int:
    """The steps in one product of two numbers, from the product of their lengths."""
    return 1 + int((bits >> 20) ** 0.8)
