"""From a flat program to the stages that carry it out, in an order that lets each variable go early."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial

from probwork import exact
from probwork.exact.conditions import Provisos
from probwork.model.kinds import NUMBER
from probwork.model.program import Branch, Loop, Program
from probwork.model.rewrite import linear_form
from probwork.model.terms import TRUE, Apply, Const, For, If, Term, Trial, Variable, conjuncts, separate
from probwork.model.values import Bag, Value, as_list
from probwork.solvers.experiments.budget import Budget, product_cost
from probwork.solvers.experiments.counting.observing import picked
from probwork.solvers.experiments.elimination import Elimination, Row, Stage, WeightTable, certain, mixture
from probwork.solvers.experiments.loops.looping import Explorations, Looping
from probwork.solvers.experiments.loops.rounds import Endless, Horizon, HorizonFinder
from probwork.solvers.experiments.plans import dealing, stages
from probwork.solvers.experiments.plans.flat_program import Action, Block, FlatProgram, Inside, fresh
from probwork.solvers.experiments.plans.gathering import gather_alike_picks
from probwork.solvers.experiments.plans.lists import reduce_lists
from probwork.solvers.experiments.plans.pooling import with_cards_pooled
from probwork.solvers.experiments.plans.splitting import Splitter, in_order
from probwork.solvers.experiments.shapes import listed

# The steps that planning takes for each part of a term.
_PLAN_COST = 30


@dataclass
class Planner:
    """Plans for one question, which all draw on one budget. `marginal` is as in `FlatProgram`."""

    marginal: Callable[[Term], Term]
    budget: Budget
    explorations: Explorations
    provisos: Provisos

    def flat(self, program: Program, terms: tuple[Term, ...]) -> FlatProgram:
        flat = FlatProgram(self.marginal)
        flat.read(with_cards_pooled(program, terms), terms)
        return flat

    def weight_table(
        self, flat: FlatProgram, terms: tuple[Term, ...], given: Term = TRUE, power: int = 0
    ) -> WeightTable:
        """The chances that `given` holds and the terms take each value.

        With a `power`, only the means of products of that many of the terms need come out right.
        """
        return self._plan(flat.about((*terms, given)), (), power).run()

    def inner(
        self, program: Program, inputs: tuple[Term, ...], outputs: tuple[Term, ...]
    ) -> Callable[[Row], WeightTable]:
        """The function for a part of a program that is carried out only sometimes, or again and again."""
        names = tuple(fresh(term.kind) for term in inputs)
        flat = FlatProgram(self.marginal, dict(zip(inputs, names, strict=True)))
        flat.read(program, (*outputs, TRUE))
        plan = self._plan(flat.about(flat.outputs), names, 0)

        def run(values: Row) -> WeightTable:
            span, weight_table = self.budget.span, plan.run(values)
            self.budget.span = span
            return weight_table

        return run

    def looping(self, block: Block) -> Looping:
        has_many_starts = any(operand.is_random for operand in block.operands)
        return Looping(block.inside, self.inner, self.budget, self.explorations, has_many_starts)

    def _plan(self, flat: FlatProgram, inputs: tuple[Variable, ...], power: int) -> Elimination:
        """The flat program's last output is the condition."""
        self.budget.spend(_PLAN_COST * (10 + sum(1 for term in flat.terms() for _ in term.walk())))
        if not inputs:
            dealing.fix_first_draw(flat)
            dealing.fix_paired_shuffle(flat)
        dealing.join_hands(flat)
        gather_alike_picks(flat)
        reduce_lists(flat, self._staged, self.budget, self.provisos)
        self._find_horizon(flat, inputs, power)
        for targets, term in flat.listed():
            if term.has_trial:
                flat.define(self._action(term), *targets)
        *outputs, given = flat.outputs
        for condition in conjuncts(given):
            _aim(flat, condition)
        splitter = Splitter(flat)
        conditions = [splitter.variable(condition) for condition in conjuncts(given)]
        results = [splitter.variable(output) for output in outputs]
        splitter.split_definitions()
        ordered = in_order(flat, conditions + results, conditions, self.budget)
        return Elimination(inputs, [*ordered, stages.result(results, conditions)], self._meter)

    def _meter(self, stage: Stage, rows: int, bits: int) -> None:
        self.budget.span = stage.name or self.budget.span
        self.budget.spend(5 + rows * (1 + product_cost(bits)))

    def _staged(self, term: Term, *locals_: Term) -> tuple[tuple[Term, ...], Callable[..., WeightTable]]:
        """A term with trials, as a function of its parts that hold none and of any locals."""
        if isinstance(term, Trial) and term.name == "pick" and not (term.parts[0].has_trial or locals_):
            return term.parts, picked
        settings = separate((term,), lambda part: not part.has_trial)
        run = cache(lambda: self.inner((), settings + locals_, (term,)))
        return settings, cache(lambda *values: run()(values).mapped(lambda row: row[0]))

    def _action(self, term: Term) -> Action:
        match term:
            case Action():
                return term
            case Block(operands, inside):
                return Action(operands, self._branching(inside), 0, span=term.span)
            case If():
                (first, then), (second, otherwise) = map(self._staged, (term.then, term.otherwise))
                chosen = partial(_chosen, len(first), then, otherwise)
                return Action((term.condition, *first, *second), chosen, 1, span=term.span)
            case For():
                entry = If(term.condition, listed(term.body), Const(()), span=term.span)
                settings, one = self._staged(entry, term.local)
                return Action((term.source, *settings), partial(self._each, one), 1, span=term.span)
        return Action(term.parts, lambda bag: picked(bag).mapped(lambda item: (item,)), span=term.span)

    def _branching(self, inside: Inside) -> Callable[..., WeightTable]:
        branch = inside.instruction
        assert isinstance(branch, Branch)
        test = self.inner((), inside.inputs, (branch.condition,))
        arms = {True: branch.then, False: branch.otherwise}
        arm = cache(lambda holds: self.inner(arms[holds], inside.inputs, inside.outputs))

        def outcomes(*values: Value) -> WeightTable:
            tested = test(values)
            return mixture(
                [((), p, arm(holds)(values)) for (holds,), p in tested.weights.items()], tested.total, tuple
            )

        return outcomes

    def _each(self, one: Callable[..., WeightTable], items: Value, *settings: Value) -> WeightTable:
        weight_table = certain(())
        for item in as_list(items):
            entries = one(*settings, item)
            self.budget.spend(4 * len(weight_table.weights) * len(entries.weights))
            weight_table = mixture(
                [(row, p, entries) for row, p in weight_table.weights.items()], weight_table.total, tuple
            )
        return weight_table.mapped(lambda row: (row,))

    def _find_horizon(self, flat: FlatProgram, inputs: tuple[Variable, ...], power: int) -> None:
        """Make the loops into actions, and tell them how much of `rounds` the rest of the flat program can see."""
        loops: dict[Variable, Looping] = {}
        for targets, term in flat.listed():
            if isinstance(term, Block) and isinstance(term.inside.instruction, Loop):
                looping = self.looping(term)
                flat.define(Action(term.operands, looping, 0, span=term.span), *targets)
                if looping.loop.rounds in looping.outputs and looping.loop.word != "times":
                    loops[targets[looping.outputs.index(looping.loop.rounds)]] = looping
        if not loops:
            return

        def values_of(term: Term) -> Iterable[Value]:
            needed = flat.upstream([term])
            if term.free_locals or not needed.isdisjoint([*loops, *inputs]):
                raise Endless
            return (value for (value,) in self.weight_table(flat, (term,)).weights)

        finder = HorizonFinder(loops, values_of)
        # Until the horizon is known, the loops serve only to find the values of other terms.
        for looping in loops.values():
            looping.horizon = Horizon()
        try:
            for _, term in flat.listed():
                finder.allow(term, 0)
            for term in flat.outputs:
                finder.allow(term, power)
            horizon = finder.horizon
        except Endless:
            horizon = None
        for looping in loops.values():
            looping.horizon = horizon


