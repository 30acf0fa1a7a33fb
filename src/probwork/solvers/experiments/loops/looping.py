"""Loops. One round is a small experiment of its own, and the rounds together make an absorbing chain."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeAlias

from probwork import exact
from probwork.base import limits
from probwork.base.errors import ProbworkError
from probwork.model.evaluate import evaluate
from probwork.model.kinds import NUMBER, TRUTH
from probwork.model.program import Assign, Loop, Program, terms_of, written_by
from probwork.model.terms import FALSE, If, Term, const, negation
from probwork.model.values import Value
from probwork.solvers.experiments.budget import Budget, product_cost
from probwork.solvers.experiments.elimination import Row, WeightTable, certain, mixture, summed
from probwork.solvers.experiments.loops.chains import State
from probwork.solvers.experiments.loops.rounds import Endless, Horizon, HorizonFinder
from probwork.solvers.experiments.plans.flat_program import Inside, fresh
from probwork.solvers.experiments.plans.liveness import live_in_loop
from probwork.solvers.experiments.shapes import call, listed
from probwork.solvers.markov.absorbing import AbsorbingChain, Trapped, stand_ins
from probwork.solvers.markov.vectors import Field, Vector, add

# From a program, its inputs and its outputs, the function from the inputs' values to the outputs' distribution.
Planning: TypeAlias = Callable[[Program, tuple[Term, ...], tuple[Term, ...]], Callable[[Row], WeightTable]]
# For each loop and what it keeps, and then for each of its starting values, its first states and its moves.
Explorations: TypeAlias = dict[Any, dict[Row, tuple[Vector, dict[State, Vector]]]]


class EndlessRounds(ProbworkError):
    """A question that needs every one of the endless values of `rounds`."""


class NeverEnding(ProbworkError):
    """A question about a loop that may run for ever."""


def never_ending(loop: Loop, chance: exact.Number | None) -> NeverEnding:
    """The chance of running for ever is None where it is known for just one of several starts."""
    if chance == 1:
        mend = "Change its condition so that it can be met from wherever the loop gets to."
        return NeverEnding("This loop can never end.", loop.span, mend)
    how = (
        "from some of its starts" if chance is None else f"with chance {exact.spell(exact.simplest(chance))}"
    )
    mend = "Ask for `P(rounds < inf)`, put `| rounds < inf` in the question, or change the loop's condition."
    return NeverEnding(f"This loop may never end: it runs for ever {how}.", loop.span, mend)


class Looping:
    """The outcomes of one loop. Without a `horizon`, every value of `rounds` must be listed."""

    def __init__(
        self, inside: Inside, plan: Planning, budget: Budget, known: Explorations, has_many_starts: bool
    ) -> None:
        self._has_many_starts = has_many_starts
        assert isinstance(inside.instruction, Loop)
        loop = self.loop = inside.instruction
        self.budget, self.outputs = budget, inside.outputs
        self.horizon: Horizon | None = None
        written = written_by((loop,))
        self.carried = tuple(v for v in live_in_loop(loop, dict.fromkeys(inside.outputs))[0] if v in written)
        self.kept = tuple(variable for variable in inside.outputs if variable != loop.rounds)
        settings = self.settings = tuple(term for term in inside.inputs if term not in written)
        self.first_setting = len(inside.inputs) - len(settings)
        self._known = known.setdefault((loop, inside.inputs, self.kept), {})
        begin, body = self._counting()
        kept, carried = listed(*self.kept), listed(*self.carried)
        if loop.word == "times":
            times = fresh(NUMBER)
            first = If(call("=", times, const(0), kind=TRUTH), kept, carried)
            self._enter = plan(
                (Assign(times, loop.control, loop.span), *begin), inside.inputs, (first, times)
            )
            self._round = cache(plan(body, self.carried + settings, self.carried))
            self._last_round = plan(body, self.carried + settings, self.kept)
            return
        stop = fresh(TRUTH)
        test = Assign(stop, loop.control if loop.word == "until" else negation(loop.control), loop.span)
        before = test if loop.word == "while" else Assign(stop, FALSE, loop.span)
        state = (If(stop, kept, carried), stop)
        self._enter = plan((*begin, before), inside.inputs, state)
        self._round = cache(plan((*body, test), self.carried + settings, state))

    def _counting(self) -> tuple[Program, Program]:
        """What comes before the loop, and its body, which counts `rounds` only as far as it can tell."""
        loop = self.loop
        following = capped_count(loop) or call("+", loop.rounds, const(1))
        return (Assign(loop.rounds, const(0), loop.span),), (
            Assign(loop.rounds, following, loop.span),
            *loop.body,
        )

    def __call__(self, *values: Value) -> WeightTable:
        if self.loop.word == "times":
            return self._repeated(values)
        start, moves = self.explored(values)
        field = Field.holding([*start.values(), *(p for row in moves.values() for p in row.values())])
        chain = AbsorbingChain(
            {s: {to: field.of(p) for to, p in row.items()} for s, row in moves.items()}, self.budget.spend
        )
        begun = {state: field.of(chance) for state, chance in start.items()}
        if chain.has_trap:
            raise self._never_ending(chain, begun, field)
        if self.loop.rounds not in self.outputs:
            return WeightTable.of({end.values: field.number(p) for end, p in chain.visits(begun)[1].items()})
        if self.horizon is None and not chain.is_acyclic:
            raise _endless_rounds(self.loop)

        timed = self._timed(chain, start, moves, self.horizon or Horizon(len(moves)), field)
        return WeightTable.of(summed((self._outputs(end, rounds), p) for end, rounds, p in timed if p != 0))

    def explored(self, values: Row) -> tuple[Vector, dict[State, Vector]]:
        """The chances of each first state, and of each move from every state that can be reached."""
        if values in self._known:
            return self._known[values]
        start = _states(self._enter(values))
        moves: dict[State, Vector] = {}
        waiting = dict.fromkeys(start)
        while waiting := {state: None for state in waiting if not state.is_end and state not in moves}:
            limits.STATES.check(len(moves), "This loop")
            moves |= {
                state: _states(self._round(state.values + values[self.first_setting :])) for state in waiting
            }
            waiting = {to: None for state in waiting for to in moves[state]}
        self._known[values] = start, moves
        return start, moves

    def can_end(self, values: Row) -> bool:
        start, moves = self.explored(values)
        return any(state.is_end for row in (start, *moves.values()) for state in row)

    def _never_ending(self, chain: AbsorbingChain, start: Vector, field: Field) -> ProbworkError:
        try:
            chain.visits(start)
        except Trapped as trapped:
            chance = exact.simplest(field.number(trapped.chance))
        return never_ending(self.loop, None if self._has_many_starts else chance)

    def _timed(
        self, chain: AbsorbingChain, start: Vector, moves: dict[State, Vector], horizon: Horizon, field: Field
    ) -> Iterator[tuple[Row, int, Any]]:
        """Each end with its `rounds` and its chance: one by one to the horizon, and then by stand-ins."""
        is_rational = all(exact.is_rational(p) for row in (start, *moves.values()) for p in row.values())
        stepper = _Stepper(start, moves, self.budget, None if is_rational else field)
        if not chain.is_acyclic:
            bits = 2 * horizon.last * stepper.scale.bit_length()
            self.budget.check(horizon.last * product_cost(bits**2))
        yield from ((end.values, 0, p) for end, p in stepper.ends())
        for rounds in range(1, horizon.last + 1):
            if not stepper.weights:
                return
            stepper.step()
            yield from ((end.values, rounds, p) for end, p in stepper.ends())
        going, period = {(state, 0): field.of(p) for state, p in stepper.chances().items()}, horizon.period
        self.budget.spend(20 * period * len(moves))
        clocked = {
            (state, phase): {(to, (phase + 1) % period): p for to, p in row.items()}
            for state, row in chain.moves.items()
            for phase in range(period)
        }
        moments = list(AbsorbingChain(clocked, self.budget.spend).moments(going, horizon.degree))
        for end, phase in moments[0]:
            nodes = [(phase or period) + period * k for k in range(horizon.degree + 1)]
            weights = stand_ins([moment[end, phase] for moment in moments], nodes, field)
            for node, weight in zip(nodes, weights, strict=True):
                yield end.values, horizon.last + node, field.number(weight)

    def _repeated(self, values: Row) -> WeightTable:
        settings, entered, cases = values[self.first_setting :], self._enter(values), []
        for (state, times), weight in entered.weights.items():
            self.budget.check(5 * exact.whole(times, "The number of rounds"))
            weight_table = certain(state)
            for done in range(1, times + 1):
                step = self._last_round if done == times else self._round
                rounds = [
                    ((), chance, step(before + settings)) for before, chance in weight_table.weights.items()
                ]
                size = sum(len(after.weights) for _, _, after in rounds)
                self.budget.spend(5 + size * (1 + weight_table.total.bit_length() // 4000))
                weight_table = mixture(rounds, weight_table.total, tuple)
            cases.append(((times,), weight, weight_table))
        return mixture(cases, entered.total, lambda row: self._outputs(row[1:], row[0]))

    def _outputs(self, kept: Row, rounds: int) -> Row:
        values = iter(kept)
        return tuple(rounds if variable == self.loop.rounds else next(values) for variable in self.outputs)


class _Stepper:
    """The chances of the states after each round: whole numbers over one total, or members of a field."""

    def __init__(
        self, start: Vector, moves: dict[State, Vector], budget: Budget, field: Field | None
    ) -> None:
        self.budget, self.field = budget, field
        flat = {(state, to): p for state, row in moves.items() for to, p in row.items()}
        self.weights, self.total = self._scaled(start)
        chances, self.scale = self._scaled(flat)
        self.moves = {state: [(to, chances[state, to]) for to in row] for state, row in moves.items()}

    def _scaled(self, chances: Vector) -> WeightTable:
        return (
            WeightTable({key: self.field.of(p) for key, p in chances.items()})
            if self.field
            else WeightTable.of(chances)
        )

    def _chance(self, weight: Any) -> Any:
        return self.field.number(weight) if self.field else exact.divide(weight, self.total)

    def step(self) -> None:
        after: Vector = {}
        size = sum(len(self.moves[state]) for state in self.weights)
        bits = self.total.bit_length()
        self.budget.spend(10 + size * (200 if self.field else 1 + bits // 4000) + product_cost(4 * bits**2))
        for state, weight in self.weights.items():
            for to, chance in self.moves[state]:
                add(after, to, weight * chance)
        self.weights, self.total = after, self.total * self.scale

    def ends(self) -> list[tuple[State, Any]]:
        """Take out the ends that have just been reached."""
        return [(s, self._chance(self.weights.pop(s))) for s in list(self.weights) if s.is_end]

    def chances(self) -> Vector:
        return {state: self._chance(weight) for state, weight in self.weights.items()}


def capped_count(loop: Loop) -> Term | None:
    """The next value of `rounds`, but only as far as the loop's own terms can tell values apart."""
    finder, following = HorizonFinder([loop.rounds], _no_values), call("+", loop.rounds, const(1))
    try:
        for term in terms_of((loop,)):
            finder.allow(term, 0)
    except Endless:
        return None
    last, period = finder.horizon.last, finder.horizon.period
    is_past = call(">", following, const(last + period), kind=TRUTH)
    return If(is_past, const(last + 1), following, kind=NUMBER)


def _states(weight_table: WeightTable) -> Vector:
    chances = ((State(*row), exact.simplest(chance)) for row, chance in weight_table.chances().items())
    return {state: chance for state, chance in chances if chance != 0}


def _no_values(term: Term) -> list[Value]:
    if term.is_random or term.free_locals or term.unknowns:
        raise Endless
    return [evaluate(term)]


def _endless_rounds(loop: Loop) -> ProbworkError:
    mend = "Compare it with a number, as in `P(rounds <= 10)`, or ask for its `E`, `Var` or `median`."
    mend += " For anything more about two waits, play both in one loop."
    return EndlessRounds(
        "`rounds` has endlessly many values here, and this needs each of them.", loop.span, mend
    )
