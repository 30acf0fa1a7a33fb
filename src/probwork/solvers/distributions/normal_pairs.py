"""A correlated normal pair, by a book's formulas: any sum of multiples is normal, and so is one given another."""

from contextlib import suppress
from itertools import combinations_with_replacement
from typing import NamedTuple

import sympy
from sympy import S, oo

from probwork import exact
from probwork.answers import Chain, Note, Worked, maths
from probwork.base.errors import listing
from probwork.model.describe import describe, describe_condition
from probwork.model.operations import ORDERINGS
from probwork.model.program import Assign
from probwork.model.rewrite import linear_form
from probwork.model.terms import TRUE, Apply, Const, Measure, Partner, Term, Trial, conjuncts
from probwork.solvers.calculus.signs import square_root
from probwork.solvers.calculus.symbols import Expr, Result, as_expr, result, results_in
from probwork.solvers.calculus.tidying import neat
from probwork.solvers.distributions.eliminating import Move
from probwork.solvers.distributions.laws.continuous import Normal
from probwork.solvers.distributions.laws.law import shown
from probwork.solvers.distributions.outcomes import Reader
from probwork.solvers.distributions.reading.scripts import Script
from probwork.solvers.distributions.steps.lines import equation, known
from probwork.solvers.distributions.steps.moves import step_for_area
from probwork.steps import rules
from probwork.steps.terms import name_of


class _NotLinear(Exception):
    """The question is about more than sums of multiples, so the general method must take it."""


def work(reader: Reader, measure: Measure) -> Worked | None:
    script = Script.of(reader.model.program, measure.parts)
    if measure.name in ("P", "E", "Var", "Cov") and any(isinstance(t, Partner) for t in script.trials):
        with suppress(_NotLinear):
            normals = _Normals(reader, script)
            return Worked(normals.value_of(measure), tuple(normals.steps))
    return None


class _Side(NamedTuple):
    """That a sum of multiples lies below, at or above a number."""

    form: Expr
    sign: str
    edge: Expr


