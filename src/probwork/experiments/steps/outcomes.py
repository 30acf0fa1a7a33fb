"""Favourable over total, with the outcomes themselves where there are few."""

import math
from collections.abc import Iterable
from itertools import permutations, product

from probwork.answers import Note, maths
from probwork.errors import listing
from probwork.experiments.steps.question import Question
from probwork.experiments.steps.samples import (
    Sample,
    favourable_items,
    is_counted,
    is_uniform,
    picked_from,
    sample_of,
    share,
    weight_of,
)
from probwork.experiments.steps.words import opposite, outcome_words, values_words
from probwork.experiments.steps.working import Working, complement, long_sum
from probwork.model.evaluate import evaluator
from probwork.model.terms import Const
from probwork.model.values import Bag, Value, spell

RULE = ("favourable_over_total", "Favourable over total")
_MOST_LISTED = 24


def settled(question: Question) -> Working | None:
    if not isinstance(question.term, Const):
        return None
    rule = ("certain", "A certain event") if question.term.value else ("impossible", "An impossible event")
    return Working(*rule, question.name, maths.Num(int(question.term.value)), is_plain=True)


def one_pick(question: Question) -> Working | None:
    if len(question.trials) != 1:
        return None
    ((variable, trial),) = question.trials.items()
    if not (bag := picked_from(trial)) or len(bag.counts) > question.search.left:
        return None
    items = favourable_items(question, question.term, variable, bag)
    if bag.size == 1 and not is_counted(bag):
        note = Note(
            f"It happens when {variable.name} is {values_words(items)}." if items else "It never happens."
        )
        formula = long_sum([maths.Num(bag.counts[item]) for item in items])
        return Working(
            "addition",
            "Add the chances of the favourable outcomes",
            question.name,
            formula,
            (note,),
            is_plain=True,
        )
    formula = share(weight_of(items, bag), bag)
    note = Note(f"{_all_words(bag)} Favourable: {_contents(items, bag)}.")
    remark = (
        "" if is_uniform(bag.counts.values()) or len(bag.counts) > 4 else f"from {_contents(bag.counts, bag)}"
    )
    return Working(*RULE, question.name, formula, (note,), remark=remark, is_plain=True)


def _all_words(bag: Bag) -> str:
    if not is_counted(bag):
        return f"The bag's counts add up to {spell(bag.size)}."
    if bag.size == 1:
        return "There is one outcome."
    contents = f": {_contents(bag.counts, bag)}" if len(bag.counts) <= 8 else ""
    return f"There are {bag.size} equally likely outcomes{contents}."


def _contents(items: Iterable[Value], bag: Bag) -> str:
    if all(count == 1 for count in bag.counts.values()):
        return values_words(items, "and", 13) or "none"
    counted = (
        f"{spell(bag.counts[item])} {item}"
        if isinstance(item, str)
        else f"{spell(bag.counts[item])} × “{spell(item)}”"
        for item in items
    )
    return listing(counted) or "none"


def very_few_outcomes(question: Question) -> Working | None:
    """So few, as with two dice, that listing them is plainer than any formula."""
    return few_outcomes(question, 36)


def few_outcomes(question: Question, most: int = 1_296) -> Working | None:
    """Independent trials with equally likely outcomes, of which few enough are favourable to list them."""
    samples = [_as_sample(question, variable) for variable in question.trials]
    if not all(samples) or math.prod(_how_many(each) for each in samples if each) > most:
        return None
    choices = [
        list(bag.counts) if (bag := picked_from(trial)) else _lists(sample)
        for trial, sample in zip(question.trials.values(), filter(None, samples), strict=True)
    ]
    total = math.prod(map(len, choices))
    question.search.spend(total)
    happens = evaluator(question.term)
    sides: dict[bool, list[tuple[Value, ...]]] = {True: [], False: []}
    for values in product(*choices):
        sides[happens(dict(zip(question.trials, values, strict=True)))].append(values)
    is_direct = len(sides[True]) <= max(len(sides[False]), _MOST_LISTED // 2) or not sides[False]
    outcomes = sides[is_direct]
    if len(outcomes) > _MOST_LISTED and sides[False]:
        return None
    listed = "all" if not sides[False] else listing(map(_words, outcomes), most=_MOST_LISTED) or "none"
    names = (
        outcome_words([str(variable.name) for variable in question.trials])
        if len(choices) == 1
        else f"({', '.join(str(variable.name) for variable in question.trials)})"
    )
    factors = [str(n) for sample in samples if sample for n in _choices(sample)]
    count = f"{' × '.join(factors)} = {total}" if len(factors) > 1 else total
    notes = Note(f"There are {count} equally likely outcomes for {names}."), Note(f"Favourable: {listed}.")
    name = question.name if is_direct else question.about(opposite(question.term)).name
    remark = listed if 0 < len(outcomes) <= 4 and sides[False] and is_direct else ""
    working = Working(*RULE, name, maths.over(len(outcomes), total), notes, remark=remark)
    return working if is_direct else complement(question.name, working)


def _as_sample(question: Question, variable: Value) -> Sample | None:
    """A trial whose outcomes are equally likely. A pick is a sample of one."""
    bag = picked_from(question.trials[variable])
    sample = Sample(bag, 1, is_replaced=True) if bag else sample_of(question, variable)
    if not sample or sample.size > 12 or not is_uniform(sample.bag.counts.values()):
        return None
    return sample if sample.is_replaced or sample.bag.size == len(sample.bag.counts) else None


def _choices(sample: Sample) -> list[int]:
    return [len(sample.bag.counts) - taken * (not sample.is_replaced) for taken in range(sample.size)]


def _how_many(sample: Sample) -> int:
    return math.prod(_choices(sample))


def _lists(sample: Sample) -> list[Value]:
    items = sample.bag.counts
    return list(
        product(items, repeat=sample.size) if sample.is_replaced else permutations(items, sample.size)
    )


def _words(values: tuple[Value, ...]) -> str:
    return outcome_words([outcome_words(value) if isinstance(value, tuple) else value for value in values])
