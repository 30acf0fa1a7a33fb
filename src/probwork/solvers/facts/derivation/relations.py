"""Quantities, and the rules of the textbook as relations between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from probwork.answers import maths
from probwork.answers.maths import Math
from probwork.solvers.facts.derivation import events
from probwork.solvers.facts.derivation.events import ALWAYS, Event
from probwork.steps import rules
from probwork.steps.rules import Rule


class Quantity(NamedTuple):
    """`P`, `n` or `odds` of an event, or a moment such as `E` or `Cov` of polynomials in random variables.

    Any other measure is its own `subject`, under the name AS_TYPED.
    """

    name: str
    subject: Any
    given: Event = ALWAYS


AS_TYPED = ""
OF_EVENTS = ("P", "n", "odds")
# The least value (-1) and the greatest (1) that a kind of quantity can have.
LIMITS = {(name, -1): 0 for name in (*OF_EVENTS, "Var", "SD")} | {
    ("Corr", -1): -1,
    ("P", 1): 1,
    ("Corr", 1): 1,
}


def chance(event: Event, given: Event = ALWAYS) -> Quantity:
    """`P(A and B | A)` is the same quantity as `P(B | A)`."""
    news = events.without(event, given.conjuncts) if given.scope & event.scope else event
    return Quantity("P", event if news == ALWAYS else news, given)


class CostedRule(NamedTuple):
    """`cost` is how much a reader must take in. A rule that is not `reversible` only gives its subject."""

    textbook: Rule
    cost: int = 10
    reversible: bool = True


GIVEN = CostedRule(rules.GIVEN, 0)
SOURCE = CostedRule(rules.SOURCE)
TOTAL_OF_ONE = CostedRule(rules.PARTITION, 9)
INDEPENDENCE = CostedRule(rules.INDEPENDENCE)


@dataclass(eq=False, slots=True)
class Relation:
    """`subject = formula(*parts)`. With no subject, the left side is `left(*parts)`.

    `remark` is a template for the words of the events that it is `about`.
    """

    rule: CostedRule
    subject: Quantity | None
    parts: Sequence[Quantity]
    formula: Callable[..., Math]
    remark: str = ""
    about: tuple[Event, ...] = ()
    left: Callable[..., Math] = maths.plus

    @property
    def quantities(self) -> Sequence[Quantity]:
        return self.parts if self.subject is None else (self.subject, *self.parts)

    def sides(self, shown: Callable[[Quantity], Math]) -> tuple[Math, Math]:
        parts = [shown(part) for part in self.parts]
        return self.left(*parts) if self.subject is None else shown(self.subject), self.formula(*parts)


def fixed(rule: CostedRule, subject: Quantity, worth: Math, remark: str = "", *about: Event) -> Relation:
    return Relation(rule, subject, (), lambda: worth, remark, about)


def equal(rule: CostedRule, subject: Quantity, other: Quantity, remark: str = "", *about: Event) -> Relation:
    return Relation(rule, subject, (other,), maths.plus, remark, about)
