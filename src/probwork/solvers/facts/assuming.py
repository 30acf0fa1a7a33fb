"""The partition that a textbook problem leaves unsaid."""

from collections.abc import Iterator

from probwork import exact
from probwork.answers import Status
from probwork.base.errors import LimitError, Undefined
from probwork.model.model import Fact
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, conjuncts, negation, probability
from probwork.solvers.facts.algebra.polynomials import Quotient
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solver import decide
from probwork.solvers.facts.system import System


def unsaid_partition(setting: Setting, question: Term) -> Measure | None:
    """All the causes of an effect that the question rests on, if their priors add to 1 or are in a stated ratio."""
    causes = _causes(setting)
    events = list(dict.fromkeys(event for group in causes.values() for event in group))
    system = System(setting, [probability(event) for event in events])
    chances = (system.region.simplified(chance) for chance in system.answers if isinstance(chance, Quotient))
    priors = {
        event: chance.at({}) for event, chance in zip(events, chances, strict=True) if not chance.variables
    }
    ratios = {frozenset(ratio) for ratio in _ratios(setting)}
    unsaid = [
        Measure("partition", group, TRUE)
        for key, group in {frozenset(group): group for group in causes.values()}.items()
        if key in ratios or (key <= priors.keys() and exact.total(priors[cause] for cause in group) == 1)
    ]
    unsaid = [partition for partition in unsaid if not _is_settled(setting, partition)]
    if len(unsaid) != 1:
        return None
    effects = [effect for effect, group in causes.items() if set(group) == set(unsaid[0].operands)]
    return None if _begs(setting, question, unsaid[0], effects) else unsaid[0]


def _begs(setting: Setting, question: Term, partition: Measure, effects: list[Term]) -> bool:
    """Whether the partition settles the question with no help from the effects, as it does P(A and B)."""
    about = {variable for effect in effects for variable in effect.variables}.difference(partition.variables)
    rest = (fact for fact in setting.facts if all(about.isdisjoint(m.variables) for m in fact.term.measures))
    try:
        return _is_settled(setting.with_facts((*rest, Fact(partition, setting.facts[0].span))), question)
    except Undefined:
        return True


def _is_settled(setting: Setting, term: Term) -> bool:
    try:
        return decide(setting, term).status is Status.EXACT
    except LimitError:
        return False  # Had the facts said that the events exclude each other, they would have few outcomes.


def _causes(setting: Setting) -> dict[Term, tuple[Term, ...]]:
    """For each effect, the events that it or its complement is stated under."""
    causes: dict[Term, dict[Term, None]] = {}
    for measure in (measure for fact in setting.facts for measure in fact.term.measures):
        if measure.name == "P" and measure.given != TRUE:
            effect = measure.operands[0]
            causes.setdefault(negation(effect) if negation(effect) in causes else effect, {})[
                measure.given
            ] = None
    return {effect: tuple(group) for effect, group in causes.items() if len(group) > 1}


def _ratios(setting: Setting) -> Iterator[list[Term]]:
    for term in (part for fact in setting.facts for part in conjuncts(fact.term)):
        if isinstance(term, Apply) and term.operation == "proportional":
            is_plain = all(measure.name == "P" and measure.given == TRUE for measure in term.measures)
            if is_plain and any(isinstance(side, Const) for side in term.operands):
                yield [measure.operands[0] for measure in term.measures]
