"""Totals that are finite only for some signs of their unknowns, as that of x^n from 0 to 1 is."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TypeAlias, TypeVar

import sympy

from probwork.answers import Worked
from probwork.base.errors import Divergent, ProbworkError, Undefined
from probwork.base.source import NOWHERE
from probwork.model.evaluate import bound
from probwork.model.model import Fact
from probwork.model.terms import Measure
from probwork.solvers.calculus.regions import ZERO, Condition
from probwork.solvers.calculus.signs import SignNeeded
from probwork.solvers.calculus.symbols import Expr, in_order, is_endless, results_in
from probwork.solvers.distributions.above_axis import stated
from probwork.solvers.distributions.outcomes import Reader

Found = TypeVar("Found")
Work: TypeAlias = Callable[[Reader, Measure], Worked]
_MOST_SIGNS = 4


def by_signs(
    reader: Reader, find: Callable[[Reader], Found | None], signs: tuple[Condition, ...] = ()
) -> Iterator[tuple[tuple[Condition, ...], Found]]:
    """Each choice of the signs that `find` asks for, with what it then finds. It gives None for an infinity."""
    try:
        found = find(reader)
    except SignNeeded as doubt:
        if results_in(doubt.formula) or len(signs) == _MOST_SIGNS:
            raise
        for side in sorted(reader.known.signs(doubt.formula) - {0}):
            sign = Condition(doubt.formula, frozenset({side}))
            model = reader.model.with_facts([Fact(stated(sign), NOWHERE)])
            with suppress(Divergent):
                yield from by_signs(Reader(model, reader.work, reader.lists), find, (*signs, sign))
    else:
        if found is not None:
            yield signs, found


def where_finite(work: Work, measure: Measure, reader: Reader) -> Worked:
    """The measure, with the signs that it needs if just one choice of them makes it finite."""
    try:
        return work(reader, measure)
    except SignNeeded:
        ways = list(islice(by_signs(reader, lambda supposing: _finite(work, supposing, measure)), 2))
        if len(ways) != 1:
            raise
    ((signs, found),) = ways
    for formula, side in signs:
        if _may_be_finite_at_zero(formula, work, reader, measure):
            side |= ZERO
            found = replace(found, only_for=(*found.only_for, sympy.Ne(formula, 0)))
        found = replace(found, where=(*found.where, Condition(formula, side).relation))
    return found


def _finite(work: Work, reader: Reader, measure: Measure) -> Worked | None:
    with suppress(Undefined):
        found = work(reader, measure)
        return None if is_endless(found.value) else found
    return None


def _may_be_finite_at_zero(formula: Expr, work: Work, reader: Reader, measure: Measure) -> bool:
    """E(e^(tX)) may be infinite for every t above 0, but it is 1 at 0."""
    if 0 not in reader.known.signs(formula):
        return False
    slopes = ((s, formula.diff(s)) for s in in_order(formula.free_symbols))
    if not (edge := next(({s: sympy.cancel(s - formula / by)} for s, by in slopes if not by.has(s)), None)):
        return True
    asked = measure.with_parts(lambda part: bound(part, edge))
    there = Reader(reader.model.without_steps().with_values(edge), reader.work, reader.lists)
    try:
        return any(by_signs(there, lambda supposing: _finite(work, supposing, asked)))
    except ProbworkError as error:
        return not isinstance(error, Divergent)
