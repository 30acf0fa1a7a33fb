"""Antiderivatives as a student would find them, and the lines that put the ends into one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from typing import NamedTuple

import sympy
from sympy.integrals import manualintegrate

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Math, Num
from probwork.base.errors import ProbworkError
from probwork.solvers.calculus.confirming import candidate, digits_agree, limits_at_ends, signed, soon_found
from probwork.solvers.calculus.kernels import standard_name
from probwork.solvers.calculus.regions import AT_LEAST, EVERYWHERE, Region, strictly_between
from probwork.solvers.calculus.symbols import Expr, is_endless
from probwork.solvers.calculus.tidying import has_high_power, neat

_MOST_OPERATIONS, _MOST_ROUTINE = 40, 12
_TRIGONOMETRIC = (sympy.sin, sympy.cos, sympy.tan, sympy.asin, sympy.acos, sympy.atan)
_ELEMENTARY = (sympy.exp, sympy.log, sympy.Abs, sympy.erf, *_TRIGONOMETRIC)


class Antiderivative(NamedTuple):
    formula: Expr
    x: Expr
    # Such as "by parts", or nothing where the table of integrals is enough.
    method: str

    def between(self, low: Expr, high: Expr, first: Expr, last: Expr) -> tuple[Math, Math]:
        """[F] from low to high, and then its value at the upper end less that at the lower."""
        start, end, formula = (Num(exact.tidy(each)) for each in (low, high, self.formula))
        return maths.Series("[]", self.x.name, start, end, formula), maths.minus(
            exact.tidy(last), exact.tidy(first)
        )


def antiderivative(body: Expr, x: Expr, known: Region) -> Antiderivative | None:
    """An elementary one from sympy's rules of thumb, if its slope is the body."""
    if sympy.count_ops(body) > _MOST_OPERATIONS or not is_elementary(body, x):
        return None
    if body.is_polynomial(x) and not has_high_power(body) and not _is_power_of_bracket(body, x):
        return Antiderivative(sympy.Poly(body, x).integrate().as_expr(), x, "")
    there = signed(body.free_symbols | {x}, known)
    back = {stand_in: symbol for symbol, stand_in in there.items()}
    rule = soon_found(lambda: manualintegrate.integral_steps(body.xreplace(there), there.get(x, x)))
    # sympy marks each integral that it is trying, and would not try a marked one again.
    manualintegrate._integral_cache.clear()
    manualintegrate._parts_u_cache.clear()
    if rule is None or rule.contains_dont_know() or (found := candidate(rule.eval)) is None:
        return None
    found = found.replace(sympy.Piecewise, _in_general).xreplace(back)
    if not is_elementary(found, x) or not digits_agree(body, found.diff(x), known):
        return None
    return Antiderivative(_with_real_logarithms(neat(found), body, x, known), x, _method(rule, body, back))


def between_ends(
    body: Expr, x: Expr, low: Expr, high: Expr, value: Expr
) -> tuple[Antiderivative, tuple[Math, Math]] | None:
    """The working for an integral whose value is known, if it is short and reaches that value."""
    is_routine = sympy.count_ops(body) <= _MOST_ROUTINE and not value.has(
        sympy.Integral, sympy.erf, sympy.gamma
    )
    if not (is_routine and body.has(x)) or standard_name(body, x, low, high):
        return None
    # The value stands without this working, so a fault in finding it is no fault of the question.
    with suppress(ProbworkError):
        inside = EVERYWHERE.meet(strictly_between(low, high).conditions(x)) or EVERYWHERE
        if (area := antiderivative(body, x, inside)) is None or area.formula.has(sympy.erf):
            return None
        if (ends := limits_at_ends(area.formula, x, low, high, EVERYWHERE)) is None or any(
            map(is_endless, ends)
        ):
            return None
        first, last = map(neat, ends)
        return (
            (area, area.between(low, high, first, last)) if sympy.expand(last - first - value) == 0 else None
        )
    return None


def is_elementary(formula: Expr, x: Expr) -> bool:
    calls = (call for call in formula.atoms(sympy.Function, sympy.Sum, sympy.Integral) if call.has(x))
    return not formula.has(sympy.I, sympy.nan, sympy.zoo) and all(isinstance(f, _ELEMENTARY) for f in calls)


def _in_general(*pieces: Expr) -> Expr:
    """The piece for all but special values, such as n = −1 in xⁿ. Its divisor shows where it fails."""
    return next(piece.expr for piece in pieces if not isinstance(piece.cond, sympy.Eq))  # type: ignore[no-any-return]


def _with_real_logarithms(found: Expr, body: Expr, x: Expr, known: Region) -> Expr:
    """ln|u| for ln u, wherever the body has a value though u may be negative."""
    new = (call for call in found.atoms(sympy.log) if call.has(x) and not body.has(call))
    doubtful = (call for call in new if not known.signs(call.args[0]) <= AT_LEAST)
    return found.xreplace({call: sympy.log(sympy.Abs(call.args[0], evaluate=False)) for call in doubtful})


def _is_power_of_bracket(body: Expr, x: Expr) -> bool:
    core = body.as_independent(x, as_Add=False)[1]
    return bool(core.is_Pow and core.base.is_Add)


def _method(rule: object, body: Expr, back: dict[Expr, Expr]) -> str:
    """sympy tries substitutions that no reader would, so one is named only if u stands inside a function."""
    insides = {part.args[0] for part in body.atoms(sympy.Function, sympy.Pow)}
    for each in _rules_within(rule):
        if isinstance(each, manualintegrate.PartsRule | manualintegrate.CyclicPartsRule):
            return "by parts"
        is_bent = isinstance(each, manualintegrate.URule) and each.u_func.diff(each.variable).has(
            each.variable
        )
        if is_bent and (inner := each.u_func.xreplace(back)) in insides:  # type: ignore[attr-defined]
            return f"by substituting for {exact.spell(inner)}"
    return ""


def _rules_within(rule: object) -> Iterator[object]:
    """The rules that give the result, outermost first."""
    if isinstance(rule, manualintegrate.AlternativeRule):
        yield from _rules_within(rule.alternatives[0])
    elif isinstance(rule, list):
        for each in rule:
            yield from _rules_within(each)
    elif is_dataclass(rule):
        yield rule
        yield from _rules_within([getattr(rule, field.name) for field in fields(rule)])
