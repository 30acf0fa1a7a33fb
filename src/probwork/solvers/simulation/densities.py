"""Results of a user's own `density`, by inverting its cumulative function on a fine grid.

The grid is even in t, where x(t) nears each end double-exponentially, so poles and long tails get their share of it.
The area must come to 1, which shows that no peak fell between its points.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.model.evaluate import Evaluator, Outcome, evaluator
from probwork.model.operations import OPERATIONS
from probwork.model.terms import WHOLE_POINT, Apply, Const, If, Let, Local, Term, Trial, const
from probwork.model.values import Value, as_list, as_number
from probwork.solvers.simulation.arithmetic import rounded

# A float, or an array of them.
Floats: TypeAlias = Any

_REACH = 5.5
# The numbers of cells to try. With a random parameter, each result needs a grid of its own.
_FINE, _COARSE = (2**17, 2**21), (2**11, 2**14, 2**17, 2**21)
_LISTED, _LEFT_OUT = (2**7, 2**12, 2**17), 1e-9
_JOINT_REACH, _JOINT_CELLS = 3.5, 2**21
_AREA_ERROR = 1e-3
_LARGEST_CELL = 0.02


def density(trial: Trial, generator: Generator, evaluating: Callable[[Term], Evaluator]) -> Evaluator:
    formula, *ends = trial.operands
    assert isinstance(formula, Let)
    parameters = _parameters(formula.body, formula.local)
    height = evaluator(_without_choices(formula.body, parameters), frozenset(parameters), _ON_ARRAYS)
    inputs = [evaluating(term) for term in (*ends, *parameters)]
    if formula.source == WHOLE_POINT:
        return _whole_result(
            trial,
            generator,
            inputs,
            lambda x, values: height({**dict(zip(parameters, values, strict=True)), formula.local: x}),
        )
    sizes = _COARSE if parameters or any(end.is_random for end in ends) else _FINE

    @lru_cache(maxsize=64)
    def areas(low: float, high: float, *values: Value) -> Floats:
        known = dict(zip(parameters, values, strict=True))
        return _areas(lambda x: height({**known, formula.local: x}), low, high, sizes)

    def result(outcome: Outcome) -> Number:
        low, high, *values = (_as_float(value(outcome)) for value in inputs)
        if not low < high:
            raise ProbworkError("The lower end of a density must lie below its upper end.", trial.span)
        running = areas(low, high, *values)
        cell = running.searchsorted(generator.random() * running[-1], side="right")
        t = _REACH * (2 * (cell + generator.random()) / len(running) - 1)
        return exact.tidy(Fraction(float(_point(np.sinh(t), low, high))))

    return result


def _whole_result(
    trial: Trial,
    generator: Generator,
    inputs: list[Evaluator],
    chance: Callable[[Floats, tuple[Value, ...]], Floats],
) -> Evaluator:
    """A pmf's formula is listed from its lower end, until next to nothing is left."""

    @lru_cache(maxsize=64)
    def totals(low: float, high: float, *values: Value) -> Floats:
        for size in _LISTED if math.isfinite(low) else ():
            with np.errstate(all="ignore"):
                points = np.arange(low, min(high + 1, low + size))
                running = np.nan_to_num(np.broadcast_to(chance(points, values), points.shape)).cumsum()
            if abs(running[-1] - 1) < _LEFT_OUT:
                return running
        raise ProbworkError("This pmf cannot be simulated: its first values do not add up to 1.", trial.span)

    def result(outcome: Outcome) -> Number:
        low, high, *values = (_as_float(value(outcome)) for value in inputs)
        running = totals(low, high, *values)
        return int(low + running.searchsorted(generator.random() * running[-1], side="right"))

    return result


def joint_density(trial: Trial, generator: Generator, evaluating: Callable[[Term], Evaluator]) -> Evaluator:
    """The same on a grid with an axis for each variable, laid between that variable's ends."""
    body, *first_ends, _ = trial.operands
    variables: list[Local] = []
    while isinstance(body, Let):
        variables.append(body.local)
        body = body.body
    formula, *later = map(const, as_list(body.value)) if isinstance(body, Const) else body.parts
    terms = (formula, *first_ends, *later)
    parameters = tuple(dict.fromkeys(each for term in terms for each in _parameters(term, variables[0])))
    height, *ends = (
        evaluator(_without_choices(term, parameters), frozenset(parameters), _ON_ARRAYS) for term in terms
    )
    inputs = [evaluating(term) for term in parameters]
    shape = (round(_JOINT_CELLS ** (1 / len(variables))),) * len(variables)

    def place(cells: Iterable[Floats], values: tuple[Value, ...]) -> tuple[dict[Term, Floats], Floats]:
        """The point at these places on the axes, and the volume of the cell around it."""
        known, volume = dict[Term, Floats](zip(parameters, values, strict=True)), 1.0
        for variable, cell, low, high in zip(variables, cells, ends[::2], ends[1::2], strict=True):
            along = (np.sinh(_JOINT_REACH * (2 * (cell + shift) / shape[0] - 1)) for shift in (-0.5, 0, 0.5))
            start, middle, stop = (_point(s, low(known), high(known)) for s in along)
            known[variable], volume = middle, volume * (stop - start)
        return known, volume

    @lru_cache(maxsize=16)
    def volumes(*values: Value) -> Floats:
        with np.errstate(all="ignore"):
            known, volume = place((axis + 0.5 for axis in np.indices(shape, sparse=True)), values)
            cells = np.broadcast_to(height(known) * volume, shape).ravel()
        running = np.where(np.isfinite(cells), cells, 0).cumsum()
        if np.nanmin(cells) < -_AREA_ERROR / _JOINT_CELLS or abs(running[-1] - 1) > 5 * _AREA_ERROR:
            raise ProbworkError(
                "This joint density cannot be simulated, as no grid here gives it a volume of 1."
            )
        return running

    def result(outcome: Outcome) -> Value:
        running = volumes(*(values := tuple(_as_float(value(outcome)) for value in inputs)))
        cell = np.unravel_index(running.searchsorted(generator.random() * running[-1], side="right"), shape)
        known, _ = place(cell + generator.random(len(shape)), values)
        return tuple(exact.tidy(Fraction(float(known[variable]))) for variable in variables)

    return result


