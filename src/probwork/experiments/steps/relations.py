"""Questions that are answered yes or no: independence, exclusion, partition and certainty."""

from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from probwork import exact
from probwork.answers import Chain, Equation, Line, Note, Step, maths
from probwork.errors import listing
from probwork.experiments.steps.question import Question
from probwork.experiments.steps.words import words_for
from probwork.measures.joint import conditioned, gathered
from probwork.measures.summaries import independent_groups
from probwork.model.kinds import TRUTH
from probwork.model.terms import TRUE, Measure, Term, both, either, equals
from probwork.model.values import NamedBag, in_order
from probwork.steps import rules
from probwork.steps.repeats import merged
from probwork.steps.rules import Rule
from probwork.steps.working import Working, are_equal, combined

_MOST_EVENTS = 4


class Verdict(NamedTuple):
    """`holds` is None where it depends on unknowns."""

    holds: bool | None
    steps: tuple[Step, ...]


def _concluded(rule: Rule, parts: list[Working], *lines: Line) -> tuple[Step, ...]:
    return (*merged(step for part in parts for step in part.steps), rule.step(*lines))


def _decided(differences: list[exact.Number]) -> bool | None:
    """Whether they are all 0."""
    left = [difference for difference in differences if not are_equal(difference, 0)]
    return None if left and all(map(exact.unknowns_in, left)) else not left


def _said(holds: bool | None, yes: str, no: str) -> Note:
    return Note(
        {True: yes, False: no, None: "It holds just for the values of the unknowns that make this so."}[holds]
    )


def independence(question: Question, measure: Measure) -> Verdict | None:
    terms = measure.operands
    if measure.across or len(terms) > _MOST_EVENTS:
        return None
    if all(term.kind == TRUTH for term in terms):
        sizes = (2,) if measure.name == "pairwise_independent" else range(2, len(terms) + 1)
        groups = [group for size in sizes for group in combinations(terms, size)]
        return _product_test(question, groups, _relation(measure))
    return _of_variables(question, measure)


def _relation(measure: Measure) -> str:
    return measure.name.replace("_", " ")


def _product_test(
    question: Question, groups: list[tuple[Term, ...]], relation: str = "independent"
) -> Verdict | None:
    """It stops at the first group that fails, which is all that a reader needs."""
    parts, lines, differences = list[Working](), list[Line](), []
    for group in groups:
        if not (found := question.each_worked([*group, both(*group)])):
            return None
        *each, together = found
        multiplied = maths.times(*(part.known for part in each))
        differences.append(exact.tidy(multiplied.value - together.result))
        fails = _decided(differences[-1:]) is False
        parts, lines = ([], []) if fails else (parts, lines)
        parts += found
        lines += [
            Chain((multiplied, multiplied.with_numbers(), maths.Num(exact.simplest(multiplied.value)))),
            Equation(together.name, maths.Num(together.result)),
        ]
        if fails:
            break
    holds = _decided(differences)
    said = _said(
        holds, f"The product is right, so they are {relation}.", "These differ, so they are not independent."
    )
    return Verdict(holds, _concluded(rules.INDEPENDENCE_TEST, parts, *lines, said))


def _of_variables(question: Question, measure: Measure) -> Verdict | None:
    """One combination of values that fails the test, or the word that none does."""
    terms = measure.operands
    if question.condition != TRUE:
        joint = question.table(*terms, question.condition)
        table = joint and conditioned(lambda _: joint, terms, question.condition)
    else:
        table = question.table(*terms)
    if not table:
        return None
    margins = [gathered((row[at], chance) for row, chance in table.items()) for at in range(len(terms))]
    tried = []
    for places in independent_groups(measure):
        together = gathered((tuple(row[at] for at in places), chance) for row, chance in table.items())
        for values in product(*(in_order(margins[at]) for at in places)):
            question.search.spend(1)
            pairs = list(zip(places, values, strict=True))
            events = tuple(equals(terms[at], x.name if isinstance(x, NamedBag) else x) for at, x in pairs)
            tried.append(events)
            if not are_equal(together.get(values, 0), exact.product(margins[at][x] for at, x in pairs)):
                verdict = _product_test(question, [events])
                return verdict if verdict and verdict.holds is False else None
    if not (verdict := _product_test(question, tried[:1])):
        return None
    *earlier, last = verdict.steps
    names = listing(map(words_for, terms))
    note = Note(
        f"The product is right for all {len(tried)} combinations of values, so {names} are {_relation(measure)}."
    )
    return Verdict(True, (*earlier, replace(last, lines=(*last.lines[:-1], note))))


def overlap(question: Question, measure: Measure) -> Verdict | None:
    """Whether no two events can happen together and, for a partition, whether one must."""
    events = measure.operands
    if len(events) > _MOST_EVENTS:
        return None
    if not (pairs := question.each_worked([both(*pair) for pair in combinations(events, 2)])):
        return None
    holds = _decided([pair.result for pair in pairs])
    if holds is False:
        pairs = [next(pair for pair in pairs if _decided([pair.result]) is False)]
    said = _said(
        holds, "No two can happen together.", "These can happen together, so they are not exclusive."
    )
    steps = _concluded(rules.EXCLUSION_TEST, pairs, said)
    if measure.name == "exclusive" or not holds:
        return Verdict(holds, steps)
    if not (each := question.each_worked(events)):
        return None
    total = combined(
        rules.EXCLUSIVE_ADDITION,
        question.about(either(*events)).name,
        maths.plus,
        each,
    )
    holds = _decided([total.result - 1])
    said = _said(
        holds, "Their chances add up to 1, so exactly one happens.", "Their chances do not add up to 1."
    )
    return Verdict(holds, (*steps, *_concluded(rules.PARTITION_TEST, [total], said)))


def certainty(question: Question, _: Measure) -> Verdict | None:
    if not (working := question.worked()):
        return None
    holds = _decided([working.result - 1])
    said = _said(
        holds, "Its probability is 1, so it surely holds.", "Its probability is below 1, so it can fail."
    )
    return Verdict(holds, _concluded(rules.CERTAINTY_TEST, [working], said))
