"""What LaTeX and MathML share: fractions are stacked and exponents raised, which saves their brackets."""

import re
from abc import ABC, abstractmethod

from probwork.answers import maths
from probwork.answers.maths import Math
from probwork.render.formulas import Cases, Digits
from probwork.render.lines import width_of, with_signs
from probwork.render.notation import Binding, Notation, Part, shown, written

_SCIENTIFIC = re.compile(r"([\d.]+)[eE]([-−]?)\+?(\d+)")
# The characters that fit in a row above or below a fraction's bar, and in a term that is kept on one row.
_WIDEST_SIDE, _WIDEST_TERM = 72, 60


class Stacked(Notation, ABC):
    @abstractmethod
    def figures(self, text: str) -> str:
        """Digits, with any decimal point or percent sign."""

    @abstractmethod
    def over(self, top: str, bottom: str) -> str: ...

    @abstractmethod
    def raised(self, base: str, exponent: str) -> str: ...

    @abstractmethod
    def stack(self, rows: list[str]) -> str: ...

    @abstractmethod
    def big(self, sign: str, low: str, high: str) -> str:
        """Σ, Π or ∫, with its limits."""

    @abstractmethod
    def between(self, antiderivative: str, low: str, high: str) -> str:
        """An antiderivative in square brackets, with its limits."""

    @abstractmethod
    def braced(self, rows: list[tuple[str, str]]) -> str:
        """Values with their conditions, behind one tall brace."""

    def phrase(self, text: str) -> str:
        return self.words(with_signs(text))

    def rows(self, math: Math, room: int) -> list[str]:
        """The mathematics in rows of about so many characters, since neither format breaks a display."""
        rows: list[str] = []
        used = room
        for text, part in self.parts(math):
            width = width_of(written(part)) + 2
            if not rows or used + width > room:
                rows.append("")
                used = 0
            rows[-1] += text
            used += width
        return rows

    def summand(self, term: Math) -> list[Part]:
        return self.parts(term) if width_of(written(term)) > _WIDEST_TERM else [(self.write(term), term)]

    def binding_of_fraction(self, math: maths.Over) -> Binding:
        return Binding.FRACTION

    def binding_of_digits(self, text: str) -> Binding:
        return Binding.PRODUCT if _SCIENTIFIC.fullmatch(text) else Binding.POWER

    def digits(self, text: str) -> str:
        if not (match := _SCIENTIFIC.fullmatch(text)):
            return self.figures(text) if re.fullmatch(r"[\d.]+%?", text) else self.words(text)
        exponent = self.negative(self.figures(match[3])) if match[2] else self.figures(match[3])
        return self.figures(match[1]) + self.sign("×") + self.raised(self.figures("10"), exponent)

    def beside(self, left: Part, right: Part) -> str:
        _, factor = right
        first = shown(factor.base) if isinstance(factor, maths.Power) else factor
        return self.sign("·") if isinstance(first, Digits | maths.Factorial | maths.Text) else self.space()

    def fraction(self, math: maths.Over) -> str:
        sides = (self.rows(side, _WIDEST_SIDE) for side in (math.top, math.bottom))
        return self.over(*(self.stack(rows) if len(rows) > 1 else rows[0] for rows in sides))

    def power(self, math: maths.Power) -> str:
        return self.raised(self.inside(math.base, Binding.ATOM), self.write(math.exponent))

    def cases(self, math: Cases) -> str:
        rows: list[tuple[str, str]] = []
        for test, value in math.choices:
            word = self.words("else if" if rows else "if")
            rows.append((self.write(value), word + self.space() * 2 + self.write(test)))
        return self.braced([*rows, (self.write(math.otherwise), self.words("otherwise"))])

    def series(self, math: maths.Series) -> str:
        index, low, high = self.letter(math.index), self.write(math.low), self.write(math.high)
        body = self.inside(math.body, Binding.DIVISION)
        if math.sign == "[]":
            return self.between(self.write(math.body), index + self.sign("=") + low, high)
        if math.sign == "∫":
            return self.big("∫", low, high) + body + self.space() + self.letter("d") + index
        return self.big(math.sign, index + self.sign("=") + low, high) + body


_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho"
_GREEK += " varsigma sigma tau upsilon phi chi psi omega"
GREEK = {name: chr(ord("α") + place) for place, name in enumerate(_GREEK.split())}


def letter_and_subscript(name: str) -> tuple[str, str]:
    """`x1` is x₁, and `mu` is μ."""
    letter = name.rstrip("0123456789")
    return GREEK.get(letter, letter), name[len(letter) :]


def is_variable(text: str) -> bool:
    """Whether a word is one small letter, which is set in italics as an unknown is."""
    return bool(re.fullmatch("[a-zα-ω]", text))