def _point(s: Floats, low: Floats, high: Floats) -> Floats:
    if np.isinf(low).all():
        return np.sinh(s) if np.isinf(high).all() else high - np.exp(-s)
    return low + (np.exp(s) if np.isinf(high).all() else (high - low) / (1 + np.exp(-s)))


@cache
def _grid(cells: int) -> Floats:
    return np.sinh(np.linspace(-_REACH, _REACH, cells + 1))


def _areas(height: Callable[[Floats], Floats], low: float, high: float, sizes: tuple[int, ...]) -> Floats:
    """The area up to the end of each cell."""
    for size in sizes:
        with np.errstate(all="ignore"):
            points = _point(_grid(size), low, high)
            heights = np.broadcast_to(height(points), points.shape)
            heights = np.where(np.isfinite(heights), heights, 0)
        # A cell at the edge of a gap is left out, so that no result falls in the gap.
        cells = np.diff(points) * (heights[:-1] + heights[1:]) / 2 * ((heights[:-1] > 0) & (heights[1:] > 0))
        if heights.min() < -_AREA_ERROR * heights.max():
            raise ProbworkError("This density is negative in places.")
        running = cells.cumsum()
        if abs(running[-1] - 1) < _AREA_ERROR and cells.max() < _LARGEST_CELL:
            return running
    raise ProbworkError(
        f"This density cannot be simulated: the area that was found under it is {running[-1]:.4g}.",
        mend="Check that its area is 1. If it has a narrow peak, bring its ends nearer to that.",
    )


def _as_float(value: Value) -> Floats:
    return np.float64(as_number(rounded(value))) if exact.is_number(value) else value


def _without_choices(term: Term, parameters: tuple[Term, ...]) -> Term:
    """The formula in floats. An array takes both branches at once, so nothing can be left unevaluated."""
    if isinstance(term, Const):
        return Const(_as_float(term.value))
    if term in parameters:
        return term
    term = term.with_parts(lambda part: _without_choices(part, parameters))
    if isinstance(term, Apply) and term.operation in ("and", "or"):
        return Apply("both" if term.operation == "and" else "either", term.operands)
    return Apply("if", term.parts) if isinstance(term, If) else term


def _parameters(term: Term, variable: Local) -> tuple[Term, ...]:
    """The largest parts of the formula that do not hold its variable."""
    if not any(local.depth >= variable.depth for local in term.free_locals):
        return () if isinstance(term, Const) else (term,)
    return tuple(dict.fromkeys(found for part in term.parts for found in _parameters(part, variable)))


def _point_by_point(operation: Callable[..., Value]) -> Callable[..., Floats]:
    def at_one(*operands: Value) -> Floats:
        return _as_float(
            operation(*(exact.tidy(Fraction(x)) if isinstance(x, float) else x for x in operands))
        )

    return np.vectorize(at_one)


def _over_all(join: Callable[..., Floats]) -> Callable[..., Floats]:
    return lambda *operands: reduce(join, operands)


_ON_ARRAYS: dict[str, Callable[..., Floats]] = {
    **{name: _point_by_point(operation) for name, operation in OPERATIONS.items()},
    "if": np.where,
    "both": _over_all(np.logical_and),
    "either": _over_all(np.logical_or),
    "not": np.logical_not,
    "=": np.equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "number": lambda x: x * 1.0,
    "+": _over_all(np.add),
    "*": _over_all(np.multiply),
    "-": np.subtract,
    "/": np.divide,
    "^": np.power,
    "negative": np.negative,
    "mod": np.mod,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": lambda x, base=math.e: np.log(x) / np.log(base),
    "abs": np.abs,
    "floor": np.floor,
    "ceil": np.ceil,
    "list": lambda *items: items,
    "sum": lambda items: reduce(np.add, items),
    "product": lambda items: reduce(np.multiply, items),
    "min": lambda items: reduce(np.minimum, items),
    "max": lambda items: reduce(np.maximum, items),
}
