"""The limits on the size of an experiment, and the count of work that enforces the main one."""

from dataclasses import dataclass

from probwork.limits import Limit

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
    """The steps that one question may still take. They are counted, so a refusal is the same everywhere."""

    left: int = WORK.most

    def spend(self, steps: int, cause: str = "This") -> None:
        self.check(steps, cause)
        self.left -= steps

    def check(self, steps: int, cause: str = "This") -> None:
        if steps > self.left:
            raise WORK.passed(cause)


def product_cost(bits: int) -> int:
    """The steps in one product of two numbers, from the product of their lengths."""
    return 1 + int((bits >> 20) ** 0.8)
