import pytest
import sympy

from probwork import exact
from probwork.base.errors import Unproved
from tests.helpers import last


@pytest.mark.parametrize(
    ("whole", "closed"),
    [
        ("Integral(exp(-(x - 10**6)**2) + exp(-10**8*(x + 3)**2), (x, -oo, oo))", "sqrt(pi)*(1 + 10**-4)"),
        ("Integral(1/(1 + x**2), (x, -oo, oo))", "pi"),
        ("Integral((1 + x)**(-101/100), (x, 0, oo))", "100"),
        ("Integral(1/sqrt(x*(3 - x)), (x, 0, 3))", "pi"),
        ("Integral(1/sqrt(2 - x**2), (x, 0, sqrt(2)))", "pi/2"),
        ("Integral(log(x)*exp(-x), (x, 0, oo))", "-EulerGamma"),
        ("Integral(exp(-Abs(x - 1/3)), (x, -oo, oo))", "2"),
        ("Integral(1/sqrt(Abs(x)) + Max(x, 1/2), (x, -1, 1))", "41/8"),
        ("Integral(1 - erf(x), (x, 30, oo))", "exp(-900)/sqrt(pi) - 30*erfc(30)"),
        ("Sum(1/k**2, (k, 1, oo))", "pi**2/6"),
        ("Sum((1 + 5000**k*exp(-5000))/factorial(k), (k, 0, oo))", "E + 1"),
        ("Sum((-2)**k/factorial(k), (k, 0, oo))", "exp(-2)"),
        ("Sum(2**-Abs(k), (k, -oo, oo))", "3"),
        ("Sum((j + k)/(2**j*factorial(k)), (k, 0, oo), (j, 0, oo))", "4*E"),
    ],
)
def test_a_ball_holds_the_closed_form(whole, closed):
    found, right = (exact.enclose(sympy.sympify(text), 128) for text in (whole, closed))
    assert found.overlaps(right)
    assert found.rel_accuracy_bits() > 70


@pytest.mark.parametrize(
    "whole",
    [
        "Integral(exp(-x)/x, (x, 0, 1))",
        "Integral(exp(-x**2) + 10**-60/x, (x, 1, oo))",
        "Integral(1/(x - 1/3), (x, 0, 1))",
        "Integral(sqrt(x), (x, -1, 1))",
        "Sum(2**-k + 10**-60/k, (k, 1, oo))",
    ],
)
def test_what_has_no_finite_value_is_refused(whole):
    with pytest.raises(Unproved, match="could not be made certain"):
        exact.enclose(sympy.sympify(whole), 64)


TWO_PEAKS = "m ~ Normal(1, sd = 10); Y ~ Normal(m^2, sd = 1); ask "


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (TWO_PEAKS + "P(m > 0 | Y = 400)", 0.598687),
        (TWO_PEAKS + "P(m < 0 | Y = 400)", 0.401313),
        (TWO_PEAKS + "mode(m | Y = 400)", 19.9999),
        ("X ~ Uniform(0, 1000); ask E(exp(-((X - 100)*(X - 700))^2))", 0.00000590818),
        ("X ~ Binomial(500000, 0.000004); ask P(X <= 4)", 0.947347),
        ("X ~ Poisson(3); Y ~ Poisson(4); ask E(abs(X - Y))", 2.21870),
        ("X ~ Poisson(3); Y ~ Poisson(4); ask P(X*Y > 10)", 0.456581),
        ("Y ~ Geometric(1/5); ask quantile(1 - 2Y, 0.3)", -11),
    ],
)
def test_answers(text, right):
    assert last(text).decimal == pytest.approx(right, rel=3e-6)
