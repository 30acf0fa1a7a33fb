"""Asking about one program, and reading its answers as numbers."""

import math
import re
from fractions import Fraction

import sympy

import probwork
from probwork.render.json import answer_json


class World:
    """Some lines, carried out once. Each text is passed to `tell` before it runs, in case it never returns."""

    def __init__(self, lines, tell, steps=False):
        self.lines, self._tell, self._session = [], tell, probwork.Session(steps=steps)
        self.fault = None
        self.add(*lines)

    def add(self, *lines):
        self.lines += lines
        self._tell("\n".join(self.lines))
        if lines and not self.fault:
            self.fault = next(iter(self._session.run("\n".join(lines))), None)

    def ask(self, question):
        self._tell(self.text(question))
        answer = self.fault or self._session.run(f"ask {question}")[0]
        answer_json(answer), str(answer)  # Showing it can crash too.
        return answer

    def text(self, question):
        return "\n".join([*self.lines, f"ask {question}"])


def finite(answer):
    """An exact answer as a finite float, or None."""
    found = as_float(answer.value) if answer.status == "exact" else None
    return found if found is not None and math.isfinite(found) else None


def definitions(point):
    return [f"{name} = {value}" for name, value in point.items()]


def as_float(value, point=None):
    """A formula's value at a point. It is nan where it has none, and None if its digits cannot be found."""
    point = point or {}
    if any(symbol.name not in point for symbol in value.free_symbols):
        return None
    try:
        number = value.subs({x: sympy.Rational(point[x.name]) for x in value.free_symbols}).evalf(20)
    except probwork.ProbworkError:
        return None
    except (ArithmeticError, TypeError, ValueError):
        return math.nan
    if number.has(sympy.nan, sympy.zoo):
        return math.nan
    real, imaginary = number.as_real_imag()
    if not (real.is_Number and imaginary.is_Number):
        return None
    return float(real) if abs(imaginary) < 1e-12 else math.nan


def as_fraction(value):
    return Fraction(value) if value.is_Rational else Fraction(as_float(value)).limit_denominator(10**9)


def are_close(first, second, error=1e-9):
    return math.isclose(first, second, rel_tol=error, abs_tol=error)


def holds_at(where, point, tell):
    """Whether a formula's `where` is true of a point. Its words are read as the language's own."""
    world = World(definitions(point), tell)
    for words in where:
        test = re.sub(
            r"(^|\(| or | and )((?:(?! or | and ).)+?) is a whole number", r"\1(\2) mod 1 = 0", words
        )
        if world.ask(test).value is not True:
            return False
    return True