class _Normals:
    """The means and covariances of the normal results of a script. A form is a sum of multiples of those."""

    def __init__(self, reader: Reader, script: Script) -> None:
        self.reader, self.script = reader, script
        self.symbols: dict[Term, Result] = {}
        self.means: dict[Expr, Expr] = {}
        self.covariances: dict[frozenset[Expr], Expr] = {}
        for step in script.program:
            if not isinstance(step, Assign):
                raise _NotLinear
            if isinstance(step.term, Trial):
                self._add(step.variable, step.term)
        stated = [Chain((_called("E", x), shown(mean))) for x, mean in self.means.items()]
        stated += (
            Chain((self._known(x, y).name, shown(self.covariance(x, y))))
            for x, y in sorted(combinations_with_replacement(self.means, 2), key=lambda two: two[0] != two[1])
        )
        self.steps = [rules.FAMILY.step(*stated, title=f"{listing(self.means)} are jointly normal")]

    def _add(self, variable: Term, trial: Trial) -> None:
        if trial.name not in ("Normal sd", "Normal var") or not isinstance(
            spread := trial.operands[1], Const
        ):
            raise _NotLinear
        line, x = self.form(trial.operands[0]), result(describe(variable), discrete=False)
        noise = as_expr(spread.value) ** (2 if trial.name == "Normal sd" else 1)
        self.covariances |= {frozenset({x, y}): self.covariance(line, y) for y in self.means}
        self.covariances[frozenset({x})] = neat(self.covariance(line, line) + noise)
        self.means[x], self.symbols[variable] = self.mean(line), x

    def form(self, term: Term) -> Expr:
        def opened(part: Term) -> Term:
            return part if part in self.symbols else self.script.definition(part)

        parts = {part: exact.to_sympy(by) for part, by in linear_form(term, opened).items()}
        if any(part != TRUE and part not in self.symbols for part in parts):
            raise _NotLinear
        return sympy.Add(*(by * self.symbols.get(part, S.One) for part, by in parts.items()))

    def mean(self, form: Expr) -> Expr:
        return neat(form.xreplace(self.means))

    def _multiples(self, first: Expr, second: Expr) -> dict[tuple[Expr, Expr], Expr]:
        """How often each covariance counts in that of two forms."""
        found: dict[tuple[Expr, Expr], Expr] = {}
        for x in results_in(first):
            for y in results_in(second):
                pair = (y, x) if str(y) < str(x) else (x, y)
                found[pair] = found.get(pair, 0) + first.diff(x) * second.diff(y)
        return {pair: by for pair, by in found.items() if by != 0}

    def covariance(self, first: Expr, second: Expr) -> Expr:
        multiples = self._multiples(first, second).items()
        return neat(sympy.Add(*(by * self.covariances[frozenset(pair)] for pair, by in multiples)))

    def _known(self, first: Expr, second: Expr) -> maths.Known:
        name = _called("Var", first) if first == second else _called("Cov", first, second)
        return known(name, self.covariance(first, second))

    def _found_mean(self, form: Expr) -> maths.Known:
        found = known(_called("E", form), self.mean(form))
        if not form.is_Symbol:
            terms = [_times(form.diff(x), known(_called("E", x), self.means[x])) for x in results_in(form)]
            constant = form.xreplace(dict.fromkeys(self.means, S.Zero))
            total = maths.plus(*terms, *([shown(constant)] if constant != 0 else []))
            self.steps.append(rules.LINEARITY.step(equation(found.name, total, self.mean(form))))
        return found

    def _found_covariance(self, first: Expr, second: Expr) -> maths.Known:
        found = self._known(first, second)
        if not (first.is_Symbol and second.is_Symbol):
            terms = (_times(by, self._known(*pair)) for pair, by in self._multiples(first, second).items())
            rule = rules.VARIANCE_OF_SUM if first == second else rules.BILINEARITY
            self.steps.append(
                rule.step(equation(found.name, maths.plus(*terms), self.covariance(first, second)))
            )
        return found

    def _side(self, event: Term) -> _Side:
        if not (isinstance(event, Apply) and event.operation in ("=", *ORDERINGS)):
            raise _NotLinear
        gap, sign = self.form(event.operands[0]) - self.form(event.operands[1]), event.operation[0]
        if not event.operands[0].is_random:
            gap, sign = -gap, {"<": ">", ">": "<"}.get(sign, sign)
        constant = gap.xreplace(dict.fromkeys(self.means, S.Zero))
        if not results_in(form := sympy.expand(gap - constant)) or form.free_symbols - self.means.keys():
            raise _NotLinear
        return _Side(form, sign, -constant)

    def value_of(self, measure: Measure) -> Expr:
        held = None if measure.given == TRUE else self._side(measure.given)
        if held and (held.sign != "=" or measure.name == "Cov"):
            raise _NotLinear
        if measure.name == "P":
            return self._probability(measure, held)
        first, second = self.form(measure.operands[0]), self.form(measure.operands[-1])
        value = self._moment(measure.name, first, second, held, describe_condition(measure))
        return exact.to_sympy(value.value)

    def _moment(self, name: str, first: Expr, second: Expr, held: _Side | None, given: str) -> maths.Known:
        own = self._found_mean(first) if name == "E" else self._found_covariance(first, second)
        if held is None:
            return own
        shared, spread = (
            self._found_covariance(first, held.form),
            self._found_covariance(held.form, held.form),
        )
        if name == "E":
            away = maths.minus(shown(held.edge), self._found_mean(held.form))
            formula = maths.plus(own, maths.times(maths.over(shared, spread), away))
        else:
            formula = maths.minus(own, maths.over(maths.power(shared, 2), spread))
        value, called = neat(exact.to_sympy(formula.value)), maths.chance_of(exact.spell(first), given, name)
        self.steps.append(rules.CONDITIONAL_NORMAL.step(equation(called, formula, value)))
        return known(called, value)

    def _probability(self, measure: Measure, held: _Side | None) -> Expr:
        sides = list(map(self._side, conjuncts(measure.operands[0])))
        if not 0 < len(sides) < 3 or any(side.sign == "=" for side in sides):
            raise _NotLinear
        if len(forms := {side.form for side in sides}) == 2 and held is None:
            return self._quadrant(measure, *sides)
        ends = {side.sign: side.edge for side in sides}
        low, high, form = ends.get(">", -oo), ends.get("<", oo), sides[0].form
        if len(forms) > 1 or len(ends) < len(sides) or (len(ends) > 1 and not (high - low).is_positive):
            raise _NotLinear
        given = describe_condition(measure)
        mean, variance = (
            exact.to_sympy(self._moment(n, form, form, held, given).value) for n in ("E", "Var")
        )
        if variance == 0:
            raise _NotLinear
        law = Normal(mean, square_root(variance, self.reader.known))
        move = Move(result(exact.spell(form), discrete=False), law, low, high, S.One, law.between(low, high))
        note = Note(f"{f'Given {given}, ' if given else ''}{move.x} ~ {law}.")
        self.steps += (rules.JOINTLY_NORMAL.step(note), step_for_area(move, given))
        return neat(move.value)

    def _quadrant(self, measure: Measure, first: _Side, second: _Side) -> Expr:
        """Two lines through the mean cut out a wedge. With the bell made round, its share is its angle's."""
        if any(neat(side.edge - self.mean(side.form)) != 0 for side in (first, second)):
            raise _NotLinear
        spreads = maths.times(*(self._found_covariance(side.form, side.form) for side in (first, second)))
        ratio = maths.over(self._found_covariance(first.form, second.form), maths.Root(spreads))
        rho = known(maths.Text("ρ"), correlation := neat(exact.to_sympy(ratio.value)))
        angle = maths.Call("asin", (rho,), result=exact.tidy(sympy.asin(correlation)))
        share = maths.over(angle, shown(2 * sympy.pi))
        formula = (maths.plus if first.sign == second.sign else maths.minus)(shown(S(1) / 4), share)
        value = neat(exact.to_sympy(formula.value))
        lines = (
            equation(_called("Corr", first.form, second.form), ratio, correlation),
            equation(name_of(measure), formula, value),
        )
        self.steps.append(rules.QUADRANT.step(*lines))
        return value


def _called(name: str, *forms: Expr) -> maths.Call:
    return maths.chance_of(", ".join(map(exact.spell, forms)), name=name)


def _times(by: Expr, moment: maths.Math) -> maths.Math:
    if by.could_extract_minus_sign():
        return maths.Minus(_times(-by, moment))
    return moment if by == 1 else maths.times(shown(by), moment)
