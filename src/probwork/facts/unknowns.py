"""Solving for unknowns, also where they stand inside `exp`, `log` or a normal probability."""

from collections.abc import Callable, Iterable, Sequence

import sympy

from probwork import exact
from probwork.errors import LimitError, ProbworkError
from probwork.exact import Number
from probwork.facts.formulas import equations_in_unknowns, formula_for
from probwork.facts.parameters import Role
from probwork.facts.setting import Setting
from probwork.facts.system import System
from probwork.model.terms import const

Values = dict[sympy.Symbol, Number]


def _erfinv(value: sympy.Expr) -> sympy.Expr:
    """sympy does not know that it is odd, and then cannot cancel erfinv(-x) against erfinv(x)."""
    return -sympy.erfinv(-value) if value.could_extract_minus_sign() else sympy.erfinv(value)


_INVERSES: dict[type, Callable[[sympy.Expr], sympy.Expr]] = {
    sympy.exp: sympy.log,
    sympy.log: sympy.exp,
    sympy.erf: _erfinv,
    sympy.erfc: lambda value: _erfinv(1 - value),
}


def is_possible(setting: Setting) -> bool:
    """Whether the facts can all hold."""
    system = System(setting)
    return not system.region.is_empty() and bool(solutions(setting, hidden_unknowns(system)))


def hidden_unknowns(system: System) -> set[sympy.Symbol]:
    """The unknowns that polynomials alone cannot pin down: inside a function, or in an equation with pi."""
    parameters = system.parameters
    found = [p.meaning for p in parameters.all if p.is_loose and p.role is Role.FUNCTION]
    for equation in system.region.equations:
        inside = [parameters.all[variable] for variable in equation.variables]
        if any(parameter.is_loose for parameter in inside):
            found += [parameter.meaning for parameter in inside]
    return {symbol for meaning in found for symbol in exact.unknowns_in(meaning) if not symbol.is_Dummy}


def solutions(setting: Setting, unknowns: Iterable[sympy.Symbol]) -> list[Values]:
    """Each way to give values to those of the unknowns that have only a few. It is [{}] if none is like that."""
    unknowns = sorted(unknowns, key=str)
    for unknown in unknowns:
        if (values := _values_of(setting.about(const(unknown)), unknown)) is None:
            continue
        cases = ((value, _given(setting, unknown, value)) for value in values)
        rest = [other for other in unknowns if other != unknown]
        return [{unknown: value, **more} for value, case in cases if case for more in solutions(case, rest)]
    return [{}]


def _given(setting: Setting, unknown: sympy.Symbol, value: Number) -> Setting | None:
    try:
        case = setting.with_values({unknown: value})
        return case if all(map(is_possible, case.groups())) else None
    except LimitError:
        raise
    except ProbworkError:
        return None  # A fact has no meaning at this value: it divides by zero, say.


def _values_of(setting: Setting, unknown: sympy.Symbol) -> Sequence[Number] | None:
    """A few values among which are all that the unknown can take."""
    system = System(setting, [const(unknown)])
    quantity = system.region.simplified(system.number(const(unknown)))
    formula = formula_for(system.parameters, quantity)
    if formula and not exact.unknowns_in(formula.value):
        return [formula.value]
    if system.parameters.loose_in(quantity) or unknown in hidden_unknowns(system):
        return _roots([_inverted(equation) for equation in equations_in_unknowns(system.parameters)], unknown)
    return system.region.values(quantity) or None


def _inverted(equation: sympy.Expr) -> sympy.Expr:
    """From 1 - exp(-2k) = 0.3, the equation -2k = log(0.7)."""
    functions = [part for part in equation.atoms(*_INVERSES, sympy.Pow) if _is_transcendental(part)]
    if len(functions) != 1:
        return equation
    function, level = functions[0], sympy.Dummy()
    line = equation.subs(function, level)
    if line.free_symbols != {level} or (slope := line.diff(level)).has(level):
        return equation
    value = -line.subs(level, 0) / slope
    if function.is_Pow:
        return function.exp * sympy.log(function.base) - sympy.log(value)
    return function.args[0] - _INVERSES[type(function)](value)


def _is_transcendental(part: sympy.Expr) -> bool:
    return bool(part.exp.free_symbols and part.base.is_positive) if part.is_Pow else bool(part.free_symbols)


def _roots(equations: list[sympy.Expr], unknown: sympy.Symbol) -> list[Number] | None:
    for equation in equations:
        if equation.free_symbols == {unknown}:
            roots = sympy.solveset(equation, unknown, sympy.Reals)
            # sympy cannot always tell that a root is real or not excluded. Each is tried in the facts anyway.
            while isinstance(roots, sympy.Intersection | sympy.Complement):
                roots = next((part for part in roots.args if part.is_FiniteSet), None)
            if roots is not None and (roots.is_FiniteSet or roots.is_empty):
                return [_neat(root) for root in roots if root.is_real is not False]
    symbols = sorted(set().union(*(equation.free_symbols for equation in equations)), key=str)
    tops = [sympy.numer(sympy.together(equation)) for equation in equations]
    if unknown in symbols and all(
        top.is_polynomial(*symbols) and sympy.total_degree(top, *symbols) < 2 for top in tops
    ):
        found = [solution[symbols.index(unknown)] for solution in sympy.linsolve(tops, symbols)]
        return None if any(value.free_symbols for value in found) else list(map(_neat, found))
    return None


def _neat(root: sympy.Expr) -> Number:
    """log(4) / log(2) is 2."""
    plain = sympy.cancel(sympy.expand_log(root, factor=True)) if root.has(sympy.log) else root
    return exact.simplest(plain if plain.is_Rational else root)
