"""The working for an answer that no textbook rule reaches: the outcomes, and the equations between them."""

import sympy

from probwork import exact
from probwork.answers import Chain, Grid, Line, Note, Step
from probwork.answers.maths import Math, Num, Text
from probwork.facts.algebra.polynomials import Quotient
from probwork.facts.outcomes import cuts
from probwork.facts.parameters import Role
from probwork.facts.setting import Setting
from probwork.facts.space import Clique
from probwork.facts.system import System
from probwork.model.describe import describe
from probwork.model.model import Model
from probwork.model.terms import Apply, Term, Variable, conjuncts, equals
from probwork.model.values import Value

_MOST_OUTCOMES = 24
_SIGNS = {"=": "=", "<": "<", ">": ">", "<=": "≤", ">=": "≥"}


def by_equations(setting: Setting, term: Term) -> tuple[Step, ...]:
    solved = System(setting, [term])
    count = sum(len(clique.weights) for clique in solved.space.cliques)
    if count > _MOST_OUTCOMES or len(solved.parameters.all) > 2 * _MOST_OUTCOMES:
        text = (
            f"The {len(setting.facts)} facts that bear on this were solved together, over {count:,} outcomes."
        )
        return (Step("equations", "Solve the facts as equations", (Note(text),)),)
    plain = System(setting, [term], is_solving=False)
    names = _names(plain)

    def shown(system: System, quantity: Quotient) -> Math:
        own = {system.parameters.symbol(v): names[v] for v in quantity.variables if v in names}
        return Num(exact.tidy(exact.to_sympy(system.parameters.formula(quantity)).xreplace(own)))

    tables: list[Line] = []
    for clique in plain.space.cliques:
        rows = (
            (_outcome(clique, row, setting.model), shown(plain, Quotient(weight)))
            for row, weight in zip(clique.outcomes.rows, clique.weights, strict=True)
        )
        tables += (
            [Grid(("Outcome", "Probability"), tuple(rows), ("total", "1"))] if len(clique.weights) > 1 else []
        )
    equations: list[Line] = []
    for part in (part for fact in setting.facts for part in conjuncts(fact.term) or (fact.term,)):
        if isinstance(part, Apply) and part.operation in _SIGNS and part.operands[0].kind.number:
            sides = tuple(shown(plain, plain.number(side)) for side in part.operands)
            equations.append(Chain(sides, _SIGNS[part.operation], describe(part) if part.measures else ""))
        elif part not in plain.space.logic:
            equations.append(Note(describe(part)))
    found = [
        Chain((Num(name), shown(solved, Quotient(solved.region.solved[v]))))
        for v, name in names.items()
        if v in solved.region.solved and solved.parameters.all[v].name == plain.parameters.all[v].name
    ]
    answer = plain.answers[0]
    asked = (
        (Chain((Text(describe(term)), shown(plain, answer))),)
        if isinstance(answer, Quotient) and term.measures
        else ()
    )
    steps = (
        Step("outcomes", "The outcomes", tuple(tables)),
        Step("equations", "What the facts say", tuple(equations)),
        Step("solve", "Solve" + ", with no probability below 0" * bool(tables), (*found, *asked)),
    )
    return tuple(step for step in steps if step.lines)


def _names(system: System) -> dict[int, sympy.Symbol]:
    inner = [
        (v, p)
        for v, p in enumerate(system.parameters.all)
        if p.role is Role.INNER and (p.meaning is None or p.meaning.is_Dummy)
    ]
    letter = next(
        letter
        for letter in "xwvuz" + "y"
        if not any(name.startswith(letter) for name in system.setting.model.unknowns) or letter == "y"
    )
    return {
        v: sympy.Symbol(parameter.name or f"{letter}{place}") for place, (v, parameter) in enumerate(inner, 1)
    }


def _outcome(clique: Clique, row: tuple[Value, ...], model: Model) -> str:
    events = [
        _cell(coordinate, value, model)
        for coordinate, value in zip(clique.outcomes.coordinates, row, strict=True)
    ]
    happening = [text for text, value in zip(events, row, strict=True) if value is not False]
    return (
        ", ".join(events)
        if len(events) < 5
        else ", ".join(happening) + " only"
        if happening
        else "none of them"
    )


def _cell(coordinate: Term, value: Value, model: Model) -> str:
    domain = model.domains.get(coordinate) if isinstance(coordinate, Variable) else None
    name = str(coordinate.name) if isinstance(coordinate, Variable) else describe(coordinate)
    if domain is None or value in domain.values or not exact.is_number(value):
        return describe(
            equals(coordinate.at(None) if isinstance(coordinate, Variable) else coordinate, value)
        )
    below = [f"{exact.spell(cut)} < " for cut in cuts(domain) if exact.compare(cut, value) < 0]
    above = [f" < {exact.spell(cut)}" for cut in cuts(domain) if exact.compare(cut, value) > 0]
    return "".join([*below[-1:], name, *above[:1]])
