"""A multinomial by a book's formulas. Each count is binomial, and fixing some counts leaves a smaller multinomial."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import sympy

from probwork import exact
from probwork.answers import Chain, Note, Worked, maths
from probwork.exact.conditions import Proviso, being_nonzero, being_whole
from probwork.measures import formulas
from probwork.model.describe import describe, describe_condition
from probwork.model.kinds import NUMBER
from probwork.model.model import Model
from probwork.model.program import Assign, written_by
from probwork.model.terms import TRUE, Apply, Const, Measure, Multinomial, Term, Trial, conjuncts, const
from probwork.model.values import Label, as_bag
from probwork.solvers.calculus.symbols import Expr, as_expr, result, results_in
from probwork.solvers.calculus.tidying import neat
from probwork.solvers.distributions.laws.law import shown
from probwork.solvers.distributions.linear import LinearMoments, NotLinear
from probwork.solvers.distributions.reading.scripts import Script
from probwork.solvers.distributions.steps.finishing import given_the_data
from probwork.solvers.distributions.steps.lines import equation
from probwork.steps import rules


def work(model: Model, measure: Measure, solve: Callable[[Model, Measure], Worked]) -> Worked | None:
    """None unless the question is about one multinomial alone, and its formulas serve."""
    script = Script.of(model.program, measure.parts)
    first = script.program[0] if script.program else None
    if not (isinstance(first, Assign) and isinstance(first.term, Multinomial)) or measure.across:
        return None
    with suppress(NotLinear):
        counts = _Counts(model, script, first, measure)
        if measure.name in ("SD", "Corr"):
            return formulas.work(measure, lambda part: solve(model, part), exact.simplest, model.wants_steps)
        with suppress(NotLinear):
            return counts.moment(measure)
        return counts.of_one(measure, solve)
    return None


class _Counts(LinearMoments):
    def __init__(self, model: Model, script: Script, trials: Assign, measure: Measure) -> None:
        super().__init__(script, describe_condition(measure))
        size, (bag,) = trials.term.parts[0], trials.term.parts[1].parts
        if not (isinstance(size, Const) and isinstance(bag, Const)):
            raise NotLinear
        self.model, self.n, self.where = model, as_expr(size.value), list[Proviso]()
        own = [
            step
            for step in model.program
            if isinstance(step, Assign) and trials.variable in step.term.variables
        ]
        weights = as_bag(bag.value).counts
        self.chances: dict[Term, Expr] = {
            step.variable: as_expr(weights.get(Label(f"kind {step.variable.name}"), 0)) for step in own
        }
        if measure.given != TRUE:
            self._fix(measure.given)
        for count, p in self.chances.items():
            self.symbols[count] = x = result(describe(count), discrete=True)
            self.means[x] = neat(self.n * p)
            for other, y in self.symbols.items():
                self.covariances[frozenset({x, y})] = neat(self.n * p * (int(x == y) - self.chances[other]))

    def _fix(self, condition: Term) -> None:
        """The trials that are left fall among the other kinds, in proportion to their chances."""
        for part in conjuncts(condition):
            match part:
                case Apply("=", (count, Const(value))) if self.chances.get(count) and exact.is_number(value):
                    taken, chance = exact.to_sympy(value), self.chances.pop(count)
                    self.n -= taken
                    self.where += (being_whole(taken), taken >= 0, self.n >= 0)
                    self.where += being_nonzero(chance) if taken != 0 else ()
                case _:
                    raise NotLinear
        if (rest := neat(sympy.Add(*self.chances.values()))) == 0 or sympy.false in self.where:
            raise NotLinear
        self.where = [each for each in (*self.where, *being_nonzero(rest)) if each != sympy.true]
        lines = [
            Chain(
                (
                    maths.Text(f"the chance for {describe(count)}"),
                    maths.over(shown(p), shown(rest)),
                    shown(neat(p / rest)),
                )
            )
            for count, p in self.chances.items()
        ]
        note = Note(f"Given {self.given}, the other counts are multinomial with n = {exact.spell(self.n)}.")
        self.steps.append(rules.MULTINOMIAL_MOMENTS.step(note, *lines, title="The trials that are left"))
        self.chances = {count: neat(p / rest) for count, p in self.chances.items()}

    def moment(self, measure: Measure) -> Worked:
        if measure.name not in ("E", "Var", "Cov"):
            raise NotLinear
        first, second = self.form(measure.operands[0]), self.form(measure.operands[-1])
        n = shown(self.n)
        p: dict[Expr, maths.Math] = {self.symbols[count]: shown(each) for count, each in self.chances.items()}
        if measure.name == "E":
            lines = [
                equation(self.called("E", x), maths.times(n, p[x]), self.means[x]) for x in results_in(first)
            ]
            note = "A count with chance p is binomial, with mean n p."
        else:
            lines = [
                equation(
                    self.known(x, y).name,
                    maths.times(n, p[x], maths.minus(1, p[x]))
                    if x == y
                    else maths.Minus(maths.times(n, p[x], p[y])),
                    self.covariance(x, y),
                )
                for x, y in self.multiples(first, second)
            ]
            note = "A count with chance p has variance n p (1 − p). With one of chance q, its covariance is −n p q."
        self.steps.append(rules.MULTINOMIAL_MOMENTS.step(Note(note), *lines))
        found = self.found_mean(first) if measure.name == "E" else self.found_covariance(first, second)
        return Worked(found.value, tuple(self.steps), where=tuple(self.where))

    def of_one(self, measure: Measure, solve: Callable[[Model, Measure], Worked]) -> Worked:
        """A question about one count is one about a binomial."""
        needed = written_by(Script.of(self.model.program, measure.operands).program)
        if len(own := [count for count in needed if count in self.chances]) != 1 or needed[1:] != tuple(own):
            raise NotLinear
        binomial = Trial(
            "Binomial", (const(exact.tidy(self.n)), const(exact.tidy(self.chances[own[0]]))), kind=NUMBER
        )
        program = (Assign(own[0], binomial, self.script.program[0].span),)
        found = solve(replace(self.model, program=program), replace(measure, given=TRUE))
        steps = given_the_data(list(found.steps), self.given) if self.given else found.steps
        name = (
            f"{found.stands_for[:-1]} | {self.given})"
            if found.stands_for and self.given
            else found.stands_for
        )
        return replace(found, steps=(*self.steps, *steps), where=(*self.where, *found.where), stands_for=name)
