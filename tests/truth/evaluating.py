"""The value of printed mathematics, found without the arithmetic that printed it."""

import re

import mpmath
import sympy

from probwork import exact
from probwork.answers import maths
from probwork.base.errors import ProbworkError
from probwork.render.notation import has_decimal, written
from tests.truth.asking import with_letters

_MEASURE = re.compile(r"(P|E|Var|SD|Cov|Corr|odds|median|quantile|mode)\(.*\)", re.S)
_FUNCTIONS = {
    "Φ": lambda z: sympy.erfc(-z / sympy.sqrt(2)) / 2,
    "Φ⁻¹": lambda level: sympy.sqrt(2) * sympy.erfinv(2 * level - 1),
    "Γ": sympy.gamma,
    "B": sympy.beta,
    "exp": sympy.exp,
    "ln": sympy.log,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
}
_OPERATIONS = {
    maths.Sum: lambda terms: sympy.Add(*terms),
    maths.Product: lambda factors: sympy.Mul(*factors),
    maths.Minus: lambda term: -term,
    maths.Over: lambda top, bottom: top / bottom,
    maths.Power: lambda base, exponent: base**exponent,
    maths.Root: sympy.sqrt,
    maths.Choose: sympy.binomial,
    maths.Factorial: sympy.factorial,
}
_MOST_TERMS = 2000


class NoValue(Exception):
    """It is words, or it names something that cannot be asked."""


def is_measure(math):
    return isinstance(math, maths.Call | maths.Text) and bool(_MEASURE.fullmatch(written(math)))


def letters_in(math):
    """The symbols of its formulas by name, without those that a sum or an integral runs over."""
    pieces = list(math.walk())
    numbers = (piece.number for piece in pieces if isinstance(piece, maths.Num | maths.Approximate))
    indices = {piece.index for piece in pieces if isinstance(piece, maths.Series)}
    symbols = (symbol for number in numbers for symbol in exact.to_sympy(number).free_symbols)
    return {_name(symbol): symbol for symbol in symbols if _name(symbol) not in indices}


def _name(symbol):
    name = symbol.name.strip()
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name


def as_float(formula):
    try:
        number = formula.evalf(20)
    except (ArithmeticError, TypeError, ValueError, ProbworkError):
        raise NoValue from None
    if not number.is_Number or number is sympy.nan:
        raise NoValue
    return mpmath.mpf(number) if number.is_finite else mpmath.mpf(float(number))


class Reading:
    """Values at one point. With `as_printed`, a rounded number is worth its digits and no more."""

    def __init__(self, world, letters, as_printed=False):
        self.world, self.letters, self.as_printed = world, letters, as_printed

    def number(self, math):
        return as_float(self.formula(math))

    def formula(self, math):
        match math:
            case maths.Approximate(number=number) if self.as_printed and has_decimal(number):
                return _read(written(math))
            case maths.Num(typed=typed) if self.as_printed and typed:
                return _read(typed)
            case maths.Num(number=number) | maths.Approximate(number=number):
                return self._at_point(exact.to_sympy(number))
            case maths.Known(worth=worth):
                # A name stands on the page, and not the digits of its worth.
                return Reading(self.world, self.letters).formula(worth)
            case maths.Series():
                return self._series(math)
            case maths.Call(name=name, arguments=arguments) if name in _FUNCTIONS:
                return _FUNCTIONS[name](*map(self.formula, arguments))
            case maths.Call() | maths.Text() if is_measure(math):
                if (value := self.world.value(with_letters(written(math), self.letters, self.world))) is None:
                    raise NoValue
                return value
        if type(math) not in _OPERATIONS:
            raise NoValue
        parts = (getattr(math, name) for name in math.__match_args__)
        return _OPERATIONS[type(math)](
            *(map(self.formula, part) if isinstance(part, tuple) else self.formula(part) for part in parts)
        )

    def _at_point(self, formula):
        values = {x: self.letters.get(_name(x), x) for x in formula.free_symbols}
        try:
            return formula.subs(values, simultaneous=True) if values else formula
        except (ArithmeticError, TypeError, ValueError):
            raise NoValue from None

    def _series(self, series):
        """By adding terms or by quadrature, whatever result it was told."""
        if any(isinstance(piece, maths.Series) or is_measure(piece) for piece in series.body.walk()):
            raise NoValue
        index = sympy.Dummy(real=True)
        body = Reading(self.world, self.letters | {series.index: index}).formula(series.body)
        low, high = self.number(series.low), self.number(series.high)
        if body.free_symbols - {index} or low > high:
            raise NoValue
        if series.sign == "[]":
            first, last = (self.formula(end) for end in (series.low, series.high))
            return body.subs(index, last) - body.subs(index, first)
        try:
            with mpmath.workdps(20):
                term = sympy.lambdify(index, _with_beta_whole(body), "mpmath")
                found = (
                    _integral(term, low, high) if series.sign == "∫" else _sum(series.sign, term, low, high)
                )
                return sympy.Float(mpmath.mpf(found), 20)
        except (ArithmeticError, TypeError, ValueError, NameError, NotImplementedError, SyntaxError):
            raise NoValue from None


def _with_beta_whole(formula):
    """lambdify takes the regularised incomplete beta function for the plain one."""
    return formula.replace(
        sympy.betainc_regularized, lambda a, b, *ends: sympy.betainc(a, b, *ends) / sympy.beta(a, b)
    )


def _integral(height, low, high):
    value, error = mpmath.quad(height, [low, high], error=True)
    if not error < 1e-10 * abs(value) + 1e-18:
        raise NoValue
    return value


def _sum(sign, term, low, high):
    if not mpmath.isint(low):
        raise NoValue
    terms = [term(low + k) for k in range(int(min(high - low + 1, _MOST_TERMS)))]
    total = mpmath.fsum(terms) if sign == "Σ" else mpmath.fprod(terms)
    if high - low >= _MOST_TERMS and not 1e16 * max(map(abs, terms[-50:])) < abs(total):
        raise NoValue
    return total


def _read(digits):
    digits = digits.replace("−", "-").replace(",", "").replace(" ", "")
    try:
        return sympy.Rational(digits.removesuffix("%")) / (100 if digits.endswith("%") else 1)
    except (TypeError, ValueError):
        raise NoValue from None
