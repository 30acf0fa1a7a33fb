"""What algebra forgets: `p/p` is 1 and `sqrt(p)^2` is p, but the first has no value at 0 and the second none at -1."""

from __future__ import annotations

from collections.abc import Iterator

from probwork import exact
from probwork.exact.conditions import Proviso, divisors
from probwork.exact.lazy import sympy
from probwork.model.evaluate import folded
from probwork.model.terms import Apply, Const, For, Term
from probwork.model.values import Value

_Restriction = tuple[str, "sympy.Expr"]


def folded_safely(term: Term) -> Term:
    """The term folded, unless that would hide where it is undefined, as x/x = 1 hides x = 0."""
    result = folded(term)
    if not (isinstance(result, Const) and term.unknowns):
        return result
    before = _restrictions(tuple(formula for part in term.walk() for formula in _formulas(part)))
    return term if before and before - _restrictions(result.value) else result


def is_uncancelled(term: Term) -> bool:
    """Whether some arithmetic on unknowns was left as typed, to be done once they have values."""
    steps = (part for part in term.walk() if isinstance(part, Apply | For) and part.unknowns)
    return any(not (step.is_random or step.measures or step.kind.truth) for step in steps)


def real_domain(term: Term) -> list[Proviso]:
    """What the logarithms and even roots in plain arithmetic need, whether or not they cancel."""
    found = _restrictions(_plain_formulas(term))
    needs = [inside >= 0 for kind, inside in found if kind == "root"]
    needs += [call.args[0] > 0 for kind, call in found if kind == "log" and call.free_symbols]
    return list(sympy.ordered(need for need in needs if need is not sympy.true))


def unseen_divisors(term: Term, result: Value) -> list[Proviso]:
    """That the divisors are not 0, if they cancel in the result or come of a matrix's inverse or power."""
    entries = filter(exact.has_unknowns, result.entries) if isinstance(result, exact.Matrix) else ()
    every = {divisor for formula in (*_plain_formulas(term), *entries) for divisor in divisors(formula)}
    seen = divisors(result) if exact.has_unknowns(result) else ()
    return list(sympy.ordered(sympy.Ne(divisor, 0) for divisor in every.difference(seen)))


def _plain_formulas(term: Term) -> tuple[sympy.Expr, ...]:
    """Those with unknowns. There are none beside a branch or a bound variable, which has a domain of its own."""
    parts = list(term.walk())
    if not all(isinstance(part, Apply | Const) for part in parts):
        return ()
    formulas = tuple(formula for part in parts for formula in _formulas(part) if exact.has_unknowns(formula))
    has_branches = any(formula.has(sympy.Piecewise, sympy.Sum, sympy.Integral) for formula in formulas)
    return () if has_branches else formulas


def _formulas(term: Term) -> Iterator[Value]:
    """The formulas that must be defined for this one operation to be: 1/d for a division by d."""
    match term:
        case Const(exact.Matrix() as matrix):
            yield from matrix.entries
        case Const(value):
            yield value
        case Apply("/" | "mod", (_, Const(divisor))) if exact.has_unknowns(divisor):
            yield 1 / divisor
        case Apply("log", (_, Const(base))) if exact.unknowns_in(base):
            yield 1 / sympy.log(base)


def _restrictions(value: Value) -> set[_Restriction]:
    if isinstance(value, exact.Matrix):
        return _restrictions(value.entries)
    if isinstance(value, tuple):
        return {found for item in value if type(item) is not int for found in _restrictions(item)}
    if not exact.has_unknowns(value):
        return set()
    powers = [power for power in value.atoms(sympy.Pow) if power.base.free_symbols]
    return {
        *(("divisor", power.base) for power in powers if power.exp.could_extract_minus_sign()),
        *(("root", power.base) for power in powers if power.exp.is_Rational and power.exp.q % 2 == 0),
        *((type(call).__name__, call) for call in value.atoms(sympy.log, sympy.factorial, sympy.binomial)),
    }
