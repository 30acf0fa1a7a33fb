"""Mathematics as one line of text, with the brackets that a reader needs and no more."""

import re
from enum import IntEnum

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Math

_SUPERSCRIPTS = {"2": "²", "3": "³"}


class Binding(IntEnum):
    """How tightly a piece of mathematics holds together."""

    SUM = 1
    PRODUCT = 2
    FRACTION = 3
    POWER = 4
    ATOM = 5


def binding(math: Math) -> Binding:
    match math:
        case maths.Known(name=name):
            return binding(name)
        case maths.Sum() | maths.Minus() | maths.Series():
            return Binding.SUM
        case maths.Product():
            return Binding.PRODUCT
        case maths.Over():
            return Binding.FRACTION if _is_plain_fraction(math) else Binding.PRODUCT
        case maths.Power() | maths.Factorial():
            return Binding.POWER
        case maths.Num() | maths.Approximate() | maths.Text():
            return (
                _binding_of_text(written(math))
                if not isinstance(math, maths.Text) or " + " in math.text
                else Binding.ATOM
            )
    return Binding.ATOM


def _binding_of_text(text: str) -> Binding:
    while (outer := re.sub(r"\([^()]*\)", "", text)) != text:
        text = outer
    if re.search(r"^[-−]| [-−+] ", text):
        return Binding.SUM
    if "*" in text or "·" in text:
        return Binding.PRODUCT
    return Binding.FRACTION if "/" in text else Binding.POWER if "^" in text or "%" in text else Binding.ATOM


def _is_plain_fraction(math: maths.Over) -> bool:
    return all(isinstance(side, maths.Num) and written(side).isdecimal() for side in (math.top, math.bottom))


def _inside(math: Math, least: Binding) -> str:
    return written(math) if binding(math) >= least else f"({written(math)})"


def number_text(number: exact.Number) -> str:
    return re.sub(r"sqrt\((\d+)\)", r"√\1", exact.spell(number)).replace("-", "−").replace("*", "·")


def written(math: Math) -> str:
    match math:
        case maths.Num(number=number, typed=typed):
            return typed or number_text(number)
        case maths.Approximate(number=number, figures=figures):
            return (
                number_text(number)
                if exact.unknowns_in(number)
                else exact.decimal(number, figures)[0].replace("-", "−", number_is_negative(number))
            )
        case maths.Text(text=text):
            return text
        case maths.Known(name=name):
            return written(name)
        case maths.Call(name=name, arguments=arguments, given=given):
            return f"{name}({', '.join(map(written, arguments))}{f' | {written(given)}' if given else ''})"
        case maths.Series():
            return _series(math)
    return _arithmetic(math)


def number_is_negative(number: exact.Number) -> bool:
    return exact.sign(number) < 0


def _arithmetic(math: Math) -> str:
    match math:
        case maths.Sum(terms=(first, *rest)):
            return " ".join([written(first), *map(_signed, rest)])
        case maths.Minus(term=term):
            return f"−{_inside(term, Binding.PRODUCT)}"
        case maths.Product(factors=factors):
            # A book sets P(A) P(B | A) side by side, and puts × between numbers.
            gap = " " if all(is_named(factor) for factor in factors) else " × "
            return gap.join(
                _inside(factor, Binding.FRACTION if isinstance(factor, maths.Over) else Binding.PRODUCT)
                for factor in factors
            )
        case maths.Over(top=top, bottom=bottom):
            if _is_plain_fraction(math):
                return f"{written(top)}/{written(bottom)}"
            is_formula = isinstance(top, maths.Product) and all(map(is_named, top.factors))
            above = written(top) if is_formula else _inside(top, Binding.POWER)
            return f"{above} / {_inside(bottom, Binding.POWER)}"
        case maths.Power(base=base, exponent=exponent):
            raised = _inside(exponent, Binding.ATOM)
            return _inside(base, Binding.ATOM) + _SUPERSCRIPTS.get(raised, f"^{raised}")
        case maths.Root(radicand=radicand):
            return f"√{_inside(radicand, Binding.ATOM)}"
        case maths.Choose(n=n, r=r):
            return f"C({written(n)}, {written(r)})"
        case maths.Factorial(n=n):
            return f"{_inside(n, Binding.ATOM)}!"
    raise TypeError(math)


def is_named(math: Math) -> bool:
    return isinstance(math.name if isinstance(math, maths.Known) else math, maths.Call)


def _signed(term: Math) -> str:
    if isinstance(term, maths.Minus):
        return f"− {_inside(term.term, Binding.PRODUCT)}"
    return f"+ {written(term) if isinstance(term, maths.Sum) else _inside(term, Binding.PRODUCT)}"


def _series(math: maths.Series) -> str:
    body, low, high = _inside(math.body, Binding.PRODUCT), written(math.low), written(math.high)
    if math.sign == "∫":
        return f"∫ from {low} to {high} of {body} d{math.index}"
    return f"{math.sign} from {math.index} = {low} to {high} of {body}"
