"""Small systems of equations, solved by substitution as a student would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import sympy

from probwork import exact
from probwork.answers import Chain, maths
from probwork.answers.maths import Num
from probwork.exact import Number
from probwork.facts.derivation import effort
from probwork.model.evaluate import bound_value
from probwork.model.values import in_order

Solution = Mapping[sympy.Symbol, Number]


def value_at(formula: Number, solution: Solution) -> Number:
    return exact.simplest(bound_value(formula, solution))


@dataclass
class Solved:
    """Each unknown that was eliminated, as a formula in those left, and the roots for the last one."""

    lines: list[Chain] = field(default_factory=list)
    formulas: dict[sympy.Symbol, Number] = field(default_factory=dict)
    unknown: sympy.Symbol | None = None
    roots: list[Number] = field(default_factory=list)

    def at(self, root: Number) -> dict[sympy.Symbol, Number]:
        found = {self.unknown: root}
        return found | {x: value_at(formula, found) for x, formula in self.formulas.items()}


def cleared(difference: Number) -> sympy.Expr:
    """The side of `… = 0` with no fractions in it. It is 0 if the equation says nothing."""
    top = sympy.expand(sympy.numer(sympy.together(exact.to_sympy(difference))))
    return top.as_content_primitive()[1]


def solve(equations: Sequence[sympy.Expr], order: Sequence[sympy.Symbol]) -> Solved | None:
    """Unknowns are eliminated in this order of preference. None if some equation is of no use."""
    solved, waiting = Solved(), list(equations)
    while found := _linear(waiting, order):
        equation, unknown, formula = found
        waiting.remove(equation)
        waiting = [cleared(other.subs(unknown, exact.to_sympy(formula))) for other in waiting]
        solved.lines.append(Chain((Num(unknown), Num(formula))))
        latest = {unknown: formula}
        solved.formulas = {x: value_at(earlier, latest) for x, earlier in solved.formulas.items()} | latest
    if not waiting:
        return solved
    if len(waiting) > 1 or len(waiting[0].free_symbols) != 1 or sympy.count_ops(waiting[0]) > effort.EQUATION:
        return None
    (solved.unknown,) = waiting[0].free_symbols
    equation = waiting[0]
    if polynomial := equation.as_poly(solved.unknown):
        equation = -equation if exact.sign(polynomial.LC()) < 0 else equation
        if polynomial.degree() > 2 and _solve_power(solved, equation.as_poly(solved.unknown)):
            return solved if solved.roots else None
    factored = sympy.factor(equation)
    if polynomial and (polynomial.degree() <= 3 or factored.is_Add):
        solved.lines.append(Chain((Num(equation), Num(0))))
    if polynomial and not factored.is_Add:
        solved.lines.append(Chain((Num(factored), Num(0))))
    solved.roots = _roots(factored, solved.unknown)
    return solved if solved.roots else None


def _solve_power(solved: Solved, polynomial: sympy.Poly) -> bool:
    """Take the root if all that the equation says is `(1 − p)^n = c`, as with "at least one of n"."""
    n, (lead, second) = polynomial.degree(), polynomial.all_coeffs()[:2]
    centre = -second / (n * lead)
    power = polynomial.to_field().shift(centre)
    if power.monoms() != [(n,), (0,)]:
        return False
    direction = -1 if centre.is_positive else 1
    size = exact.tidy(-power.TC() / lead * direction**n)
    base = direction * (polynomial.gen - centre)
    solved.lines.append(Chain((maths.power(base, n), Num(size))))
    if n % 2 or exact.sign(size) > 0:
        root = exact.power(size, Fraction(1, n))
        roots = [root] if n % 2 else [root, -root]
        solved.roots = in_order(exact.tidy(centre + direction * each) for each in roots)
    return True


def _linear(
    equations: Sequence[sympy.Expr], order: Sequence[sympy.Symbol]
) -> tuple[sympy.Expr, sympy.Symbol, Number] | None:
    """The easiest equation to solve outright: it has few unknowns, and a plain number in front of one."""
    options = []
    for equation in equations:
        for place, unknown in enumerate(order):
            line = equation.as_poly(unknown) if unknown in equation.free_symbols else None
            if line is not None and line.degree() == 1:
                slope, rest = line.all_coeffs()
                ease = len(equation.free_symbols) > 1, bool(slope.free_symbols), place
                options.append((ease, equation, unknown, -rest / slope))
    if not options:
        return None
    _, equation, unknown, formula = min(options, key=lambda option: option[0])
    return equation, unknown, exact.simplest(formula)


def _roots(factored: sympy.Expr, unknown: sympy.Symbol) -> list[Number]:
    """Every real root in order, or none if they have no closed form."""
    roots: list[Number] = []
    for factor in sympy.Mul.make_args(factored):
        base = factor.base if factor.is_Pow and factor.exp.is_Integer else factor
        polynomial = base.as_poly(unknown)
        if polynomial is not None and polynomial.degree() > effort.DEGREE:
            return []
        if polynomial is not None and polynomial.degree() <= 2:
            roots += [root for root in sympy.roots(polynomial) if root.is_real]
        elif polynomial is not None and polynomial.domain.is_ZZ:
            plain = [root for root in sympy.roots(polynomial, cubics=False, quartics=False) if root.is_real]
            roots += plain if len(plain) == polynomial.count_roots() else polynomial.real_roots()
        elif not isinstance(base, sympy.exp):
            if not (found := _by_inverting(base, unknown)):
                return []
            roots += found
    return in_order(dict.fromkeys(map(exact.simplest, roots)))


def _by_inverting(equation: sympy.Expr, unknown: sympy.Symbol) -> list[Number]:
    """The roots of an equation such as `e^k − 4 = 0`, in which the unknown occurs just once."""
    if equation.count(unknown) > 1:
        return []
    try:
        roots = sympy.solve(equation, unknown, check=False, simplify=False)
    except NotImplementedError:
        return []
    return [root.replace(sympy.erfinv, _erfinv) for root in roots if not root.has(sympy.I)]


def _erfinv(level: sympy.Expr) -> sympy.Expr:
    """sympy does not know that this function is odd, so it could not tell that two equal roots are equal."""
    return -sympy.erfinv(-level) if level.is_negative else sympy.erfinv(level)
