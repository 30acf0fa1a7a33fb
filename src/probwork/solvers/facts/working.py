"""The working for what the facts force: where their numbers came from, then the rules or the algebra."""

from contextlib import suppress
from dataclasses import replace

from probwork.answers import Answer, Note, Several, Step
from probwork.base.errors import ProbworkError
from probwork.model.terms import TRUE, Term
from probwork.solvers.facts import derivation
from probwork.solvers.facts.narrowing import bounds_in_words, narrowed, unknowns_in_pieces
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solver import decide
from probwork.solvers.facts.unknowns import solutions
from probwork.steps import rules


def steps_to(setting: Setting, term: Term, found: Answer) -> tuple[Step, ...]:
    """For an answer that is one value, or a few."""
    if not setting.model.wants_steps:
        return ()
    if not (pieces := _pieces_with_solutions(setting)):
        return (*behind_facts(setting), *_derived(setting, term, found))
    steps: list[Step] = []
    for where, piece in pieces.items():
        others = "There is no solution elsewhere." if len(pieces) == 1 else ""
        steps.append(rules.PIECE.step(Note(f"Take {bounds_in_words(where)}. {others}".strip())))
        steps += behind_facts(setting, where)
        steps += _derived(piece, term, found if len(pieces) == 1 else decide(piece, term))
    return tuple(steps)


def behind_facts(setting: Setting, where: Term = TRUE) -> tuple[Step, ...]:
    """How the trials gave the numbers and the formulas that stand in the facts."""
    measures = dict.fromkeys(measure for fact in setting.facts for measure in fact.measured)
    # That a density is never negative bears only on a range.
    steps = [s for fact in setting.facts for s in fact.steps if s.rule != rules.NEVER_NEGATIVE.name]
    steps += [step for measure in measures for step in setting.working(measure, where)]
    return tuple(dict.fromkeys(steps))


def _pieces_with_solutions(setting: Setting) -> dict[Term, Setting]:
    """Each piece of the facts' formulas that holds a solution, under its condition."""
    if unknowns := unknowns_in_pieces(setting):
        with suppress(ProbworkError):
            points = [point for point in solutions(setting, unknowns) if point]
            found = (narrowed(setting, point) for point in points)
            return {where: piece for piece, where in found if where != TRUE}
    return {}


def _derived(setting: Setting, term: Term, found: Answer) -> tuple[Step, ...]:
    value = Several(found.plain.values) if found.plain.values else found.plain.value
    steps = derivation.derive(replace(setting.model, facts=setting.facts), term, value, setting.chances)
    if steps is not None or not (setting.facts or term.measures):
        return steps or ()
    from probwork.solvers.facts.distribution import from_forced_table
    from probwork.solvers.facts.equations import by_equations
    from probwork.solvers.facts.ranges import verdict_by_range

    return verdict_by_range(setting, term, value) or (
        *by_equations(setting, term),
        *from_forced_table(setting, term, value),
    )
