"""An answer from the facts, with the working that a student needs."""

from probwork.answers import Answer, Status
from probwork.base.errors import Undefined
from probwork.model.describe import describe
from probwork.model.model import Fact
from probwork.model.terms import Term
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solver import decide
from probwork.solvers.facts.unknowns import is_possible
from probwork.solvers.facts.working import steps_to


def answer(setting: Setting, term: Term) -> Answer:
    """The facts must be consistent."""
    relevant = setting.about(term)
    found = decide(relevant, term)
    if found.status in (Status.EXACT, Status.SEVERAL):
        return found.but(steps=steps_to(relevant, term, found))
    if found.status is Status.RANGE and (assumed := _assumed(relevant, term, found)):
        return assumed
    if found.status is Status.UNDEFINED:
        return found
    from probwork.solvers.facts.lookalikes import hints

    found = found.but(notes=(*found.notes, *hints(setting.model, term)))
    if found.status is not Status.RANGE:
        return found
    from probwork.solvers.facts.ranges import with_reasons

    return with_reasons(relevant, term, found)


def _assumed(setting: Setting, term: Term, without: Answer) -> Answer | None:
    from probwork.solvers.facts.assuming import unsaid_partition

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
    return without.but(
        status=Status.ASSUMED,
        value=found.plain.value,
        steps=steps_to(setting, term, found),
        assuming=describe(partition),
        message=f"if exactly one of {events} happens",
    )
