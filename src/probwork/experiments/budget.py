"""The count of work that holds an experiment within its limit."""

from dataclasses import dataclass
from textwrap import shorten

from probwork import limits
from probwork.errors import LimitError
from probwork.source import Span


@dataclass
class Budget:
    """The steps that one question may still take. They are counted, so a refusal is the same everywhere.

    `span` is the part of the experiment that is being worked on, for a refusal to name.
    """

    left: int = limits.WORK.most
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
        error = limits.WORK.passed(
            f"`{shorten(self.span.text, 60, placeholder=' …')}`" if self.span else "This"
        )
        error.span = self.span
        return error


def product_cost(bits: int) -> int:
    """The steps in one product of two numbers, from the product of their lengths."""
    return 1 + int((bits >> 20) ** 0.8)
