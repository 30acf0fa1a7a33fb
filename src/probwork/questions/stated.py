"""Answering when there are stated facts, or unknowns to reason about."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

import sympy

from probwork import exact
from probwork.answers import Answer, Status, Step, Worked
from probwork.errors import NeedsValue, Undefined
from probwork.facts.answering import answer as from_facts
from probwork.facts.clashes import find_clash
from probwork.facts.distribution import from_every_value
from probwork.facts.setting import Setting
from probwork.facts.solver import decide, merged
from probwork.facts.undeclared import with_listed_values
from probwork.facts.unknowns import Values, solutions
from probwork.model.describe import describe
from probwork.model.evaluate import settled
from probwork.model.model import Fact, Origin
from probwork.model.program import written_by
from probwork.model.terms import FALSE, Apply, Measure, Term, const
from probwork.model.values import spell
from probwork.questions.outright import answer_outright, single_values
from probwork.questions.searching import Answering, answer_at
from probwork.questions.sources import Sources
from probwork.source import Span

_NEED_EVERY_VALUE = ("dist", "median", "mode", "quantile")


def answer_with_facts(sources: Sources, term: Term, again: Answering) -> Answer:
    """`again` answers a term afresh, for when unknowns have been given values."""
    model = sources.model
    plain = Setting(model, sources, tuple(fact for fact in model.facts if not fact.term.measures))
    if early := _after_solving(plain, term, again, everywhere=True):
        return early
    setting = Setting(model, sources, tuple(_with_numbers(sources, fact) for fact in model.facts))
    setting = with_listed_values(setting, term)
    clash = find_clash(setting)
    if isinstance(term, Measure) and term.name == "consistent":
        return replace(clash or Answer(Status.EXACT), status=Status.EXACT, value=clash is None)
    if clash:
        return clash
    if solved := _after_solving(setting, term, again):
        return solved
    for measure in term.measures:
        if measure.name in _NEED_EVERY_VALUE and not sources.can_work(measure):
            sources.remember(measure, from_every_value(setting, measure))
        elif not (term.kind.number or term.kind.truth or sources.can_work(measure)):
            # A list or a label has no bounds, so each measure in it must be settled by itself.
            if (found := from_facts(setting, measure)).status is not Status.EXACT:
                return replace(found, question=describe(measure))
            sources.remember(measure, Worked(exact.tidy(found.value), found.steps))
    return _answer(setting, sources, term)


def _answer(setting: Setting, sources: Sources, term: Term) -> Answer:
    worked = {measure: sources.work(measure) for measure in term.measures if sources.can_work(measure)}
    if len(worked) == len(term.measures):
        with suppress(NeedsValue):
            found = answer_outright(sources, term)
            if worked or not exact.unknowns_in(found.value) or not setting.about(const(found.value)).facts:
                return found
    known = single_values(worked) | {m: True for m in term.measures if m.name == "consistent"}
    rest = settled(term, known)
    found = from_facts(setting, rest) if not worked or rest.measures else decide(setting, rest)
    steps = tuple(step for each in worked.values() for step in each.steps)
    notes = tuple(note for each in worked.values() for note in each.notes)
    return replace(found, steps=(*steps, *found.steps), notes=(*notes, *found.notes))


def _with_numbers(sources: Sources, fact: Fact) -> Fact:
    """The fact with the values that the sources know put in."""
    try:
        known = single_values({m: sources.work(m) for m in fact.term.measures if sources.can_work(m)})
    except Undefined as reason:
        return replace(fact, term=FALSE, remark=str(reason))
    if not known:
        return fact
    values = [
        f"{describe(measure)} is {spell(value)}" for measure, value in known.items() if exact.is_number(value)
    ]
    remark = f"In fact {' and '.join(values)}." if values else "The model makes this false."
    if isinstance(fact.term, Measure) and fact.term.name == "surely":
        remark = f"This is not certain. To condition on it, write `given {describe(fact.term.operands[0])}`."
    return replace(fact, term=settled(fact.term, known), remark=remark)


def _after_solving(setting: Setting, term: Term, again: Answering, everywhere: bool = False) -> Answer | None:
    """An experiment is best worked with numbers, so first solve for any unknown in it that the facts pin down."""
    model = setting.model
    inside = tuple(part for measure in term.measures for part in measure.parts)
    unknowns = model.unknowns_behind((*inside, *written_by(model.program)) if everywhere else inside)
    if term.measures and Origin.STATED not in model.origins_of(*inside):
        unknowns |= term.unknowns
    unknowns &= _in_equations(setting) if unknowns else frozenset()
    if not unknowns or (everywhere and find_clash(setting)):
        return None
    cases = solutions(setting, unknowns)
    if cases in ([{}], []) or (everywhere and len(cases) > 1):
        return None
    answers = [answer_at(model, term, case, again) for case in cases]
    if answers[0].status is Status.CONTRADICTION:
        return replace(answers[0], clashing=_with_lines_about(setting, unknowns, answers[0].clashing))
    solving = tuple(step for unknown in cases[0] for step in from_facts(setting, const(unknown)).steps)
    if len(cases) == 1:
        return replace(answers[0], steps=(*solving, *answers[0].steps))
    return replace(merged(answers), steps=(*solving, *_each_solution(cases, answers)))


def _in_equations(setting: Setting) -> set[Hashable]:
    """What equations bear on. Bounds alone leave a formula as the better answer, even if they allow few values."""
    found: set[Hashable] = set()
    for group in setting.groups():
        parts = (part for fact in group.facts for part in fact.term.walk())
        if any(isinstance(part, Apply) and part.operation in ("=", "proportional") for part in parts):
            found.update(*(setting.subjects(fact.term) for fact in group.facts))
    return found


def _with_lines_about(
    setting: Setting, unknowns: frozenset[sympy.Symbol], spans: tuple[Span, ...]
) -> tuple[Span, ...]:
    more = (fact.span for fact in setting.facts if fact.term.unknowns & unknowns)
    return tuple(sorted({*spans, *more}, key=lambda span: (span.line, span.column)))


def _each_solution(cases: list[Values], answers: list[Answer]) -> list[Step]:
    steps: list[Step] = []
    for case, found in zip(cases, answers, strict=True):
        where = ", ".join(f"{unknown} = {spell(value)}" for unknown, value in case.items())
        steps += [replace(step, title=f"{step.title}, if {where}") for step in found.steps]
    return steps
