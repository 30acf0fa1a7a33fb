"""`greatest n where …`: find a value past which the condition surely fails, and try downwards from there."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace

from probwork import exact
from probwork.answers import Answer, Status
from probwork.base.errors import LimitError, ProbworkError, Unsolved
from probwork.base.source import NOWHERE
from probwork.exact.conditions import being_whole
from probwork.model.model import Fact
from probwork.model.operations import ORDERINGS
from probwork.model.provisos import as_term
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, const
from probwork.model.values import as_number
from probwork.questions.least import SKIPPED, Search
from probwork.questions.searching import answer_at

_FARTHEST_DOUBLING = 20


def greatest(search: Search) -> Answer:
    top, reason = _ceiling(search)
    for n in search.in_time(range(top, -1, -1)):
        found = search.tried(n)
        if found.status is Status.EXACT and found.value:
            working = answer_at(search.model, search.test, {search.symbol: n}, search.answer).steps
            after = (n + 1,) if search.tried(n + 1).status is Status.EXACT else ()
            step = search.step(search.rows((n, *after)), n, reason, "Find the last value at which it holds")
            return Answer(Status.EXACT, value=n, steps=(*working, step))
        if found.status not in (Status.EXACT, *SKIPPED):
            return replace(found, notes=(f"The search stops at {search.symbol} = {n}.", *found.notes))
    raise ProbworkError(
        f"It holds for no whole {search.symbol}, 0 or more.", mend="Check that the condition can hold."
    )


def _ceiling(search: Search) -> tuple[int, str]:
    """A value past which the condition never holds, and why."""
    n = search.symbol
    if _moves_one_way(search) and (top := _last_before_failing(search)) is not None:
        return top, f"The probability only ever moves one way as {n} grows, so it holds for no larger value."
    with suppress(Unsolved, LimitError):
        if (top := _highest(search, search.test)) is not None:
            return top, f"By its formula in {n}, it holds for no larger value."
    if (top := _highest(search, TRUE)) is not None:
        return top, f"It holds for no larger {n} that the model allows."
    raise Unsolved(
        f"No {n} was found past which this surely fails, so there may be no greatest.",
        mend=f"State a bound first, such as `{n} <= 100`.",
    )


def _highest(search: Search, condition: Term) -> int | None:
    """The top of the range that the facts leave to a whole n, once the condition is one of them."""
    n = search.symbol
    counting = as_term(being_whole(n) & (n >= 0))
    model = search.model.without_steps().with_facts(Fact(term, NOWHERE) for term in (counting, condition))
    found = search.answer(model, const(n))
    if found.status is Status.CONTRADICTION:
        return -1
    top = found.values[-1] if found.values else found.value if found.high is None else found.high
    return (
        exact.floor(exact.tidy(top))
        if exact.is_number(top) and top.is_finite and not top.free_symbols
        else None
    )


def _moves_one_way(search: Search) -> bool:
    """Whether it compares a number with P(X ≤ n) or the like, where n is nothing but the cut-off."""
    n = search.symbol

    def varying_side(term: Term) -> Term | None:
        if not (isinstance(term, Apply) and term.operation in ORDERINGS):
            return None
        sides = [side for side in term.operands if n in search.model.unknowns_behind((side,))]
        return sides[0] if len(sides) == 1 else None

    match varying_side(search.test):
        case Measure("P", (event,), given) if n not in search.model.unknowns_behind((given,)):
            cut = varying_side(event)
            is_free = not any(n in fact.term.unknowns for fact in search.model.facts)
            return (
                is_free
                and isinstance(cut, Const)
                and not exact.to_sympy(as_number(cut.value)).diff(n).free_symbols
            )
    return False


def _last_before_failing(search: Search) -> int | None:
    """For a condition that changes at most once. None unless it goes from true to false."""

    def fails(n: int) -> bool:
        return search.tried(n).value is False

    if not search.tried(0).value:
        return None
    past = next((2**k for k in search.in_time(range(_FARTHEST_DOUBLING)) if fails(2**k)), None)
    return None if past is None else bisect_left(range(past), True, key=fails) - 1
