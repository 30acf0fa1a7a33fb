"""An unnamed trial that is typed twice where one result may be meant. Each would be carried out afresh."""

from collections.abc import Iterable, Iterator

from probwork.base.errors import ProbworkError
from probwork.model.terms import Chance, Term


def refuse_repeated_trial(sides: Iterable[Term]) -> None:
    """In `P(die = 6 | die is even)` each `die` is a new roll, which is hardly what was meant."""
    seen: set[Term] = set()
    for side in sides:
        trials = [trial for trial, _ in _uses(side, side)]
        for trial in trials:
            if trial in seen:
                raise _new_trial(trial)
        seen.update(trials)


def refuse_trial_tested_and_used(condition: Term, outcomes: Iterable[Term]) -> None:
    """As in `if die > 3 then die else 0`. A bare `chance(p)` as the condition has nothing more to tell."""
    if condition.has_trial and not isinstance(condition, Chance):
        for outcome in outcomes:
            refuse_repeated_trial((condition, outcome))


def refuse_two_views(left: Term, right: Term) -> None:
    """`max(dice(2)) - min(dice(2))` is likely to be about one throw, and `max(dice(2)) - max(dice(2))` about two."""
    if views := {trial: view for trial, view in _uses(right, right) if trial.kind.list and view is not trial}:
        for trial, view in _uses(left, left):
            if view is not trial and views.get(trial, view) != view:
                raise _new_trial(trial)


def _uses(term: Term, around: Term) -> Iterator[tuple[Term, Term]]:
    """Each outermost trial, with the term that it stands in."""
    if isinstance(term, Chance):
        yield term, around
    elif term.has_trial:
        for part in term.parts:
            yield from _uses(part, term)


def _new_trial(trial: Term) -> ProbworkError:
    text = trial.span.text if trial.span else "this trial"
    mend = f"Name the result first, as in `x ~ {text}`. For two results, use two names."
    return ProbworkError(f"Each `{text}` here would be a new trial.", trial.span, mend)
