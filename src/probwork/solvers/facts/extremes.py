"""Why a range ends where it does, for any table of outcomes: a proof of each end, and a case that reaches it."""

from collections.abc import Iterator, Mapping, Sequence

from probwork import exact
from probwork.answers import Chain, Grid, Line, Note, Step, maths
from probwork.answers.maths import Math, Num
from probwork.exact import Number
from probwork.model.terms import Term
from probwork.solvers.facts.algebra import linear
from probwork.solvers.facts.algebra.conditions import Relation, relation
from probwork.solvers.facts.algebra.polynomials import Polynomial, Quotient
from probwork.solvers.facts.derivation.formulas import combination
from probwork.solvers.facts.derivation.naming import filled
from probwork.solvers.facts.equations import outcome_names
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.system import System
from probwork.steps import rules
from probwork.steps.terms import name_of

_MOST_OUTCOMES = 16
_WORDS = {-1: "least", 1: "greatest"}


def extreme_cases(setting: Setting, term: Term, ends: Mapping[int, Number]) -> tuple[Step, ...]:
    """`ends` has the least value at -1 and the greatest at 1. There are no steps unless the table is short."""
    system = System(setting, [term])
    region, cliques = system.region, [clique for clique in system.space.cliques if len(clique.weights) > 1]
    if len(cliques) != 1 or len(cliques[0].weights) > _MOST_OUTCOMES:
        return ()
    names, weights = outcome_names(cliques[0], system), [region.reduced(w) for w in cliques[0].weights]
    quantity = region.simplified(system.number(term))
    free = frozenset().union(*(weight.variables for weight in weights))
    if not quantity.variables <= free or system.parameters.is_weakened:
        return ()
    asked, proofs, cases = filled(term, name_of), list[Line](), dict[int, list[Math]]()
    for side, end in ends.items():
        if not exact.is_rational(end):
            continue
        slack = (Quotient(Polynomial.constant(end)) - quantity) * Quotient(Polynomial.constant(side))
        if sizes := _as_multiples(region.simplified(slack), weights):
            terms = [(-side * size, maths.chance_of(n)) for size, n in zip(sizes, names, strict=True) if size]
            if end or len(terms) > 1:
                proofs.append(Chain((asked, combination([(end, None), *terms] if end else terms))))
            proofs.append(Chain((asked, Num(end)), "≥" if side < 0 else "≤", "no probability is below 0"))
        if (point := region.example(relation(slack.top, "="), linking=free)) is not None:
            cases[side] = [Num(weight.at(point)) for weight in weights]
    return tuple(_steps(asked, ends, proofs, names, cases))


def _steps(
    asked: Math,
    ends: Mapping[int, Number],
    proofs: list[Line],
    names: list[str],
    cases: dict[int, list[Math]],
) -> Iterator[Step]:
    if proofs:
        yield rules.BOUNDS.step(Note("Write each fact as a sum of outcomes, and combine them."), *proofs)
    if cases:
        header = ("Outcome", *(f"For the {_WORDS[side]}" for side in cases))
        rows = tuple(zip(names, *cases.values(), strict=True))
        table = Grid(header, rows, (asked, *(Num(ends[side]) for side in cases)))
        yield rules.EXTREME_CASES.step(Note("Each column of probabilities fits all the facts."), table)


def _as_multiples(slack: Quotient, weights: Sequence[Polynomial]) -> list[Number] | None:
    """Multiples of the weights, none negative, that add up to the slack. This is the linear program's dual."""
    if slack.bottom.variables or not all(each.is_linear for each in (slack.top, *weights)):
        return None
    target = slack.top.scaled(1 / slack.bottom.offset)
    sizes = [Polynomial.variable(place) for place in range(len(weights))]
    matched = (
        Polynomial.total(
            s.scaled(w.terms[term]) for s, w in zip(sizes, weights, strict=True) if term in w.terms
        )
        - Polynomial.constant(target.terms.get(term, 0))
        for term in sorted({term for each in (target, *weights) for term in each.terms})
    )
    point = linear.example([*(Relation(each, "=") for each in matched), *(Relation(s, ">=") for s in sizes)])
    return None if point is None else [exact.tidy(point.get(place, 0)) for place in range(len(weights))]
