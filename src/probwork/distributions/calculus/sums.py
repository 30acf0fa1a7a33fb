"""Sums over whole numbers. An endless one is summed whole, as a geometric or an exponential series."""

import sympy
from sympy import S, oo

from probwork import limits
from probwork.distributions.calculus.integrals import multiplied_out
from probwork.distributions.calculus.regions import Region
from probwork.distributions.calculus.signs import added, decided
from probwork.distributions.calculus.symbols import Expr, is_endless, unused_symbol
from probwork.distributions.calculus.unevaluated import OpenSum
from probwork.distributions.errors import Unsolved

_CHECKED_DIGITS = 25


def summation(body: Expr, k: Expr, low: Expr, high: Expr, known: Region) -> Expr:
    scale, body = body.as_independent(k, as_Add=False)
    if low == -oo and high != oo:
        return scale * summation(body.xreplace({k: -k}), k, -high, oo, known)
    if (high - low).is_Integer:
        limits.FORMULA_TERMS.check(high - low, "This sum")
        return scale * sympy.Add(*(body.xreplace({k: low + step}) for step in range(high - low + 1)))
    parts = [_closed(term, k, low, high, known) for term in multiplied_out(_as_factorials(body, k), k)]
    if oo in parts and -oo in parts:
        raise Unsolved("This sum has infinite parts of both signs.", mend="Ask for its terms one at a time.")
    if None not in parts:
        found = added(parts)
        return found * decided(scale, known) if is_endless(found) else scale * found
    index = unused_symbol("kjim", body.xreplace({k: sympy.Dummy()}), low, high)
    return scale * _by_sympy(OpenSum(body.xreplace({k: index}), (index, low, high)))


def _as_factorials(body: Expr, k: Expr) -> Expr:
    return body.replace(
        lambda part: isinstance(part, sympy.binomial | sympy.gamma) and k in part.free_symbols,
        lambda part: part.rewrite(sympy.factorial),
    )


def _closed(term: Expr, k: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """The sum of polynomial × ratio^k, or of that over a factorial."""
    if low == -oo:
        return None
    scale, ratio, rest = geometric_part(term, k)
    polynomial, shift = _over_factorial(rest, k)
    if not polynomial.is_polynomial(k):
        return None
    if shift is not None:
        if high != oo or not (low + shift).is_Integer:
            return None
        head = summation(polynomial * ratio**k / sympy.factorial(k + shift), k, -shift, low - 1, known)
        whole = _exponential_series(polynomial.xreplace({k: k - shift}), k, ratio) / ratio**shift
        return scale * (whole - head)
    if high == oo and (decided(ratio - 1, known) >= 0 or decided(ratio + 1, known) <= 0):
        return oo * decided(scale * sympy.LC(polynomial, k), known) if known.sign(ratio) == 1 else None
    if ratio == 1:
        return scale * sympy.summation(polynomial, (k, low, high))
    beyond = 0 if high == oo else _geometric_series(polynomial, k, ratio, high + 1)
    return scale * (_geometric_series(polynomial, k, ratio, low) - beyond)


def geometric_part(term: Expr, k: Expr) -> tuple[Expr, Expr, Expr]:
    """The term as scale × ratio^k × rest."""
    scale, ratio, rest = S.One, S.One, S.One
    for factor in sympy.Mul.make_args(term):
        base, exponent = factor.as_base_exp()
        constant, varying = sympy.expand(exponent).as_independent(k, as_Add=True)
        if k in base.free_symbols or k in (step := sympy.expand(varying / k)).free_symbols:
            rest *= factor
        else:
            scale, ratio = scale * base**constant, ratio * base**step
    return scale, ratio, rest


def _over_factorial(formula: Expr, k: Expr) -> tuple[Expr, Expr | None]:
    """The formula as a function over (k + shift)!, once its factorials have cancelled where they can."""
    shifts = [part.args[0] - k for part in formula.atoms(sympy.factorial) if k in part.free_symbols]
    if any(k in shift.free_symbols for shift in shifts):
        return formula, None
    for shift in shifts:
        least = shift + min(other - shift for other in shifts if (other - shift).is_Integer)
        longer = sympy.factorial(k + least) * sympy.rf(k + least + 1, shift - least)
        formula = formula.xreplace({sympy.factorial(k + shift): longer})
    left = [part for part in formula.atoms(sympy.factorial) if k in part.free_symbols]
    return (formula * left[0], left[0].args[0] - k) if len(left) == 1 else (formula, None)


def _differences(polynomial: Expr, k: Expr) -> list[Expr]:
    """Newton's forward differences at 0: the polynomial's coefficients over C(k, 0), C(k, 1), …"""
    row = [polynomial.xreplace({k: sympy.Integer(n)}) for n in range(sympy.degree(polynomial, k) + 1)]
    found = []
    while row:
        found.append(sympy.expand(row[0]))
        row = [row[place + 1] - row[place] for place in range(len(row) - 1)]
    return found


def _exponential_series(polynomial: Expr, k: Expr, ratio: Expr) -> Expr:
    terms = (by * ratio**n / sympy.factorial(n) for n, by in enumerate(_differences(polynomial, k)))
    return sympy.exp(ratio) * sympy.Add(*terms)


def _geometric_series(polynomial: Expr, k: Expr, ratio: Expr, start: Expr) -> Expr:
    differences = _differences(polynomial.xreplace({k: k + start}), k)
    return ratio**start * sympy.Add(
        *(by * ratio**n / (1 - ratio) ** (n + 1) for n, by in enumerate(differences))
    )


def _by_sympy(series: OpenSum) -> Expr:
    """sympy's closed form for a hypergeometric series, if it is elementary and its digits agree."""
    body, *inner, (k, low, high) = series.args
    is_plain = all(isinstance(part, sympy.factorial | sympy.exp) for part in body.atoms(sympy.Function))
    if (
        high != oo
        or not low.is_Integer
        or not is_plain
        or len(body.atoms(sympy.factorial)) > 1
        or body.is_Add
    ):
        return series
    if inner or body.has(sympy.Sum, sympy.Integral) or not body.is_hypergeometric(k):
        return series
    found = sympy.summation(body, (k, low, high)).rewrite(sympy.cosh, sympy.sinh, sympy.exp)
    if found == oo:
        return found
    if found.has(sympy.Sum) or not all(
        isinstance(f, sympy.exp | sympy.log) for f in found.atoms(sympy.Function)
    ):
        return series
    unknowns = sorted(series.free_symbols, key=str)
    sample = {unknown: sympy.Rational(3, 7 + place) for place, unknown in enumerate(unknowns)}
    ours, theirs = (side.xreplace(sample).evalf(_CHECKED_DIGITS + 5) for side in (series, found))
    return sympy.expand(found) if abs(ours - theirs) * 10**_CHECKED_DIGITS < abs(ours) else series
