import decimal
import random
from fractions import Fraction

import pytest
import sympy

from probwork import exact
from probwork.base.errors import LimitError, NeedsValue, ProbworkError


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.7", Fraction(7, 10)),
        (".3", Fraction(3, 10)),
        ("-1e-3", Fraction(-1, 1000)),
        ("0.1%", Fraction(1, 1000)),
        ("43 %", Fraction(43, 100)),
        ("⅓", Fraction(1, 3)),
        ("1½", Fraction(3, 2)),
        ("−1 1/2", Fraction(-3, 2)),
        ("6/3", 2),
        pytest.param("9" * 5000, 10**5000 - 1, id="long"),
    ],
)
def test_a_number_is_exact_as_typed(text, number):
    read = exact.read_number(text)
    assert read == number
    assert type(read) is type(number)


@pytest.mark.parametrize("text", ["15_35", "", ".", "1/0", "nan", "inf", "1,5", "0x10", "--1", "e5", "%"])
def test_other_text_is_no_number(text):
    assert exact.read_number(text) is None


@pytest.mark.parametrize(
    "calculation",
    [
        lambda: exact.read_number("1e999999999"),
        lambda: exact.power(9, 9**9),
        lambda: exact.power(Fraction(1, 2), -(10**400)),
        lambda: exact.power(sympy.sqrt(2) + 1, 10**9),
        lambda: exact.factorial(10**12),
        lambda: exact.choose(10**12, 10**11),
        lambda: exact.perm(10**9, 10**8),
    ],
)
def test_a_huge_number_is_refused_before_it_is_made(calculation):
    with pytest.raises(LimitError):
        calculation()


def test_powers_stay_real():
    assert exact.power(-8, Fraction(1, 3)) == -2
    assert exact.power(-8, Fraction(2, 3)) == 4
    assert exact.power(1, 10**30) == 1
    with pytest.raises(ProbworkError, match="not a real number"):
        exact.sqrt(-4)
    with pytest.raises(ProbworkError, match="divides by zero"):
        exact.power(0, -1)


def test_comparison_sees_what_floats_cannot():
    assert exact.compare(exact.sqrt(10**40 + 1), 10**20) == 1
    assert exact.sign(sympy.exp(-(10**6))) == 1
    assert exact.sign(sympy.exp(-(10**6)) - sympy.exp(-(10**6) + sympy.Rational(1, 10**30))) == -1


def test_a_hidden_zero_is_proved():
    assert exact.sign(sympy.sqrt(2) + sympy.sqrt(3) - sympy.sqrt(5 + 2 * sympy.sqrt(6))) == 0
    assert exact.floor((1 + sympy.sqrt(2)) ** 2 - 2 * sympy.sqrt(2)) == 3
    with pytest.raises(ProbworkError, match="divides by zero"):
        exact.divide(1, (1 + sympy.sqrt(2)) ** 2 - 3 - 2 * sympy.sqrt(2))


def test_a_formula_has_no_sign():
    with pytest.raises(NeedsValue, match="depends on p"):
        exact.sign(sympy.Symbol("p"))


@pytest.mark.parametrize("seed", range(5))
def test_rounding_agrees_with_long_decimals(seed):
    rng = random.Random(seed)
    wide = decimal.Context(prec=80)
    for _ in range(60):
        top, bottom, figures = (
            rng.randrange(-(10**5), 10**5),
            rng.choice([8, 16, 7, 1000, 10**9]),
            rng.randint(1, 6),
        )
        school = decimal.Context(prec=figures, rounding=decimal.ROUND_HALF_UP)
        assert exact.significant(Fraction(top, bottom), figures) == school.plus(wide.divide(top, bottom))
        assert exact.significant(exact.sqrt(abs(top)), figures) == school.plus(wide.sqrt(abs(top)))


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        (Fraction(7, 10), ("0.7", True)),
        (Fraction(2, 3), ("0.6667", False)),
        (Fraction(1, 13983816), ("7.151e-8", False)),
        (Fraction(1234567, 3), ("411522.3", False)),
        (1 - Fraction(1, 10**9), ("1.000", False)),
    ],
)
def test_the_decimal_says_whether_it_is_exact(number, shown):
    assert exact.decimal(number) == shown


def test_halves_round_up():
    assert str(exact.round_half_up(Fraction(1, 8), 2)) == "0.13"


@pytest.mark.parametrize("name", ["p", "N", "S", "E", "beta", "lambda", "σ", "hit rate"])
def test_sympy_reads_back_a_formula(name):
    formula = sympy.Symbol(name) ** 2 / 3 + sympy.sqrt(2)
    assert sympy.sympify(exact.spell_for_sympy(formula)) == formula


def test_a_long_number_is_whole_for_sympy_and_short_for_a_reader():
    assert len(exact.spell_for_sympy(Fraction(1, 10**6000))) == 6003
    assert exact.spell(Fraction(1, 10**6000)) == "1/10000000…0000 (6,001 digits)"
