"""The slow, obvious twin of the engine: list every way that an experiment can go."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

from probwork.base.errors import ProbworkError
from probwork.model.evaluate import evaluate
from probwork.model.operations import OPERATIONS
from probwork.model.program import Assign, Branch, needed_for
from probwork.model.terms import Apply, Copies, For, If, Let, Repeat
from probwork.model.values import as_bag, as_list


class TooMany(Exception):
    """More ways than a quick test can list."""


def table(program, terms, most=4000):
    """The joint table of some terms. Every loop must end within a bounded number of rounds."""
    rows = Counter()
    for count, (outcome, p) in enumerate(_run(program, {}, program)):
        if count > most:
            raise TooMany
        for row, q in _each(terms, outcome, program):
            rows[row] += p * q
    return dict(rows)


def _run(steps, outcome, program):
    if not steps:
        yield outcome, Fraction(1)
        return
    for after, p in _step(steps[0], outcome, program):
        yield from ((last, p * q) for last, q in _run(steps[1:], after, program))


def _step(step, outcome, program):
    if isinstance(step, Assign):
        yield from (({**outcome, step.variable: x}, p) for x, p in _ways(step.term, outcome, program))
    elif isinstance(step, Branch):
        for holds, p in _ways(step.condition, outcome, program):
            yield from ((o, p * q) for o, q in _run(step.then if holds else step.otherwise, outcome, program))
    elif step.word == "times":
        for times, p in _ways(step.control, outcome, program):
            yield from ((o, p * q) for o, q in _loop(step, {**outcome, step.rounds: 0}, program, times))
    else:
        yield from _loop(step, {**outcome, step.rounds: 0}, program, None)


def _loop(loop, outcome, program, times):
    rounds = outcome[loop.rounds]
    if loop.word == "times" or (loop.word == "until" and rounds == 0):
        stops = [(rounds == times, 1)]
    else:
        stops = [(x == (loop.word == "until"), p) for x, p in _ways(loop.control, outcome, program)]
    for stop, p in stops:
        if stop:
            yield outcome, p
            continue
        for after, q in _run(loop.body, {**outcome, loop.rounds: rounds + 1}, program):
            yield from ((last, p * q * r) for last, r in _loop(loop, after, program, times))


def _each(terms, outcome, program):
    return _product([list(_ways(term, outcome, program)) for term in terms])


def _product(choices):
    rows = [((), 1)]
    for ways in choices:
        rows = [((*row, value), p * q) for row, p in rows for value, q in ways]
    return rows


def _ways(term, outcome, program):
    def then(first, rest):
        return [(y, p * q) for x, p in _ways(first, outcome, program) for y, q in rest(x)]

    def entries(item):
        entry = If(term.condition, Apply("list", (term.body,)), Apply("list", ()))
        return _ways(entry, {**outcome, term.local: item}, program)

    if not term.has_trial:
        return [(evaluate(term, outcome), 1)]
    match term:
        case If():
            return then(term.condition, lambda x: _ways(term.then if x else term.otherwise, outcome, program))
        case Apply("and" | "or" as word, (first, *rest)):
            others = Apply(word, tuple(rest))
            return then(first, lambda x: [(x, 1)] if x == (word == "or") else _ways(others, outcome, program))
        case Let():
            return then(term.source, lambda x: _ways(term.body, {**outcome, term.local: x}, program))
        case Repeat():
            return then(term.times, lambda n: _each([term.body] * n, outcome, program))
        case Copies():
            one = [(x, p) for (x,), p in table(needed_for(program, (term.body,)), (term.body,)).items()]
            return then(term.times, lambda n: _product([one] * n))
        case For():
            return then(
                term.source, lambda xs: [(sum(r, ()), p) for r, p in _product(map(entries, as_list(xs)))]
            )
    rows = _each(term.operands, outcome, program)
    if isinstance(term, Apply):
        return [(OPERATIONS[term.operation](*row), p) for row, p in rows]
    return [(x, p * q) for row, p in rows for x, q in _trial(term.name, *row)]


def _trial(name, *operands):
    bag = as_bag(operands[-1])
    length = {"pick": 1, "shuffle": bag.size}.get(name, operands[0])
    if not bag.counts if name == "pick" else not 0 <= length <= bag.size:
        raise ProbworkError("The bag is too small.")
    if name == "pick":
        return [(item, Fraction(count) / bag.size) for item, count in bag.counts.items()]
    draws = Counter(permutations(as_list(bag), length))
    return [(draw, Fraction(count, draws.total())) for draw, count in draws.items()]
