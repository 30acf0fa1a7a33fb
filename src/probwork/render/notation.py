"""Mathematics as one line of text, with the brackets that a reader needs and no more.

`Notation` decides the brackets and signs. LaTeX and MathML replace only how each part is set.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from typing import TypeAlias

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Math
from probwork.render.formulas import Cases, Digits, Letter, Monomial, Quotient, Relation, as_formula, as_typed
from probwork.render.lines import printable

# Some text, and the mathematics that it sets.
Part: TypeAlias = tuple[str, Math]

_SUPERSCRIPTS = {"2": "²", "3": "³"}
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\|[^| ]+\|")


class Binding(IntEnum):
    """How tightly a piece of mathematics holds together."""

    SUM = 1
    DIVISION = 2
    PRODUCT = 3
    FRACTION = 4
    POWER = 5
    ATOM = 6


def shown(math: Math) -> Math:
    """What stands on the page for a name or a number."""
    match math:
        case maths.Known(name=name):
            return shown(name)
        case maths.Num(number=number, typed=typed):
            return as_typed(typed) if typed else as_formula(number)
        case maths.Approximate(number=number, figures=figures):
            return as_typed(exact.decimal(number, figures)[0]) if has_decimal(number) else as_formula(number)
        case maths.Sum(terms=(only,)) | maths.Product(factors=(only,)):
            return shown(only)
    return math


def has_decimal(number: exact.Number) -> bool:
    if exact.is_rational(number):
        return True
    return not (exact.unknowns_in(number) or number.is_infinite) and exact.has_digits(number)


def is_rounded(math: object) -> bool:
    """Whether any number that it shows is a decimal that is not exact."""
    match math:
        case maths.Approximate(number=number, figures=figures):
            return has_decimal(number) and not exact.decimal(exact.tidy(number), figures)[1]
        case maths.Known(name=name):
            return is_rounded(name)
        case Math():
            return any(map(is_rounded, math.parts))
    return isinstance(math, tuple) and any(map(is_rounded, math))


def _is_named(math: Math) -> bool:
    form = shown(math)
    return isinstance(form, maths.Call) or (isinstance(form, maths.Text) and form.text.startswith("…"))


def _is_formula(product: maths.Product) -> bool:
    """Whether it is names such as P(A), perhaps after one number. A book sets these without ×."""
    first, *rest = product.factors
    return all(map(_is_named, rest)) and (_is_named(first) or isinstance(shown(first), Digits | Quotient))


def _is_plain_fraction(math: maths.Over) -> bool:
    sides = (shown(math.top), shown(math.bottom))
    return all(isinstance(side, Digits) and side.text.isdecimal() for side in sides)


def _binding_of_words(text: str) -> Binding:
    """Words may hold arithmetic as the user typed it, such as `X + Y` or `2X`."""
    while (outer := _BRACKETED.sub("", text)) != text:
        text = outer
    if re.search(r"[-−–+=<>≤≥≠]", text):
        return Binding.SUM
    if re.search(r"[/÷]| mod ", text):
        return Binding.DIVISION
    if re.search(r"[*×·]|^[\d.]+[^\d.]", text):
        return Binding.PRODUCT
    return Binding.POWER if re.search(r"[\^²³!√]", text) else Binding.ATOM


class Notation:
    def write(self, math: Math) -> str:
        return "".join(text for text, _ in self.parts(math))

    def parts(self, math: Math) -> list[Part]:
        """The mathematics, cut where a row of it may end."""
        math = shown(math)
        if isinstance(math, maths.Sum):
            return list(self._terms(math))
        if isinstance(math, maths.Product):
            return list(self._factors(math))
        return [(self._single(math), math)]

    def binding(self, math: Math) -> Binding:
        match math := shown(math):
            case maths.Sum() | maths.Minus() | maths.Series() | Cases() | Relation():
                return Binding.SUM
            case maths.Over():
                return self.binding_of_fraction(math)
            case maths.Product():
                return Binding.PRODUCT
            case maths.Power() | maths.Factorial() | maths.Root():
                return Binding.POWER
            case maths.Text(text=text) | Letter(name=text):
                return _binding_of_words(text)
            case Digits(text=text) if not text.replace(".", "").isdecimal():
                return Binding.SUM if "/" in text else self.binding_of_digits(text)
        return Binding.ATOM

    def inside(self, math: Math, least: Binding) -> str:
        return self.write(math) if self.binding(math) >= least else self.brackets(self.write(math))

    def _terms(self, math: maths.Sum) -> Iterator[Part]:
        for place, term in enumerate(math.terms):
            sign = self.sign("+") if place else ""
            if place and isinstance(term, maths.Minus):
                sign, term = self.sign("−"), term.term
                is_bare = self.binding(term) > Binding.SUM
            else:
                is_bare = self._can_be_added(shown(term), is_first=not place)
            parts = self.summand(term) if is_bare else [(self.brackets(self.write(term)), term)]
            (text, first), *rest = parts
            yield from [(sign + text, first), *rest]

    def _can_be_added(self, term: Math, is_first: bool) -> bool:
        if isinstance(term, maths.Sum):
            return self._can_be_added(shown(term.terms[0]), is_first)
        return self.binding(term) > Binding.SUM or (is_first and isinstance(term, maths.Minus))

    def _factors(self, math: maths.Product) -> Iterator[Part]:
        factors = [(self.inside(factor, Binding.PRODUCT), shown(factor)) for factor in math.factors]
        yield factors[0]
        is_formula = _is_formula(math)
        for left, (text, factor) in pairwise(factors):
            if isinstance(math, Monomial):
                gap = self.beside(left, (text, factor))
            elif is_formula:
                gap = self.space() if _is_named(left[1]) else self.sign("·")
            else:
                gap = self.sign("×")
            yield gap + text, factor

    def _single(self, math: Math) -> str:
        match math:
            case Digits(text=text):
                return self.digits(text)
            case Letter(name=name):
                return self.letter(name)
            case maths.Text(text=text):
                return self.phrase(text)
            case maths.Minus(term=term):
                return self.negative(self.inside(term, Binding.DIVISION))
            case maths.Call(name=name, arguments=arguments, given=given):
                condition = self.sign("|") + self.write(given) if given else ""
                return self.call(name, self.comma().join(map(self.write, arguments)) + condition)
            case maths.Factorial(n=n):
                return self.factorial(self.inside(n, Binding.ATOM))
            case Relation(sign=sign, sides=sides):
                return self.sign(sign).join(map(self.write, sides))
        return self._built_up(math)

    def _built_up(self, math: Math) -> str:
        match math:
            case Cases():
                return self.cases(math)
            case maths.Over():
                return self.fraction(math)
            case maths.Power():
                return self.power(math)
            case maths.Root():
                return self.root(math)
            case maths.Choose():
                return self.choose(math)
            case maths.Array():
                return self.array([list(map(self.write, row)) for row in math.rows])
        assert isinstance(math, maths.Series), math
        return self.series(math)

    # How each part is set.

    def summand(self, term: Math) -> list[Part]:
        return self.parts(term)

    def binding_of_fraction(self, math: maths.Over) -> Binding:
        return Binding.FRACTION if _is_plain_fraction(math) else Binding.DIVISION

    def binding_of_digits(self, text: str) -> Binding:
        return Binding.POWER

    def digits(self, text: str) -> str:
        return printable(text)

    def letter(self, name: str) -> str:
        return printable(name)

    def words(self, text: str) -> str:
        return printable(text)

    def phrase(self, text: str) -> str:
        """An event or a variable, as the user typed it."""
        return self.words(text)

    def sign(self, sign: str) -> str:
        return f" {sign} "

    def space(self) -> str:
        return " "

    def comma(self) -> str:
        return ", "

    def negative(self, size: str) -> str:
        return f"−{size}"

    def brackets(self, inner: str) -> str:
        return f"({inner})"

    def call(self, name: str, inner: str) -> str:
        return self.words(name) + self.brackets(inner)

    def factorial(self, n: str) -> str:
        return f"{n}!"

    def beside(self, left: Part, right: Part) -> str:
        """What goes between two factors of a formula: nothing where that cannot be misread."""
        (first, factor), (second, _) = left, right
        if isinstance(factor, Digits):
            return "·" if re.match(r"\d|[eEdCP]\d|[A-Za-z]{2}", second) else ""
        is_closed = first.endswith(("²", "³")) or self.binding(factor) < Binding.PRODUCT
        is_familiar = re.fullmatch(r"([a-z])\((1 − \1|\1 [−+] \d+)\)(²|³|\^.*)?", first + second)
        return "" if second.startswith("(") and (is_closed or is_familiar) else "·"

    def fraction(self, math: maths.Over) -> str:
        top = shown(math.top)
        is_open = isinstance(top, Monomial) or (isinstance(top, maths.Product) and _is_formula(top))
        above = self.write(top) if is_open else self.inside(top, Binding.POWER)
        # Set close, e^−2/3 would look like a power of −2/3.
        ends_in_power = re.search(r"\^−?[\w.]+$", above)
        is_close = _is_plain_fraction(math) or (isinstance(math, Quotient) and not ends_in_power)
        return above + ("/" if is_close else " / ") + self.inside(math.bottom, Binding.POWER)

    def power(self, math: maths.Power) -> str:
        exponent = shown(math.exponent)
        is_bare = isinstance(exponent, maths.Minus) and self.binding(exponent.term) is Binding.ATOM
        raised = self.write(exponent) if is_bare else self.inside(exponent, Binding.ATOM)
        return self.inside(math.base, Binding.ATOM) + _SUPERSCRIPTS.get(raised, f"^{raised}")

    def root(self, math: maths.Root) -> str:
        return f"√{self.inside(math.radicand, Binding.ATOM)}"

    def choose(self, math: maths.Choose) -> str:
        return self.write(maths.Call("C", (math.n, math.r)))

    def array(self, rows: list[list[str]]) -> str:
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"

    def cases(self, math: Cases) -> str:
        choices = (f"if {self.write(test)} then {self.write(value)} else " for test, value in math.choices)
        return "".join(choices) + self.write(math.otherwise)

    def series(self, math: maths.Series) -> str:
        body = self.inside(math.body, Binding.DIVISION)
        low, high = self.write(math.low), self.write(math.high)
        if math.sign == "[]":
            start = self.letter(math.index) + self.sign("=") + low
            return f"[{self.write(math.body)}]{self.words(' from ')}{start}{self.words(' to ')}{high}"
        if math.sign == "∫":
            return f"∫ from {low} to {high} of {body} d{self.letter(math.index)}"
        return f"{math.sign} from {self.letter(math.index)} = {low} to {high} of {body}"


written = Notation().write
