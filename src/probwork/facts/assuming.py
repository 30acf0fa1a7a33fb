"""The partition that a textbook problem leaves unsaid."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from probwork import exact
from probwork.answers import Status
from probwork.errors import LimitError
from probwork.facts.algebra.polynomials import Quotient
from probwork.facts.setting import Setting
from probwork.facts.solver import decide
from probwork.facts.system import System
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, conjuncts, negation, probability

# Past this many causes of one piece of evidence, only all of them together are tried.
_MOST_FOR_SUBSETS = 10


def unsaid_partition(setting: Setting) -> Measure | None:
    """The one set of events that each condition the same evidence, and whose priors add to 1 or are in a ratio."""
    causes = _causes(setting)
    events = list(dict.fromkeys(event for group in causes for event in group))
    system = System(setting, [probability(event) for event in events])
    chances = (system.region.simplified(chance) for chance in system.answers if isinstance(chance, Quotient))
    priors = {
        event: chance.at({}) for event, chance in zip(events, chances, strict=True) if not chance.variables
    }
    ratios = list(_ratios(setting))
    found: dict[frozenset[Term], Sequence[Term]] = {}
    for group in causes:
        for chosen in _subsets([event for event in group if event in priors]):
            if exact.total(priors[event] for event in chosen) == 1:
                found.setdefault(frozenset(chosen), chosen)
        found |= {frozenset(ratio): ratio for ratio in ratios if set(ratio) <= set(group)}
    unsaid = [Measure("partition", tuple(chosen), TRUE) for chosen in found.values()]
    unsaid = [partition for partition in unsaid if not _is_settled(setting, partition)]
    return unsaid[0] if len(unsaid) == 1 else None


def _is_settled(setting: Setting, partition: Measure) -> bool:
    try:
        return decide(setting, partition).status is Status.EXACT
    except LimitError:
        return False  # Had the facts said that the events exclude each other, they would have few outcomes.


def _causes(setting: Setting) -> list[list[Term]]:
    """For each piece of evidence, the events that it is stated under."""
    causes: dict[frozenset[Term], dict[Term, None]] = {}
    for measure in (measure for fact in setting.facts for measure in fact.term.measures):
        if measure.name == "P" and measure.given != TRUE:
            evidence = measure.operands[0]
            causes.setdefault(frozenset({evidence, negation(evidence)}), {})[measure.given] = None
    return [list(group) for group in causes.values() if len(group) > 1]


def _subsets(events: list[Term]) -> Iterator[Sequence[Term]]:
    least = 2 if len(events) <= _MOST_FOR_SUBSETS else len(events)
    return (chosen for size in range(least, len(events) + 1) for chosen in combinations(events, size))


def _ratios(setting: Setting) -> Iterator[list[Term]]:
    for term in (part for fact in setting.facts for part in conjuncts(fact.term)):
        if isinstance(term, Apply) and term.operation == "proportional":
            is_plain = all(measure.name == "P" and measure.given == TRUE for measure in term.measures)
            if is_plain and any(isinstance(side, Const) for side in term.operands):
                yield [measure.operands[0] for measure in term.measures]
