"""The working for an answer that no textbook rule reaches: the outcomes, and the equations between them."""

from collections.abc import Iterator

import sympy

from probwork import exact
from probwork.answers import Chain, Grid, Line, Note, Step
from probwork.answers.maths import Math, Num, Text
from probwork.errors import listing
from probwork.facts.algebra.extent import Extent
from probwork.facts.algebra.polynomials import Polynomial, Quotient
from probwork.facts.outcomes import OTHER, cuts
from probwork.facts.parameters import Role
from probwork.facts.setting import Setting
from probwork.facts.space import Clique
from probwork.facts.system import SHARE_OF_ONE, System
from probwork.model.describe import describe
from probwork.model.model import Model
from probwork.model.terms import Apply, Term, Variable, conjuncts, equals
from probwork.model.values import Value
from probwork.steps import rules

_MOST_NAMES = 24
_SIGNS = {"=": "=", "<": "<", ">": ">", "<=": "≤", ">=": "≥"}


def by_equations(setting: Setting, term: Term) -> tuple[Step, ...]:
    solved = System(setting, [term])
    names = _names(solved)
    if len(names) > _MOST_NAMES or len(set(names.values())) < len(names):
        facts = Grid((), tuple((fact.span.text,) for fact in setting.facts[:_MOST_NAMES]))
        count = sum(len(clique.weights) for clique in solved.space.cliques)
        return (rules.EQUATIONS.step(facts, title=f"Solve these facts together, over {count:,} outcomes"),)
    stated = _Written(System(setting, [term], is_solving=False))
    tables = tuple(stated.tables())
    solution = _Written(solved)
    found = (*solution.solutions(), *stated.question(term))
    steps = (
        rules.OUTCOMES.step(*(tables)),
        rules.EQUATIONS.step(*stated.facts()),
        rules.SOLVE.step(*(found), title="Solve, with no probability below 0" if tables else ""),
        rules.COMPARISON.step(*solution.comparisons(term)),
    )
    return tuple(step for step in steps if step.lines)


def _names(system: System) -> dict[int, sympy.Expr]:
    taken = {name[0] for name in system.setting.model.unknowns}
    letter = next((letter for letter in "xwvuz" if letter not in taken), "outcome")
    inner = [
        (v, p) for v, p in enumerate(system.parameters.all) if p.role is Role.INNER and not p.is_function
    ]
    names = {
        v: sympy.Symbol(parameter.name or f"{letter}{place}") for place, (v, parameter) in enumerate(inner, 1)
    }
    return {v: 1 / sympy.Symbol("n(all)") if name.name == SHARE_OF_ONE else name for v, name in names.items()}


class _Written:
    """A system in a student's notation."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.names = _names(system)
        self._symbols = {system.parameters.symbol(variable): name for variable, name in self.names.items()}

    def _math(self, quantity: Quotient) -> Math:
        formula = exact.to_sympy(self.system.parameters.formula(quantity))
        return Num(exact.tidy(formula.xreplace(self._symbols)))

    def tables(self) -> Iterator[Line]:
        for clique in (clique for clique in self.system.space.cliques if len(clique.weights) > 1):
            outcomes = outcome_names(clique, self.system)
            rows = zip(outcomes, (self._math(Quotient(weight)) for weight in clique.weights), strict=True)
            yield Grid(("Outcome", "Probability"), tuple(rows), ("total", "1"))

    def facts(self) -> Iterator[Line]:
        for part in (part for fact in self.system.setting.facts for part in conjuncts(fact.term)):
            if isinstance(part, Apply) and part.operation in _SIGNS and part.operands[0].kind.number:
                sides = tuple(self._math(self.system.number(side)) for side in part.operands)
                yield Chain(sides, _SIGNS[part.operation], describe(part) if self._is_renamed(part) else "")
            elif part not in self.system.space.logic:
                yield Note(describe(part))

    def _is_renamed(self, fact: Term) -> bool:
        """Whether the fact's equation no longer reads as the fact does."""
        names = {str(name) for name in self.names.values()}
        return any(describe(measure) not in names for measure in fact.measures)

    def comparisons(self, question: Term) -> Iterator[Line]:
        """The sides of a yes/no question in what is left unknown, and how far apart they can be."""
        region = self.system.region
        for part in conjuncts(question):
            if not (isinstance(part, Apply) and part.operation in _SIGNS and part.operands[0].kind.number):
                continue
            left, right = (region.simplified(self.system.number(side)) for side in part.operands)
            for side, quantity in zip(part.operands, (left, right), strict=True):
                if side.measures:
                    yield Chain((Text(describe(side)), self._math(quantity)))
            gap = region.simplified(left - right) if right.variables else left
            if gap.variables and gap.top.is_linear and gap.bottom.is_linear and not region.equations:
                yield Note(
                    f"So the left side{' minus the right' * bool(right.variables)} is {_span(region.extent(gap))}."
                )

    def solutions(self) -> Iterator[Line]:
        region = self.system.region
        for variable in self.names:
            unknown = Quotient(Polynomial.variable(variable))
            solution = region.simplified(unknown)
            values = region.values(solution) if solution.variables and not region.equations else ()
            if len(values) == 1 or solution != unknown:
                yield Chain(
                    (self._math(unknown), Num(values[0]) if len(values) == 1 else self._math(solution))
                )

    def question(self, term: Term) -> Iterator[Line]:
        if isinstance(answer := self.system.answers[0], Quotient) and term.measures:
            yield Chain((Text(describe(term)), self._math(answer)))


def _span(extent: Extent) -> str:
    if extent.values:
        return listing(map(exact.spell, extent.values), "or")
    ends = ((extent.low, "more than", "at least"), (extent.high, "less than", "at most"))
    finite = [
        f"{strict if end.is_open else weak} {exact.spell(end.value)}"
        for end, strict, weak in ends
        if exact.is_rational(end.value)
    ]
    return listing(finite) or "any number"


def outcome_names(clique: Clique, system: System) -> list[str]:
    return [_outcome(clique.outcomes.coordinates, row, system.setting.model) for row in clique.outcomes.rows]


def _outcome(coordinates: tuple[Term, ...], row: tuple[Value, ...], model: Model) -> str:
    cells = {
        _cell(c, value, model): value
        for c, value in zip(coordinates, row, strict=True)
        if value is not OTHER or model.domains[c.variables[0]].values
    }
    if len(cells) < 5:
        return ", ".join(cells)
    happening = [text for text, value in cells.items() if value is not False]
    return f"only {', '.join(happening)}" if happening else "none of them"


def _cell(coordinate: Term, value: Value, model: Model) -> str:
    if not isinstance(coordinate, Variable):
        return describe(equals(coordinate, value))
    domain = model.domains.get(coordinate)
    if domain is None or value in domain.values or not exact.is_number(value):
        return describe(equals(coordinate.at(None), value))
    below = [f"{exact.spell(cut)} < " for cut in cuts(domain) if exact.compare(cut, value) < 0]
    above = [f" < {exact.spell(cut)}" for cut in cuts(domain) if exact.compare(cut, value) > 0]
    return "".join([*below[-1:], str(coordinate.name), *above[:1]])
