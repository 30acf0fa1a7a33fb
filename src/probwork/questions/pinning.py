"""Unknowns that the facts pin down. An experiment is best worked with numbers, so these are solved for first."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from probwork.answers import Answer, Status, Step
from probwork.exact.lazy import sympy
from probwork.model.cancelling import is_uncancelled
from probwork.model.model import Model, Origin
from probwork.model.program import written_by
from probwork.model.terms import Apply, Term, const
from probwork.model.values import spell
from probwork.questions.searching import Answering, answer_at
from probwork.solvers.facts.answering import answer as from_facts
from probwork.solvers.facts.clashes import find_clash
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solver import merged
from probwork.solvers.facts.unknowns import Values, in_terms_of_others, solutions


def with_plain_equations_solved(setting: Setting, term: Term, again: Answering) -> Answer | None:
    """Facts such as `2p = 1` need no source, so they give values to the whole experiment before it is run."""
    measured = [part for fact in setting.facts for measure in fact.term.measures for part in measure.parts]
    setting = setting.with_facts(fact for fact in setting.facts if not fact.term.measures)
    unknowns = in_equations(
        setting, _behind(setting.model, term, *measured, *written_by(setting.model.program))
    )
    if not unknowns or find_clash(setting):
        return None
    cases = solutions(setting, unknowns)
    return _at_solutions(setting.model, setting, term, cases, again) if len(cases) == 1 else None


def with_unknowns_solved(setting: Setting, term: Term, again: Answering) -> Answer | None:
    """The facts must be consistent."""
    # The facts go on as the formulas that were solved, which are known to hold at their own roots.
    model, setting = replace(setting.model, facts=setting.facts), setting.without_idle_cases()
    unknowns = in_equations(setting, _behind(setting.model, term))
    if (cases := solutions(setting, unknowns)) == [{}]:
        cases = [in_terms_of_others(setting, _least_wanted_first(setting.model, term, unknowns))]
    return _at_solutions(model, setting, term, cases, again)


def _least_wanted_first(model: Model, term: Term, unknowns: frozenset[sympy.Symbol]) -> list[sympy.Symbol]:
    """A formula is best left in the unknowns that the question names, or that the user has bounded."""
    typed = [fact.term for fact in model.facts if fact.term.span is not None and len(fact.term.unknowns) == 1]
    bounded = frozenset().union(*(fact.unknowns for fact in typed))
    ranked = sorted(unknowns, key=str, reverse=True)
    return sorted(ranked, key=lambda x: (x in term.unknowns, x in bounded))


def _behind(model: Model, term: Term, *others: Term) -> frozenset[sympy.Symbol]:
    """The unknowns that a source would have to carry as symbols."""
    measured = tuple(part for measure in term.measures for part in measure.parts)
    is_for_sources = bool(measured) and Origin.STATED not in model.origins_of(*measured)
    return model.unknowns_behind((*measured, *others)) | (
        term.unknowns if is_for_sources or term.kind.matrix or is_uncancelled(term) else frozenset()
    )


def in_equations(setting: Setting, unknowns: frozenset[sympy.Symbol]) -> frozenset[sympy.Symbol]:
    """Those that equations bear on. With bounds alone, a formula is the better answer."""
    found: set[Hashable] = set()
    for group in setting.groups() if unknowns else ():
        parts = (part for fact in group.facts for part in fact.term.walk())
        if any(isinstance(part, Apply) and part.operation in ("=", "proportional") for part in parts):
            found.update(*(setting.subjects(fact.term) for fact in group.facts))
    return unknowns & found


def _at_solutions(
    model: Model, setting: Setting, term: Term, cases: list[Values], again: Answering
) -> Answer | None:
    if not any(cases):
        return None
    answers = [answer_at(model, term, case, again) for case in cases]
    first = answers[0]
    if first.status is Status.CONTRADICTION:
        solved_from = (fact.span for fact in setting.facts if not fact.term.unknowns.isdisjoint(cases[0]))
        lines = sorted({*first.clashing, *solved_from}, key=lambda span: (span.line, span.column))
        return first.but(clashing=tuple(lines))
    solving = dict.fromkeys(
        step for unknown in cases[0] for step in from_facts(setting, const(unknown)).steps
    )
    working = first.steps if len(cases) == 1 else _each_solution(cases, answers)
    return merged(answers).but(steps=(*solving, *working))


def _each_solution(cases: list[Values], answers: list[Answer]) -> list[Step]:
    steps: list[Step] = []
    for case, found in zip(cases, answers, strict=True):
        where = ", ".join(f"{unknown} = {spell(value)}" for unknown, value in case.items())
        steps += [replace(step, title=f"{step.title}, if {where}") for step in found.steps]
    return steps
