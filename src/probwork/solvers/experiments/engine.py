"""Exact answers about an experiment, each by the cheapest way."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from probwork import exact
from probwork.base.errors import LimitError, NeedsValue, ProbworkError
from probwork.exact import Number
from probwork.exact.conditions import Provisos
from probwork.measures.joint import Table, gathered, impossible, is_zero
from probwork.measures.quantiles import MOST_LISTED, has_enough_rows, level_of
from probwork.measures.tables import Distribution
from probwork.model.model import Model
from probwork.model.program import Loop, Program, flattened, written_by
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, both, conjuncts, const
from probwork.model.values import Bag, Label, Value
from probwork.solvers.experiments.budget import Budget
from probwork.solvers.experiments.closed_forms import ClosedForms
from probwork.solvers.experiments.elimination import WeightTable
from probwork.solvers.experiments.loops.chains import LoopChain, State
from probwork.solvers.experiments.loops.looping import EndlessRounds, Explorations, Looping
from probwork.solvers.experiments.moments import Moments
from probwork.solvers.experiments.plans.flat_program import Block
from probwork.solvers.experiments.plans.liveness import sliced
from probwork.solvers.experiments.plans.planner import Planner
from probwork.solvers.experiments.shapes import call, listed, variables_in

# The steps allowed for a first try that has a fallback, and for a table or a chain for the working.
_FIRST_TRY = 60_000
_CHEAP = 30_000
_CHAIN = 500_000


@dataclass
class Engine:
    """It remembers the tables and chains that it has made, so it serves one question and its working."""

    model: Model
    _weight_tables: dict[Any, WeightTable] = field(default_factory=dict)
    _explorations: Explorations = field(default_factory=dict)
    provisos: Provisos = field(default_factory=Provisos)

    def planner(self, budget: Budget | None = None) -> Planner:
        return Planner(self.marginal, budget or Budget(), self._explorations, self.provisos)

    def marginal(self, term: Term) -> Term:
        return const(Bag({value: chance for (value,), chance in self.joint((term,)).items()}))

    def _table(
        self, program: Program, terms: tuple[Term, ...], given: Term, budget: Budget | None = None
    ) -> Table:
        key = (terms, given, None if program is self.model.program else program)
        if key not in self._weight_tables:
            planner = self.planner(budget)
            flat = planner.flat(program, (*terms, given))
            self._weight_tables[key] = planner.weight_table(flat, flat.outputs[:-1], flat.outputs[-1])
        return self._weight_tables[key].chances()

    def joint(self, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
        """The chance that the terms take each combination of values and `given` holds too."""
        if terms and given == TRUE and _is_equation(terms[-1]):
            with suppress(LimitError):
                return self._table(self.model.program, terms, TRUE, Budget(_FIRST_TRY))
            return self._by_complement(terms[:-1], terms[-1])
        return self._table(self.model.program, terms, given)

    def _by_complement(self, terms: tuple[Term, ...], event: Term) -> Table:
        """An equation is far quicker to meet than to test, and the rest of each row is where it fails."""
        holds, whole = self.joint(terms, event), self._table(self.model.program, terms, TRUE)
        fails = {(*row, False): exact.simplest(chance - holds.get(row, 0)) for row, chance in whole.items()}
        return {(*row, True): chance for row, chance in holds.items()} | {
            r: p for r, p in fails.items() if p != 0
        }

    def cheap_joint(self, terms: tuple[Term, ...], program: Program | None = None) -> Table | None:
        """The joint table if a few milliseconds' work gives it. It may be of another program."""
        try:
            return self._table(
                self.model.program if program is None else program, terms, TRUE, Budget(_CHEAP)
            )
        except ProbworkError:
            return None

    def _chance(self, event: Term) -> Number:
        return 1 if event == TRUE else self.joint((), event).get((), 0)

    def _evidence(self, given: Term) -> Number:
        evidence = exact.simplest(self._chance(given))
        if is_zero(evidence):
            raise impossible(given)
        return evidence

    def probability(self, event: Term, given: Term) -> Number:
        evidence = self._evidence(given)
        try:
            return exact.divide(self._chance(both(given, event)), evidence)
        except (NeedsValue, EndlessRounds):
            planner = self.planner()
            flat = planner.flat(self.model.program, (event,))
            forms = ClosedForms(Moments(planner, flat, TRUE, 1), self.model.program, self.chain)
            if given != TRUE or (formula := forms.chance(*flat.outputs)) is None:
                raise
        return formula

    def moment(self, terms: tuple[Term, ...], given: Term) -> Number:
        """The mean of one term or the covariance of two: from the table if it is small, or by parts."""
        evidence, is_variance = self._evidence(given), len(terms) == 2 and terms[0] is terms[1]
        flat = self.planner().flat(self.model.program, (*terms[is_variance:], given))
        outputs = flat.outputs[:-1] * (2 if is_variance else 1)
        moments = Moments(self.planner(Budget(_FIRST_TRY)), flat, flat.outputs[-1], evidence)
        try:
            value = moments.whole(outputs)
        except (LimitError, NeedsValue, EndlessRounds):
            moments.planner = self.planner()
            value = moments.by_parts(outputs)
        # The working may want the table. One with `rounds` in it is true only on average.
        if outputs in moments.weight_tables and not any(
            isinstance(x, Loop) for x in flattened(self.model.program)
        ):
            self._weight_tables[terms[is_variance:], given, None] = moments.weight_tables[outputs].mapped(
                lambda row: row[is_variance:]
            )
        return exact.simplest(value)

    def looping(self, loop: Loop, terms: tuple[Term, ...], planner: Planner) -> tuple[Looping, WeightTable]:
        """An outermost loop that keeps what the terms need, and the distribution of its starting values."""
        program = self.model.program[: self.model.program.index(loop) + 1]
        later = self.model.program[len(program) :]
        live = sliced(later, variables_in(terms))[1]
        flat = planner.flat(program, (loop.rounds, *(v for v in live if v in written_by((loop,)))))
        block = flat.definition(flat.outputs[0])
        assert isinstance(block, Block)
        looping = planner.looping(block)
        unset = {place: x.value for place, x in enumerate(block.operands) if isinstance(x, Const)}
        starts = planner.weight_table(
            flat, tuple(TRUE if isinstance(x, Const) else x for x in block.operands)
        )
        return looping, starts.mapped(lambda row: tuple(unset.get(place, x) for place, x in enumerate(row)))

    def chain(self, loop: Loop, terms: tuple[Term, ...] = ()) -> LoopChain:
        """The chain of an outermost `until` or `while` loop, whose ends keep the variables in `terms`."""
        looping, starts = self.looping(loop, terms, self.planner(Budget(_CHAIN)))
        entries, every_move = [], {}
        for values, chance in starts.chances().items():
            start, moves = looping.explored(values)
            settings = values[looping.first_setting :]
            entries += [(_widened(state, settings), chance * p) for state, p in start.items()]
            for state, row in moves.items():
                every_move[_widened(state, settings)] = {_widened(to, settings): p for to, p in row.items()}
        return LoopChain(looping.carried + looping.settings, looping.kept, gathered(entries), every_move)


def first_values(joint: Callable[[tuple[Term, ...], Term], Table], measure: Measure) -> Table | None:
    """The table of an endless term as far as the measure needs it, with one last row for all the rest."""
    term, bound = measure.operands[0], 4
    while True:
        weights = joint((call("min", listed(term, const(bound + 1))),), measure.given)
        table = Distribution((term,), measure.given, weights)
        chances = dict(table.chances)
        beyond = chances.pop((bound + 1,), 0)
        if has_enough_rows(measure, bound, chances, beyond):
            return chances if beyond == 0 else chances | {(Label(f"{bound + 1} or more"),): beyond}
        if measure.name == "quantile" and level_of(measure) == 1 and bound >= MOST_LISTED:
            return None
        bound *= 2


def _widened(state: State, settings: tuple[Value, ...]) -> State:
    return state if state.is_end else State(state.values + settings)


def _is_equation(term: Term) -> bool:
    return any(isinstance(x, Apply) and x.operation == "=" and len(x.variables) > 1 for x in conjuncts(term))