def _chosen(
    count: int,
    then: Callable[..., WeightTable],
    otherwise: Callable[..., WeightTable],
    holds: bool,
    *values: Value,
) -> WeightTable:
    return (then(*values[:count]) if holds else otherwise(*values[count:])).mapped(lambda value: (value,))


def _aim(flat: FlatProgram, condition: Term) -> None:
    """Given `a + b = 312`, the trial for `b` need only look up 312 - a."""
    if not (isinstance(condition, Apply) and condition.operation == "=" and len(condition.variables) > 1):
        return
    if any(side.kind != NUMBER for side in condition.operands):
        return
    form = linear_form(Apply("-", condition.operands))
    trials = [
        t for t in form if isinstance(t, Variable) and isinstance(flat.definition(t), Action) and form[t]
    ]
    trials = [trial for trial in trials if trial not in flat.upstream(x for x in form if x != trial)]
    last = max(
        trials, key=lambda trial: (_breadth(flat.definitions[trial].term), trial.version), default=None
    )
    if last is None or not all(map(exact.is_rational, form.values())):
        return
    factor, (targets, action) = form.pop(last), flat.definitions[last]
    if len(targets) > 1:
        return
    parts = [Const(exact.divide(-n, factor)) for n in form.values()]
    wanted = Apply(
        "+", tuple(p if t == TRUE else Apply("*", (p, t)) for p, t in zip(parts, form, strict=True))
    )
    flat.define(stages.Aimed(action, wanted, span=action.span), last)


def _breadth(action: Term) -> float:
    """How many results a trial has, taking it that there are many unless it picks from a fixed bag."""
    match action.parts:
        case (Const(Bag() as bag),):
            return len(bag.counts)
    return math.inf
