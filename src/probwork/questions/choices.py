"""Counting the choices that meet a condition as a book does: by multiplying, by the complement, or by listing."""

from collections.abc import Mapping
from itertools import islice, product
from math import prod
from typing import TypeAlias

from probwork.answers import Grid, Note, maths
from probwork.base.errors import listing
from probwork.model.evaluate import evaluator
from probwork.model.terms import Term, Variable, both, conjuncts
from probwork.model.values import Bag, Value
from probwork.solvers.experiments.shapes import operands_of
from probwork.solvers.experiments.steps.words import opposite, outcome_words, values_words, words_for
from probwork.steps import rules
from probwork.steps.working import Working

# What each name is chosen from.
Bags: TypeAlias = Mapping[Variable, Bag]
_MOST_TRIED = 5_000
_MOST_LISTED = 30
_COUNT = maths.Text("count")


def counted_directly(event: Term, bags: Bags) -> Working | None:
    if sum(len(bag.counts) for bag in bags.values()) > _MOST_TRIED:
        return None
    return _by_multiplying(event, bags, _COUNT) or _by_complement(event, bags) or _by_listing(event, bags)


def _meeting(event: Term, bags: Bags, most: int = _MOST_TRIED) -> list[tuple[Value, ...]]:
    holds = evaluator(event, frozenset(bags))
    choices = product(*(bag.counts for bag in bags.values()))
    return list(islice((row for row in choices if holds(dict(zip(bags, row, strict=True)))), most))


def _by_multiplying(event: Term, bags: Bags, name: maths.Math) -> Working | None:
    """Each condition is about one choice, so the choices are made separately."""
    if len(bags) < 2 or any(len(part.variables) != 1 for part in conjuncts(event)):
        return None
    notes, sizes = [], []
    for variable, bag in bags.items():
        own = both(*(part for part in conjuncts(event) if variable in part.variables))
        values = [value for (value,) in _meeting(own, {variable: bag})]
        sizes.append(sum(bag.counts[value] for value in values))
        notes.append(Note(f"Choices of {variable.name}: {sizes[-1]} ({values_words(values) or 'none'})."))
    return Working(rules.COUNTING, name, maths.times(*sizes), tuple(notes))


def _by_complement(event: Term, bags: Bags) -> Working | None:
    """At least one holds in all the choices but those where none does."""
    if not (alternatives := operands_of(event, "or")):
        return None
    none = both(*map(opposite, alternatives))
    if not (others := _by_multiplying(none, bags, maths.Text("others"))):
        return None
    others = others.opened_by(Note(f"First count the others, where {words_for(none)}."))
    formula = maths.minus(maths.times(*(bag.size for bag in bags.values())), others.known)
    note = Note("Take the others from all the choices.")
    return Working(rules.COMPLEMENT, _COUNT, formula, (note,), others.steps)


def _by_listing(event: Term, bags: Bags) -> Working | None:
    if prod(len(bag.counts) for bag in bags.values()) > _MOST_TRIED:
        return None
    if not 0 < len(rows := _meeting(event, bags, _MOST_LISTED + 1)) <= _MOST_LISTED:
        return None
    rule, names = (
        rules.COUNTING.titled("List the choices that count"),
        listing(variable.name for variable in bags),
    )
    ways = [maths.times(*(bag.counts[x] for bag, x in zip(bags.values(), row, strict=True))) for row in rows]
    if all(each.value == 1 for each in ways):
        note = Note(f"The choices of {names} that count: {', '.join(map(outcome_words, rows))}.")
        return Working(rule, _COUNT, maths.Num(len(rows)), (note,))
    cells = ((outcome_words(row), each, maths.Num(each.value)) for row, each in zip(rows, ways, strict=True))
    table = Grid((names, "Ways", ""), tuple(cells))
    return Working(rule, _COUNT, maths.plus(*(each.value for each in ways)), (table,))
