"""The covariance of counts over the same independent trials, from what one trial gives."""

from collections.abc import Sequence
from itertools import product

from probwork.answers import Note, maths
from probwork.answers.maths import Math
from probwork.model.rewrite import linear_form
from probwork.model.terms import TRUE, Term, both
from probwork.model.values import spell
from probwork.solvers.experiments.shapes import operands_of
from probwork.solvers.experiments.steps.moments import one_item, signed
from probwork.solvers.experiments.steps.places import Places
from probwork.solvers.experiments.steps.question import Question
from probwork.solvers.experiments.steps.samples import as_one_trial
from probwork.solvers.experiments.steps.words import words_for
from probwork.steps import rules
from probwork.steps.shorten import MOST_TERMS
from probwork.steps.working import Working, combined


def covariance_of_counts(question: Question, operands: Sequence[Term], name: Math) -> Working | None:
    """Each side is a sum of multiples of counts, and each pair of counts adds its covariance."""
    left, right = ({part: by for part, by in linear_form(side).items() if part != TRUE} for side in operands)
    pairs = list(product(left, right))
    if not 0 < len(pairs) <= MOST_TERMS or len({v for side in operands for v in side.variables}) != 1:
        return None
    parts = [part for pair in pairs if (part := _of_two_counts(question, *pair))]
    if len(parts) < len(pairs):
        return None
    if pairs == [tuple(operands)]:
        return parts[0]
    scales = [left[first] * right[second] for first, second in pairs]
    return combined(rules.BILINEARITY, name, lambda *each: maths.plus(*map(signed, scales, each)), parts)


def _of_two_counts(question: Question, first: Term, second: Term) -> Working | None:
    counted = [listed for count in (first, second) for listed in operands_of(count, "count")]
    singly = [
        found for count in (first, second) if (found := one_item(question.about(count).prepared(), "P"))
    ]
    if len(counted) < 2 or len(singly) < 2 or not (sample := singly[0][0]).is_replaced:
        return None
    asked = question.about(first).prepared()
    places = Places((as_one_trial(asked) or [asked])[0])
    events = [items.at(0) for listed in counted if (items := places.items(listed))]
    one = places.asking(both(*events))
    if len(events) < 2 or not (together := one.about(one.term).worked()):
        return None
    note = Note(
        f"The {spell(sample.size)} trials are independent and alike, so each adds the same: "
        "the chance of both, less the product of the two chances."
    )
    return combined(
        rules.COVARIANCE,
        question.named(f"{words_for(first)}, {words_for(second)}", "Cov"),
        lambda joint, p, q: maths.times(sample.size, maths.minus(joint, maths.times(p, q))),
        [together, *(working for _, working in singly)],
        note,
    )
