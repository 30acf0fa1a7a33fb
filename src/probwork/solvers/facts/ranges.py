"""The working for a question that the facts leave open: why each end of its range holds."""

from contextlib import suppress
from dataclasses import replace

from probwork import exact
from probwork.answers import Answer, Note, Status, Step
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.model.describe import describe
from probwork.model.operations import COMPARISONS
from probwork.model.terms import Apply, Const, Measure, Term, both, const, probability
from probwork.model.values import as_number
from probwork.solvers.facts import derivation
from probwork.solvers.facts.chebyshev import with_markov_step
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solver import decide
from probwork.solvers.facts.working import behind_facts
from probwork.steps import rules


def with_reasons(setting: Setting, term: Term, found: Answer) -> Answer:
    """A range with its steps, and with what would settle the question."""
    if explained := with_markov_step(setting, term, found):
        return explained
    if isinstance(term, Const) and exact.is_unknown(term.value) and setting.model.wants_steps:
        from probwork.solvers.facts.stretches import stretch_steps

        if steps := stretch_steps(setting, term.value):
            return found.but(steps=steps)
    ends = _finite_ends(found) if setting.model.wants_steps and setting.facts else {}
    says_nothing = isinstance(term, Measure) and term.name == "P" and ends == {-1: 0, 1: 1}
    steps, needs = _to_ends(setting, term, {} if says_nothing else ends)
    heights = (s for fact in setting.facts for s in fact.steps if s.rule == rules.NEVER_NEGATIVE.name)
    return found.but(steps=(*behind_facts(setting), *heights, *steps), needs=needs)


def _finite_ends(found: Answer) -> dict[int, Number]:
    """The least value at -1, and the greatest at 1."""
    ends = {-1: found.plain.low, 1: found.plain.high}
    return {side: end for side, end in ends.items() if exact.is_rational(end) or end.is_finite}


def _to_ends(
    setting: Setting, term: Term, ends: dict[int, Number]
) -> tuple[tuple[Step, ...], tuple[str, ...]]:
    gap = derivation.gap(replace(setting.model, facts=setting.facts), term, setting.chances, ends)
    if gap.explains_ends or not ends or not term.measures:
        return gap.steps, gap.needs
    from probwork.solvers.facts.extremes import extreme_cases

    with suppress(ProbworkError):
        return extreme_cases(setting, term, ends) or gap.steps, gap.needs
    return gap.steps, gap.needs


def verdict_by_range(setting: Setting, claim: Term, holds: object) -> tuple[Step, ...]:
    """A comparison with a number that one end of a range settles, as P(A and B) ≥ 0.3 refutes `exclusive(A, B)`."""
    match claim:
        case Measure("exclusive", (_, _) as pair, given) if not claim.across:
            sign, measure, number = "=", probability(both(*pair), given), const(0)
        case Apply(sign, (Measure() as measure, Const() as number)) if sign in COMPARISONS:
            pass
        case _:
            return ()
    if (
        not measure.kind.number
        or number.unknowns
        or (found := decide(setting, measure)).status is not Status.RANGE
    ):
        return ()
    ends = {
        s: end
        for s, end in _finite_ends(found).items()
        if exact.compare(as_number(number.value), end) in (0, s)
    }
    # At the end itself, the bound settles only a claim that has the same truth there.
    if not ends or (number.value in ends.values() and (sign in ("=", "<=", ">=")) != holds):
        return ()
    steps, _ = _to_ends(setting, measure, ends)
    if all(step.rule != rules.BOUNDS.name for step in steps):
        return ()
    ((side, end),) = ends.items()
    limit = f"{describe(measure)} is {'at least' if side < 0 else 'at most'} {exact.spell(end)}"
    return (*steps, rules.FOLLOWS.step(Note(f"{limit}, so `{describe(claim)}` is {str(holds).lower()}.")))
