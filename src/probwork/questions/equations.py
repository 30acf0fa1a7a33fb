"""`solve(x^2 = 4, x)`: the equation is taken as one more fact, and the unknown is asked for."""

from dataclasses import replace

from probwork import exact
from probwork.answers import Answer, Status
from probwork.base.errors import Unsolved
from probwork.base.source import NOWHERE
from probwork.model.describe import describe
from probwork.model.model import Fact, Model
from probwork.model.terms import Apply, Measure, Term, const
from probwork.questions.searching import Answering


def solve(model: Model, question: Measure, answer: Answering) -> Answer:
    condition, unknown = question.operands
    found = answer(model.with_facts([Fact(condition, condition.span or NOWHERE)]), unknown)
    if found.status is Status.RANGE and not _fills(model, condition, unknown, found, answer):
        raise Unsolved(
            f"The solutions of `{describe(condition)}` could not be shown to make one range.",
            question.span,
            f"State bounds for {describe(unknown)} first, to take one part at a time.",
        )
    return replace(found, question=describe(unknown), needs=())


def _fills(model: Model, condition: Term, unknown: Term, found: Answer, answer: Answering) -> bool:
    """Whether every value between the ends of a range is a solution."""
    ends = ((found.low, ">"), (found.high, "<"))
    inside = (Apply(sign, (unknown, const(exact.tidy(end)))) for end, sign in ends if end.is_finite)
    supposed = model.with_facts(Fact(term, NOWHERE) for term in (*inside, Apply("not", (condition,))))
    return answer(supposed.without_steps(), unknown).status is Status.CONTRADICTION
