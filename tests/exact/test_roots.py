import pickle
import random
from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest
import sympy
from sympy import Rational, exp, log, oo, pi, sqrt

from probwork import exact
from probwork.exact.roots import Root, Unproved, real_roots, sign_over, whole_roots

x = sympy.Symbol("x")


def read(text):
    return sympy.sympify(text, rational=True)


@pytest.mark.parametrize(
    ("formula", "low", "high", "roots"),
    [
        ("exp(-x) - exp(-6*x) - 0.3", 0, oo, [0.0784559, 1.20151]),
        ("exp(-x) - exp(-6*x) - 31/64", -oo, oo, [0.170993, "log(2)"]),
        ("exp(2*(x - 1)) - x", -oo, 1, [0.203188]),
        ("exp(2*(x - 1)) - x", -oo, oo, [0.203188, "1"]),
        ("exp(x - 1) - x", 0, 1, []),
        ("x*exp(-x) - 0.367879", -oo, oo, [0.998452, 1.00155]),
        ("x*exp(-x) - exp(-1)", -oo, oo, ["1"]),
        ("x*exp(-x) - 0.37", -oo, oo, []),
        ("x*exp(-x) - 10**-300", -oo, oo, [1e-300, 697.323]),
        ("x**2*exp(-x**2/2) - 2*exp(-1)", -oo, oo, ["-sqrt(2)", "sqrt(2)"]),
        ("exp(x) - 1 - x - x**2/2", -oo, oo, ["0"]),
        ("220*x**3*(1 - x)**9 - 0.1", 0, 1, [0.108526, 0.441605]),
        ("(1 - x)**1000 + 1000*x*(1 - x)**999 - 1/2", 0, 1, [0.00167778]),
        ("x**3 - 2", -oo, oo, ["2**(1/3)"]),
        ("x**2 - pi*x + 1", -oo, oo, ["pi/2 - sqrt(pi**2 - 4)/2", "pi/2 + sqrt(pi**2 - 4)/2"]),
        ("2**x - x**2", -oo, oo, [-0.766665, "2", "4"]),
        ("x**x - 2", 0, oo, [1.55961]),
        ("0.9**x - 1/2", -oo, oo, ["log(2)/log(10/9)"]),
        ("log(x) - x/3", -oo, oo, [1.85718, 4.53640]),
        ("x*log(x) + 1/4", -oo, oo, [0.116101, 0.699491]),
        ("sqrt(x)*log(x)", -oo, oo, ["1"]),
        ("sqrt(2 - x**2)*exp(x)", -oo, oo, ["-sqrt(2)", "sqrt(2)"]),
        ("x**(1/3) + 2", -oo, oo, ["-8"]),
        ("1/(x - 1) - exp(x)", -oo, oo, [1.27846]),
        ("1/(1 + 1/x)", -oo, oo, []),
        ("(1 - exp(-x))/x - 1/2", -oo, oo, [1.59362]),
        ("erf(x/sqrt(2)) - 0.95", -oo, oo, ["sqrt(2)*erfinv(19/20)"]),
        ("erf(2/x) - erf(1/x) - 0.2", 0, oo, [1.13481, 5.17362]),
        ("erfinv(x) - 2*x", -oo, oo, [-0.995116, "0", 0.995116]),
        ("factorial(x) - 120", 0, oo, ["5"]),
        ("binomial(x, 2) - 45", -oo, oo, ["-9", "10"]),
        ("gamma(x) - 2", 0, oo, [0.442877, "3"]),
        ("uppergamma(5/2, x) - 1", 0, oo, [1.32992]),
        ("betainc_regularized(5/2, 5, 0, x) - 1/2", 0, 1, [0.317856]),
        ("cos(x) - x", -oo, oo, [0.739085]),
        ("sin(x) - 1", 0, 7, ["pi/2"]),
        ("sin(x) - 1/3", 0, 4, ["asin(1/3)", "pi - asin(1/3)"]),
        ("tan(x) - x", -2, 5, ["0", 4.49341]),
        ("asin(x) - 2*x**2 + 1/2", -oo, 0, [-0.306764]),
        ("atan(x) - pi/2 + 1/x**2", 0, oo, [1.19961]),
        ("Abs(x - 1) - exp(-x)", -oo, oo, ["0", 1.27846]),
        ("Max(x, 2 - x, 1/2) - 1", -oo, oo, ["1"]),
        ("Piecewise((x + 1, x < 0), (log(x), x < 2), (x - 2, True))", -oo, oo, ["-1", "1", "2"]),
        ("exp(-exp(-x)) - 1/2", -oo, oo, ["-log(log(2))"]),
        ("x*exp(-x**2/2) + (x - 1000)*exp(-(x - 1000)**2/2)", 1, 999, ["500"]),
    ],
)
def test_every_root_is_found_and_closed_forms_are_kept(formula, low, high, roots):
    found = real_roots(read(formula), x, low, high)
    assert len(found) == len(roots)
    for root, right in zip(found, roots, strict=True):
        if isinstance(right, str):
            assert not exact.to_sympy(root).has(Root)
            assert exact.compare(root, read(right)) == 0
        else:
            assert float(exact.significant(root, 6)) == right


