"""From a sheet to the stages that carry it out, in an order that lets each variable go early."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial

from probwork import exact
from probwork.exact.conditions import Provisos
from probwork.experiments.budget import Budget, product_cost
from probwork.experiments.counting.observing import picked
from probwork.experiments.elimination import Elimination, Row, Spread, Stage, certain, mixture
from probwork.experiments.loops.looping import Explorations, Looping
from probwork.experiments.loops.rounds import Endless, Horizon, HorizonFinder
from probwork.experiments.plans import dealing, stages
from probwork.experiments.plans.gathering import gather_alike_picks
from probwork.experiments.plans.lists import reduce_lists
from probwork.experiments.plans.pooling import with_cards_pooled
from probwork.experiments.plans.sheet import Action, Block, Inside, Sheet, fresh
from probwork.experiments.plans.splitting import Splitter, in_order
from probwork.experiments.shapes import listed
from probwork.model.kinds import NUMBER
from probwork.model.program import Branch, Loop, Program
from probwork.model.rewrite import linear_form
from probwork.model.terms import TRUE, Apply, Const, For, If, Term, Trial, Variable, conjuncts, separate
from probwork.model.values import Bag, Value, as_list

# The steps that planning takes for each part of a term.
_PLAN_COST = 30


@dataclass
class Planner:
    """Plans for one question, which all draw on one budget. `marginal` is as in `Sheet`."""

    marginal: Callable[[Term], Term]
    budget: Budget
    explorations: Explorations
    provisos: Provisos

    def sheet(self, program: Program, terms: tuple[Term, ...]) -> Sheet:
        sheet = Sheet(self.marginal)
        sheet.read(with_cards_pooled(program, terms), terms)
        return sheet

    def spread(self, sheet: Sheet, terms: tuple[Term, ...], given: Term = TRUE, power: int = 0) -> Spread:
        """The chances that `given` holds and the terms take each value.

        With a `power`, only the means of products of that many of the terms need come out right.
        """
        return self._plan(sheet.about((*terms, given)), (), power).run()

    def inner(
        self, program: Program, inputs: tuple[Term, ...], outputs: tuple[Term, ...]
    ) -> Callable[[Row], Spread]:
        """The function for a part of a program that is carried out only sometimes, or again and again."""
        names = tuple(fresh(term.kind) for term in inputs)
        sheet = Sheet(self.marginal, dict(zip(inputs, names, strict=True)))
        sheet.read(program, (*outputs, TRUE))
        plan = self._plan(sheet.about(sheet.outputs), names, 0)

        def run(values: Row) -> Spread:
            span, spread = self.budget.span, plan.run(values)
            self.budget.span = span
            return spread

        return run

    def looping(self, block: Block) -> Looping:
        return Looping(block.inside, self.inner, self.budget, self.explorations)

    def _plan(self, sheet: Sheet, inputs: tuple[Variable, ...], power: int) -> Elimination:
        """The sheet's last output is the condition."""
        self.budget.spend(_PLAN_COST * (10 + sum(1 for term in sheet.terms() for _ in term.walk())))
        if not inputs:
            dealing.fix_first_draw(sheet)
            dealing.fix_paired_shuffle(sheet)
        dealing.join_hands(sheet)
        gather_alike_picks(sheet)
        reduce_lists(sheet, self._staged, self.budget, self.provisos)
        self._find_horizon(sheet, inputs, power)
        for targets, term in sheet.listed():
            if term.has_trial:
                sheet.define(self._action(term), *targets)
        *outputs, given = sheet.outputs
        for condition in conjuncts(given):
            _aim(sheet, condition)
        splitter = Splitter(sheet)
        conditions = [splitter.variable(condition) for condition in conjuncts(given)]
        results = [splitter.variable(output) for output in outputs]
        splitter.split_definitions()
        ordered = in_order(sheet, conditions + results, conditions, self.budget)
        return Elimination(inputs, [*ordered, stages.result(results, conditions)], self._meter)

    def _meter(self, stage: Stage, rows: int, bits: int) -> None:
        self.budget.span = stage.name or self.budget.span
        self.budget.spend(5 + rows * (1 + product_cost(bits)))

    def _staged(self, term: Term, *locals_: Term) -> tuple[tuple[Term, ...], Callable[..., Spread]]:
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

    def _branching(self, inside: Inside) -> Callable[..., Spread]:
        branch = inside.instruction
        assert isinstance(branch, Branch)
        test = self.inner((), inside.inputs, (branch.condition,))
        arms = {True: branch.then, False: branch.otherwise}
        arm = cache(lambda holds: self.inner(arms[holds], inside.inputs, inside.outputs))

        def outcomes(*values: Value) -> Spread:
            tested = test(values)
            return mixture(
                [((), p, arm(holds)(values)) for (holds,), p in tested.weights.items()], tested.total, tuple
            )

        return outcomes

    def _each(self, one: Callable[..., Spread], items: Value, *settings: Value) -> Spread:
        spread = certain(())
        for item in as_list(items):
            entries = one(*settings, item)
            self.budget.spend(4 * len(spread.weights) * len(entries.weights))
            spread = mixture([(row, p, entries) for row, p in spread.weights.items()], spread.total, tuple)
        return spread.mapped(lambda row: (row,))

    def _find_horizon(self, sheet: Sheet, inputs: tuple[Variable, ...], power: int) -> None:
        """Make the loops into actions, and tell them how much of `rounds` the rest of the sheet can see."""
        loops: dict[Variable, Looping] = {}
        for targets, term in sheet.listed():
            if isinstance(term, Block) and isinstance(term.inside.instruction, Loop):
                looping = self.looping(term)
                sheet.define(Action(term.operands, looping, 0, span=term.span), *targets)
                if looping.loop.rounds in looping.outputs and looping.loop.word != "times":
                    loops[targets[looping.outputs.index(looping.loop.rounds)]] = looping
        if not loops:
            return

        def values_of(term: Term) -> Iterable[Value]:
            needed = sheet.upstream([term])
            if term.free_locals or not needed.isdisjoint([*loops, *inputs]):
                raise Endless
            return (value for (value,) in self.spread(sheet, (term,)).weights)

        finder = HorizonFinder(loops, values_of)
        # Until the horizon is known, the loops serve only to find the values of other terms.
        for looping in loops.values():
            looping.horizon = Horizon()
        try:
            for _, term in sheet.listed():
                finder.allow(term, 0)
            for term in sheet.outputs:
                finder.allow(term, power)
            horizon = finder.horizon
        except Endless:
            horizon = None
        for looping in loops.values():
            looping.horizon = horizon


