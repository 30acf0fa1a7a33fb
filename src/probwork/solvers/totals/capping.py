"""Following totals as part of the state, but only as far as some tests can tell their values apart."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from probwork import exact
from probwork.exact import Number
from probwork.model.evaluate import evaluate
from probwork.model.terms import Apply, Term
from probwork.model.values import Value, as_number
from probwork.solvers.experiments.loops.chains import State
from probwork.solvers.experiments.loops.rounds import Endless, Horizon, HorizonFinder
from probwork.solvers.totals.moves import Move, Moves, NoMethod
from probwork.solvers.totals.recognising import Shape

# From the values of the followed totals, the ones that stand for them.
Reducing: TypeAlias = Callable[[list[Number]], list[Number]]


def following(moves: Moves, places: list[int], reduced: Reducing) -> Moves:
    """The same moves, with the totals at these places put after the values of each state."""

    def onward(row: list[Move], seen: Iterable[Value]) -> list[Move]:
        known = dict(zip(places, map(as_number, seen), strict=True))
        totals = [known.get(place, 0) for place in range(len(moves.letters))]
        after = (reduced([move.changes[place].of(totals) for place in places]) for move in row)
        return [
            move._replace(to=State((*move.to.values, *values), move.to.is_end))
            for move, values in zip(row, after, strict=True)
        ]

    def play(state: State) -> list[Move]:
        return onward(moves.onward[State(state.values[: -len(places)])], state.values[-len(places) :])

    return Moves.explored(moves.letters, onward(moves.start, [0] * len(places)), play)


def capped(moves: Moves, shape: Shape, tests: list[Term]) -> tuple[Moves, list[int], Horizon]:
    """The moves with the totals that the tests need, the places of those totals, and where they are capped."""
    places = {place for place, total in enumerate(shape.totals) if any(total in t.variables for t in tests)}
    if not places:
        return moves, [], Horizon()
    changes = {pair for move in moves for pair in enumerate(move.changes)}
    places = moves.feeding(places)
    horizon = _horizon(moves, shape, tests)
    factors = {factor for place, change in changes if place in places for factor in change.factors}
    firsts = {move.changes[place].gain for move in moves.start for place in places}
    gains = {m.changes[place].gain for row in moves.onward.values() for m in row for place in places}
    numbers = [x for x in factors | firsts | gains if exact.is_rational(x)]
    if len(numbers) < len(factors | firsts | gains):
        raise NoMethod
    if horizon.period > 1 and any(x.denominator > 1 for x in numbers):
        raise NoMethod
    way = _direction(factors, firsts, gains, len(places) == 1)

    def cap(totals: list[Number]) -> list[Number]:
        top = horizon.last + 1
        beyond = (way * total - top for total in totals)
        return [
            way * (top + exact.floor(past) % horizon.period) if exact.compare(past, 0) >= 0 else total
            for total, past in zip(totals, beyond, strict=True)
        ]

    return following(moves, sorted(places), cap), sorted(places), horizon


def _direction(factors: set[Number], firsts: set[Number], gains: set[Number], is_alone: bool) -> int:
    """1 if totals that are past a cap must stay above it, or -1 if they must stay below one."""
    if all(factor == 0 or exact.compare(factor, 1) >= 0 for factor in factors):
        # A lone total that is only added to may start on either side of 0.
        amounts = gains if is_alone and factors <= {0, 1} else gains | firsts
        for way in (1, -1):
            if all(exact.compare(way * amount, 0) >= 0 for amount in amounts):
                return way
    raise NoMethod


def _horizon(moves: Moves, shape: Shape, tests: list[Term]) -> Horizon:
    def values_of(term: Term) -> list[Value]:
        if term.free_locals or term.unknowns:
            raise Endless
        return [evaluate(term, dict(zip(shape.kept, end.values, strict=True))) for end in moves.ends] or [0]

    finder = HorizonFinder(shape.totals, values_of)
    try:
        for test in tests:
            finder.allow(test, 0)
            # Which of two numbers is the less was settled for totals that rise.
            if any(_is_extreme(part) for part in test.walk()) and not moves.never_falls:
                raise Endless
    except Endless:
        raise NoMethod from None
    return finder.horizon


def _is_extreme(term: Term) -> bool:
    return isinstance(term, Apply) and term.operation in ("min", "max")