@pytest.mark.parametrize(
    "formula",
    [
        "sin(x)",
        "sin(1/x) - 1/2",
        "Abs(x) - x",
        "sin(x)**2 + cos(x)**2 - 1",
        "floor(x) - 2",
        "gamma(x) - 2",
        "0",
    ],
)
def test_endless_roots_are_refused(formula):
    with pytest.raises(Unproved):
        real_roots(read(formula), x, -oo, oo)


def test_a_root_is_a_number():
    formula = x * exp(-x) - Rational(1, 5)
    small, large = real_roots(formula, x, 0, oo)
    assert exact.spell(small) == "root(x*exp(-x) - 1/5 = 0 | 0.2 < x < 0.3)"
    assert exact.compare(small, large) == -1
    with mpmath.workdps(70):
        assert str(exact.significant(small, 50)) == mpmath.nstr(-mpmath.lambertw(-mpmath.mpf(1) / 5), 50)
    assert pickle.loads(pickle.dumps(sqrt(small) + pi)) == sqrt(small) + pi
    assert sympy.sympify(exact.spell_for_sympy(small), {"Root": Root}) == small
    assert (x + small).subs(x, 1) == 1 + small
    for zero in (formula, 3 * formula, 5 * x - exp(x), (1 - 5 * x * exp(-x)) * log(x)):
        assert exact.is_zero(zero.subs(x, small))
    assert not exact.is_zero(formula.subs(x, small) + Rational(1, 10**200))
    assert exact.compare(small, real_roots(exp(x) - 5 * x, x, 0, 1)[0]) == 0
    assert exact.decimal(real_roots(exp(x) + x - 10 * small, x, -oo, oo)[0])[0] == "0.6589"


def test_whole_roots():
    assert whole_roots(x / 2**x - Rational(5, 32), x, 0, oo) == [5]
    assert whole_roots(x / 2**x - Rational(1, 2), x, 1, oo) == [1, 2]
    assert whole_roots(x / (x + 1) - Rational(999_999, 10**6), x, -oo, oo) == [999_999]
    assert whole_roots(sympy.floor(x / 2) - 3, x, 0, oo) == [6, 7]
    assert whole_roots(sympy.binomial(10, x) - 120, x, 0, 10) == [3, 7]
    assert whole_roots(2**x - 1000, x, 0, oo) == []


def test_sign_over():
    assert sign_over(exp(x) - 1 - x, x, 0, oo) == 1
    assert sign_over(exp(x) - 1 - x, x, -1, 1) is None
    assert sign_over(log(x), x, 0, 1) == -1
    assert sign_over(sqrt(x), x, -1, 1) is None
    assert sign_over(1 / x**2, x, -1, 1) is None
    assert sign_over(abs(x) + 1, x, -1, 1) == 1


@pytest.mark.parametrize("seed", range(25))
def test_roots_agree_with_the_sign_changes_on_a_fine_grid(seed):
    chance = random.Random(seed)
    shapes = [x, x**2, 1 / (1 + x), sqrt(x), log(x), exp(-x), x * exp(-x / 2), sympy.erf(x - 2), abs(x - 3)]
    terms = (Rational(chance.randint(1, 9), chance.choice([-3, 2])) * f for f in chance.sample(shapes, 3))
    formula = sum(terms) + Rational(chance.randint(-20, 20), 7)
    curve, grid = sympy.lambdify(x, formula, "math"), [1.01**n for n in range(-900, 900)]
    changes = [(a, b) for a, b in pairwise(grid) if curve(a) * curve(b) < 0]
    found = [Fraction(exact.significant(root, 12)) for root in real_roots(formula, x, 0, oo)]
    found = [root for root in found if grid[0] < root < grid[-1]]
    assert len(found) == len(changes)
    assert all(a <= root <= b for root, (a, b) in zip(found, changes, strict=True))
