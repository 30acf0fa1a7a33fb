"""Carrying out an experiment by listing every way that it can go."""

from collections.abc import Iterator
from itertools import product

from probwork import exact
from probwork.errors import ProbworkError
from probwork.exact import Number
from probwork.inference.tables import Table, gathered
from probwork.model.evaluate import Outcome, evaluate
from probwork.model.model import Fact, Model
from probwork.model.operations import OPERATIONS
from probwork.model.program import Assign, Program, needed_for
from probwork.model.terms import Apply, If, Let, Repeat, Term, Trial
from probwork.model.values import Bag, Value, as_bag

Ways = Iterator[tuple[Value, Number]]


def requirements(model: Model, added: Program) -> tuple[Fact, ...]:
    return ()


def joint(model: Model, terms: tuple[Term, ...]) -> Table:
    outcomes: list[tuple[Outcome, Number]] = [({}, 1)]
    for step in needed_for(model.program, terms):
        if not isinstance(step, Assign):
            raise ProbworkError("Blocks are not solved by listing.", step.span)
        outcomes = [
            ({**o, step.variable: value}, w * p) for o, w in outcomes for value, p in _ways(step.term, o)
        ]
    return gathered((row, w * p) for o, w in outcomes for row, p in _ways(Apply("list", terms), o))


def _ways(term: Term, outcome: Outcome) -> Ways:
    if not term.has_trial:
        yield evaluate(term, outcome), 1
    elif isinstance(term, If):
        for holds, p in _ways(term.condition, outcome):
            yield from ((v, p * q) for v, q in _ways(term.then if holds else term.otherwise, outcome))
    elif isinstance(term, Let):
        for source, p in _ways(term.source, outcome):
            yield from ((v, p * q) for v, q in _ways(term.body, {**outcome, term.local: source}))
    elif isinstance(term, Repeat):
        yield from _ways(Apply("list", (term.body,) * evaluate(term.times, outcome)), outcome)
    elif isinstance(term, Apply | Trial):
        for ways in product(*(list(_ways(operand, outcome)) for operand in term.operands)):
            values, p = [v for v, _ in ways], exact.product(q for _, q in ways)
            if isinstance(term, Apply):
                yield OPERATIONS[term.operation](*values), p
            else:
                bag = as_bag(values[-1])
                k = 1 if term.name == "pick" else bag.size if term.name == "shuffle" else values[0]
                yield from ((v[0] if term.name == "pick" else v, p * q) for v, q in _draws(bag, k))


def _draws(bag: Bag, k: int) -> Ways:
    if k == 0:
        yield (), 1
        return
    for item, count in bag.counts.items():
        for rest, p in _draws(OPERATIONS["take out"](bag, (item,)), k - 1):
            yield (item, *rest), exact.divide(count, bag.size) * p