def _chosen(
    count: int, then: Callable[..., Spread], otherwise: Callable[..., Spread], holds: bool, *values: Value
) -> Spread:
    return (then(*values[:count]) if holds else otherwise(*values[count:])).mapped(lambda value: (value,))


def _aim(sheet: Sheet, condition: Term) -> None:
    """Given `a + b = 312`, the trial for `b` need only look up 312 - a."""
    if not (isinstance(condition, Apply) and condition.operation == "=" and len(condition.variables) > 1):
        return
    if any(side.kind != NUMBER for side in condition.operands):
        return
    form = linear_form(Apply("-", condition.operands))
    trials = [
        t for t in form if isinstance(t, Variable) and isinstance(sheet.definition(t), Action) and form[t]
    ]
    trials = [trial for trial in trials if trial not in sheet.upstream(x for x in form if x != trial)]
    last = max(
        trials, key=lambda trial: (_breadth(sheet.definitions[trial].term), trial.version), default=None
    )
    if last is None or not all(map(exact.is_rational, form.values())):
        return
    factor, (targets, action) = form.pop(last), sheet.definitions[last]
    if len(targets) > 1:
        return
    parts = [Const(exact.divide(-n, factor)) for n in form.values()]
    wanted = Apply(
        "+", tuple(p if t == TRUE else Apply("*", (p, t)) for p, t in zip(parts, form, strict=True))
    )
    sheet.define(stages.Aimed(action, wanted, span=action.span), last)


def _breadth(action: Term) -> float:
    """How many results a trial has, taking it that there are many unless it picks from a fixed bag."""
    match action.parts:
        case (Const(Bag() as bag),):
            return len(bag.counts)
    return math.inf
