"""The rules for means, variances and covariances."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, product

from probwork.answers import maths
from probwork.answers.maths import Math, Num
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.measures.formulas import formula_of
from probwork.measures.joint import gathered
from probwork.model.evaluate import Outcome, bound_value, evaluate
from probwork.model.operations import OPERATIONS
from probwork.model.terms import Term
from probwork.model.values import as_number
from probwork.solvers.facts.derivation import events, formulas, search_limits
from probwork.solvers.facts.derivation.chance_rules import by_cases, combination
from probwork.solvers.facts.derivation.events import Event
from probwork.solvers.facts.derivation.naming import moment
from probwork.solvers.facts.derivation.relations import (
    INDEPENDENCE,
    CostedRule,
    Quantity,
    Relation,
    chance,
    equal,
    fixed,
)
from probwork.solvers.facts.derivation.stated import Stated
from probwork.steps import rules

_LINEARITY = CostedRule(rules.LINEARITY)
_MEAN = CostedRule(rules.MEAN, 12)
_INDICATOR = CostedRule(rules.INDICATOR, 3)
_TOTAL_MEAN = CostedRule(rules.TOTAL_EXPECTATION)
_VARIANCE = CostedRule(rules.VARIANCE, 12)
_SCALING = CostedRule(rules.VARIANCE_OF_MULTIPLE)
_SUM = CostedRule(rules.VARIANCE_OF_SUM)
_INDEPENDENT_SUM = CostedRule(rules.INDEPENDENT_VARIANCES)
_DEVIATION = CostedRule(rules.STANDARD_DEVIATION, 3, reversible=False)
_FROM_DEVIATION = CostedRule(rules.FROM_DEVIATION, 3, reversible=False)
_COVARIANCE = CostedRule(rules.COVARIANCE, 12)
_BILINEARITY = CostedRule(rules.BILINEARITY)
_CORRELATION = CostedRule(rules.CORRELATION)


def relations(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    name, operands, given = quantity
    if name == "SD":
        variance = moment("Var", *operands, given=given)
        yield Relation(_DEVIATION, quantity, (variance,), formula_of("SD"))
        yield Relation(_FROM_DEVIATION, variance, (quantity,), rules.FROM_DEVIATION.formula)
    elif name == "Corr":
        parts = moment("Cov", *operands, given=given), *(moment("SD", x, given=given) for x in operands)
        yield Relation(_CORRELATION, quantity, parts, formula_of("Corr"))
    else:
        yield from {"E": _mean, "Var": _variance, "Cov": _covariance}[name](stated, quantity)


def _terms(stated: Stated, polynomial: sympy.Expr) -> tuple[list[tuple[Number, sympy.Expr]], Number]:
    """The coefficient of each product of random variables, and the constant."""

    def split(term: sympy.Expr) -> tuple[sympy.Expr, Number]:
        atoms = stated.names.atoms_in(term)
        coefficient, monomial = term.as_independent(*atoms, as_Add=False) if atoms else (term, sympy.S.One)
        return monomial, coefficient

    sizes = gathered(map(split, sympy.Add.make_args(polynomial)))
    constant = sizes.pop(sympy.S.One, 0)
    return [(sizes[monomial], monomial) for monomial in sorted(sizes, key=stated.names.order)], constant


def _variables(stated: Stated, polynomial: sympy.Expr) -> list[Term]:
    return [v for atom in stated.names.atoms_in(polynomial) for v in stated.names.atoms[atom].variables]


def _are_independent(stated: Stated, first: sympy.Expr, second: sympy.Expr, given: Event) -> bool:
    return _are_separate(stated, _variables(stated, first), _variables(stated, second), given)


def _are_separate(stated: Stated, first: list[Term], second: list[Term], given: Event) -> bool:
    return any(independence.separates(first, second, given) for independence in stated.independences)


def _mean(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, (polynomial,), given = quantity
    terms, constant = _terms(stated, polynomial)
    if terms != [(1, polynomial)]:
        means = [(coefficient, moment("E", monomial, given=given)) for coefficient, monomial in terms]
        yield combination(_LINEARITY, quantity, means, constant)
    else:
        yield from _mean_of_product(stated, quantity)
        yield from _mean_from_values(stated, quantity)
    # A variance in each case gives the mean square in each.
    is_square = polynomial.is_Pow and polynomial.exp == 2
    clues = [quantity, moment("Var", polynomial.base, given=given)] if is_square else [quantity]
    for condition in stated.outline.conditions:
        in_cases = (clue._replace(given=case) for clue in clues for case in condition.cases)
        if condition.refines(given) and any(clue in stated.outline.values for clue in in_cases):
            yield by_cases(
                stated, _TOTAL_MEAN, quantity, condition.cases, lambda c: quantity._replace(given=c)
            )


def _mean_of_product(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, (monomial,), given = quantity
    atoms = [stated.names.atoms[atom] for atom in stated.names.atoms_in(monomial)]
    if all(map(stated.vocabulary.is_event, atoms)):
        yield equal(_INDICATOR, quantity, chance(events.all_of(*map(stated.vocabulary.event, atoms)), given))
    if monomial.is_Mul:
        first, rest = monomial.as_two_terms()
        if _are_independent(stated, first, rest, given):
            factors = [moment("E", factor, given=given) for factor in (first, rest)]
            yield Relation(INDEPENDENCE, quantity, factors, maths.times)
        yield _covariance_from_means(moment("Cov", first, rest, given=given))
    elif monomial.is_Pow and monomial.exp == 2:
        yield _variance_from_means(moment("Var", monomial.base, given=given))


def _mean_from_values(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, (monomial,), given = quantity
    atoms = {atom: stated.names.atoms[atom] for atom in stated.names.atoms_in(monomial)}
    variables = list(dict.fromkeys(variable for term in atoms.values() for variable in term.variables))
    if len(variables) > 2 or any(map(stated.vocabulary.is_event, variables)):
        return
    choices = [choice for variable in variables if (choice := stated.vocabulary.choice_of(variable))]
    if (
        len(choices) < len(variables)
        or math.prod(len(choice.values) for choice in choices) > search_limits.VALUES
    ):
        return
    listed = [dict(zip(c.outcomes[: len(c.names)], c.values, strict=False)) for c in choices]
    possible = [
        stated.outline.possible(choice.outcomes) if choice.rest else choice.outcomes for choice in choices
    ]
    if any(case not in values for cases, values in zip(possible, listed, strict=True) for case in cases):
        return
    terms = []
    for cases in product(*possible):
        outcome: Outcome = {v: values[case] for v, values, case in zip(variables, listed, cases, strict=True)}
        try:
            numbers = {
                atom: as_number(OPERATIONS["number"](evaluate(term, outcome))) for atom, term in atoms.items()
            }
            worth = bound_value(monomial, numbers)
        except ProbworkError:
            return  # It has no value here, as 1/X has none at an X = 0 that has no chance.
        if events.all_of(*cases, given) != events.NEVER:
            terms.append((worth, chance(events.all_of(*cases), given)))

    def formula(*shown: Math) -> Math:
        return maths.plus(*(maths.times(worth, part) for (worth, _), part in zip(terms, shown, strict=True)))

    yield Relation(_MEAN, quantity, [part for _, part in terms], formula)


def _variance_from_means(quantity: Quantity) -> Relation:
    _, (x,), given = quantity
    means = moment("E", sympy.expand(x**2), given=given), moment("E", x, given=given)
    return Relation(_VARIANCE, quantity, means, formula_of("Var"))


def _covariance_from_means(quantity: Quantity) -> Relation:
    _, (x, y), given = quantity
    means = [moment("E", operand, given=given) for operand in (sympy.expand(x * y), x, y)]
    return Relation(_COVARIANCE, quantity, means, formula_of("Cov"))


def _variance(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, (polynomial,), given = quantity
    terms, _ = _terms(stated, polynomial)
    if len(terms) <= 3:
        yield _variance_from_means(quantity)
    if terms == [(1, polynomial)]:
        return
    pairs = combinations([(term, _variables(stated, term[1])) for term in terms], 2)
    linked = [(a, b) for (a, first), (b, second) in pairs if not _are_separate(stated, first, second, given)]
    if len(linked) > search_limits.CASES:
        return
    crossed = [(2 * a * b, moment("Cov", x, y, given=given)) for (a, x), (b, y) in linked]

    def formula(*shown: Math) -> Math:
        squares = [
            part if a == 1 else maths.times(maths.power(a, 2), part)
            for (a, _), part in zip(terms, shown, strict=False)
        ]
        covariances = [(c, part) for (c, _), part in zip(crossed, shown[len(terms) :], strict=True)]
        return formulas.combination([*((1, square) for square in squares), *covariances])

    rule = _SUM if linked else _INDEPENDENT_SUM if len(terms) > 1 else _SCALING
    parts = [*(moment("Var", x, given=given) for _, x in terms), *(part for _, part in crossed)]
    yield Relation(rule, quantity, parts, formula)


def _covariance(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, (first, second), given = quantity
    if _are_independent(stated, first, second, given):
        yield fixed(INDEPENDENCE, quantity, Num(0))
        return
    pairs = list(product(_terms(stated, first)[0], _terms(stated, second)[0]))
    if pairs == [((1, first), (1, second))] and first != second:
        yield _covariance_from_means(quantity)
    elif len(pairs) <= search_limits.CASES:
        terms = gathered(
            (moment("Var", x, given=given) if x == y else moment("Cov", x, y, given=given), a * b)
            for (a, x), (b, y) in pairs
        )
        yield combination(_BILINEARITY, quantity, [(size, part) for part, size in terms.items()])
