"""What a formula takes for granted of its unknowns. `x[3]` needs a third item, and `rounds = k` a possible k."""

from dataclasses import dataclass, field

from probwork import exact
from probwork.errors import NeedsValue
from probwork.exact import Number
from probwork.model.evaluate import bound
from probwork.model.model import Fact
from probwork.model.terms import FALSE, Apply, Measure, Term, const
from probwork.model.values import Value, spell

# Where to look for a value that suits both an assumption and the facts.
_TRIED = (*range(100), *(10**power for power in range(2, 10)))


@dataclass
class Assumptions:
    """Each number in `least` is taken to be whole, and no less than that."""

    facts: tuple[Fact, ...]
    least: dict[Number, int] = field(default_factory=dict)

    def add(self, number: Number, least: int) -> None:
        """Assume it of a number with unknowns, unless the facts may rule that out."""
        if not exact.unknowns_in(number) or self.least.get(number, -1) >= least:
            return
        needs = [Apply("whole", (const(number),)), Apply(">=", (const(number), const(least)))]
        terms = [*needs, *(fact.term for fact in self.facts if not fact.term.measures)]
        unknowns, tried = exact.unknowns_in(number), (least, *_TRIED)
        if len(unknowns) == 1 and all(_fails(terms, dict.fromkeys(unknowns, x)) for x in tried):
            raise _refusal(number, least, "which the facts may not allow")
        self.least[number] = least

    def check_use(self, measure: Measure, formula: Value) -> None:
        """A fact about the measure would be solved for every value of an unknown, and not just those assumed."""
        is_stated = any(measure in fact.term.measures for fact in self.facts)
        for number, least in self.least.items():
            if is_stated and not exact.unknowns_in(number).isdisjoint(exact.unknowns_in(formula)):
                raise _refusal(number, least, "so a fact about it cannot be solved")

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"This holds where {_words(*assumed)}." for assumed in self.least.items())


def _fails(terms: list[Term], values: dict[Number, int]) -> bool:
    return any(bound(term, values) == FALSE for term in terms)


def _words(number: Number, least: int) -> str:
    return f"{spell(number)} is a whole number, {least} or more"


def _refusal(number: Number, least: int, why: str) -> NeedsValue:
    name = min(map(str, exact.unknowns_in(number)))
    mend = f"Give {name} a value, or search with `ask least {name} where …`."
    return NeedsValue(f"This has a formula only where {_words(number, least)}, {why}.", mend=mend)
