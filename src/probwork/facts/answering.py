"""An answer from the facts, with the working that a student needs."""

from dataclasses import replace

from probwork import exact
from probwork.answers import Answer, Several, Status, Step
from probwork.errors import Undefined
from probwork.facts import derivation
from probwork.facts.setting import Setting
from probwork.facts.solver import decide
from probwork.facts.unknowns import is_possible
from probwork.model.describe import describe
from probwork.model.model import Fact
from probwork.model.terms import Term


def answer(setting: Setting, term: Term) -> Answer:
    """The facts must be consistent."""
    relevant = setting.about(term)
    found = decide(relevant, term)
    if found.status in (Status.EXACT, Status.SEVERAL):
        return replace(found, steps=_steps(relevant, term, found))
    if found.status is Status.RANGE and (assumed := _assumed(relevant, term, found)):
        return assumed
    if found.status is Status.UNDEFINED:
        return found
    from probwork.facts.lookalikes import hints

    found = replace(found, notes=(*found.notes, *hints(setting.model, term)))
    if found.status is not Status.RANGE:
        return found
    from probwork.facts.chebyshev import with_markov_step

    if explained := with_markov_step(relevant, term, found):
        return explained
    gap = derivation.gap(replace(relevant.model, facts=relevant.facts), term, relevant.chances)
    return replace(found, steps=gap.steps, needs=gap.needs)


def _steps(setting: Setting, term: Term, found: Answer) -> tuple[Step, ...]:
    if not setting.model.wants_steps:
        return ()
    value = Several(tuple(map(exact.tidy, found.values))) if found.values else exact.tidy(found.value)
    steps = derivation.derive(replace(setting.model, facts=setting.facts), term, value, setting.chances)
    if steps is not None or not (setting.facts or term.measures):
        return steps or ()
    from probwork.facts.equations import by_equations

    return by_equations(setting, term)


def _assumed(setting: Setting, term: Term, without: Answer) -> Answer | None:
    from probwork.facts.assuming import unsaid_partition

    if (partition := unsaid_partition(setting, term)) is None:
        return None
    setting = setting.with_facts((*setting.facts, Fact(partition, setting.facts[0].span)))
    try:
        found = decide(setting, term) if is_possible(setting) else None
    except Undefined:
        return None
    if found is None or found.status is not Status.EXACT:
        return None
    events = ", ".join(map(describe, partition.operands))
    return replace(
        without,
        status=Status.ASSUMED,
        value=found.value,
        steps=_steps(setting, term, found),
        assuming=describe(partition),
        message=f"if exactly one of {events} happens",
    )
