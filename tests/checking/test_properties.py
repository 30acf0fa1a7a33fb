"""Verdicts on random values, against rounding done the slow way."""

import random
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest

from tests.checking.marking import mark, verdict

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def values(dice, count=30):
    for _ in range(count):
        bottom = dice.choice([dice.randint(2, 60), 10 ** dice.randint(1, 4), dice.randint(2, 10**9)])
        top = dice.choice([dice.randint(1, 9), dice.randint(1, bottom), dice.randint(1, 50 * bottom)])
        yield Fraction(top, bottom) * dice.choice([1, 1, 1, -1])


def decimal_of(value, figures, rounding=ROUND_HALF_UP):
    """The value to so many figures, its final zeros kept."""
    with localcontext(prec=60):
        whole = Decimal(value.numerator) / value.denominator
        return whole.quantize(Decimal(1).scaleb(whole.adjusted() + 1 - figures), rounding)


def exact_forms(value, dice):
    top, bottom, scale = value.numerator, value.denominator, dice.randint(2, 99)
    yield from (f"{top}/{bottom}", f"{top * scale} / {bottom * scale}", f"{top} ÷ {bottom}")
    yield from (
        rf"\frac{{{top}}}{{{bottom}}}",
        f"1 − ({bottom - top})/{bottom}",
        f"C({bottom}, 1)^-1 × {top}",
    )
    yield from (f"{top:,}/{bottom:,}", f"({top}√2)/√{2 * bottom**2}")
    if top > bottom > 1:
        yield f"{top // bottom} {top % bottom}/{bottom}"


def decimal_forms(number):
    plain = f"{number:f}"
    yield from (f"{number:e}", f"{number:e}".replace("e", " × 10^"))
    if number.as_tuple().exponent < 0:
        yield from (plain, plain.replace(".", ","), plain.removeprefix("0"))
    if number.as_tuple().exponent <= -2:
        yield from (f"{number.scaleb(2):f}%", f"{number.scaleb(2):f} %".replace(".", ","))


def dressed(text, dice):
    return dice.choice(
        [text, text, f"x = {text}", f" {text}\u00a0", text.translate(WIDE), text.replace("-", "–")]
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_right_value_is_never_wrong(seed):
    dice = random.Random(seed)
    for value in values(dice):
        for form in exact_forms(value, dice):
            typed = dressed(form, dice)
            allowed = ("correct", "review") if "," in form and "C" not in form else ("correct",)
            assert verdict(f"ask {value}", typed) in allowed, (value, typed)
        number = decimal_of(value, dice.randint(2, 12))
        for form in decimal_forms(number):
            typed = dressed(form, dice)
            allowed = ["correct" if Fraction(number) == value else "rounded", *["review"] * ("," in form)]
            assert verdict(f"ask {value}", typed) in allowed, (value, typed)


@pytest.mark.parametrize("seed", range(4))
def test_a_value_that_differs_at_the_precision_typed_is_never_right(seed):
    dice = random.Random(seed)
    for value in values(dice):
        figures, off = dice.randint(2, 12), dice.choice([-1, 1]) * dice.choice([1, 1, 2, 7])
        right = decimal_of(value, figures)
        number = right + off * Decimal(1).scaleb(right.as_tuple().exponent)
        typed_figures = len(number.as_tuple().digits)
        is_cut = number == decimal_of(value, figures, ROUND_DOWN) and typed_figures >= 2
        is_close = is_cut or (abs(off) == 1 and typed_figures >= 3)
        for form in decimal_forms(number):
            typed = dressed(form, dice)
            assert verdict(f"ask {value}", typed) in ("close" if is_close else "wrong", "review"), (
                value,
                typed,
            )
        other = value + Fraction(off, value.denominator * 10 ** dice.randint(1, 20))
        for form in exact_forms(other, dice):
            assert not verdict(f"ask {value}", dressed(form, dice)).is_accepted, (value, form)


def test_no_text_is_a_fault_of_the_marker():
    dice = random.Random(0)
    pieces = [*"0123456789" * 2, *"+-*/^!()[]{}.,;:%= xpeC√½²…\\\n", "\\frac", " or ", "Mar", "sqrt", "P("]
    for key in ("ask 3/5", "ask p(1 - p)", "ask 2 > 1", "ask [1, 2]"):
        for _ in range(400):
            typed = "".join(dice.choices(pieces, k=dice.randint(1, 7)))
            assert "fault of probwork" not in " ".join(mark(key, typed).feedback), typed
