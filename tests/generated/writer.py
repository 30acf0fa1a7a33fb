"""The random choices that all generators share: parameters, transformed variables, events and questions."""

import random
from dataclasses import dataclass, field
from fractions import Fraction


def fractions(text):
    return tuple(map(Fraction, text.split()))


@dataclass(frozen=True)
class Kind:
    """A kind of parameter. Programs are planted at its `usual` values, and formulas are tried at its `edges` too."""

    names: str
    usual: tuple
    edges: tuple = ()
    is_whole: bool = False


CHANCE = Kind("pq", fractions("1/2 1/3 2/3 1/4 3/4 1/5 2/5 3/10 9/10"), fractions("0 1"))
COUNT = Kind("nm", fractions("2 3 4 5"), fractions("0 1 7"), is_whole=True)
SIZE = Kind("rs", fractions("1/2 1 3/2 2 3"), fractions("1/5 6"))
REAL = Kind("ab", fractions("-2 -1 -1/2 0 1/2 1 2"), fractions("-5 4"))
LEVEL = Kind("tu", fractions("1/4 1/2 1 3/2 2 3"), fractions("-1 0 8"))
WHOLE_LEVEL = Kind("kj", fractions("1 2 3 4"), fractions("-1 0 9"), is_whole=True)


@dataclass
class Program:
    lines: list
    event: str
    other_event: str
    number: str
    question: str
    given: str  # the condition of a `given` line, or nothing
    condition: str  # what stands after the question's bar, or nothing
    kinds: dict  # of its unknowns
    planted: dict
    stated: list  # the measures whose true values are given as facts
    hidden: list | None  # an experiment that the facts are true of, where the lines describe none
    wants_steps: bool
    chance: random.Random = field(repr=False)

    @property
    def declarations(self):
        """A new name that opens a comparison, as in `P(t < X)`, would be read as a stated variable."""
        return [f"unknown({name})" for name, kind in self.kinds.items() if kind in (LEVEL, WHOLE_LEVEL)]


class Writer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.lines, self.stated, self.hidden = [], [], None
        self.events, self.wholes, self.reals = [], [], []
        self.kinds, self.planted = {}, {}
        self.room = self.one(0, 0, 1, 1, 1, 1, 2)  # for unknowns

    def one(self, *choices):
        """One of the choices. A function among them is called only if it is chosen."""
        chosen = self.chance.choice(choices)
        return chosen() if callable(chosen) else chosen

    def maybe(self, p):
        return self.chance.random() < p

    def say(self, *lines):
        self.lines += lines

    def parameter(self, kind, hiding=0.6):
        """A number, or an unknown that stands for one."""
        value = self.chance.choice(kind.usual)
        free = [name for name in kind.names if name not in self.planted]
        if free and len(self.planted) < self.room and self.maybe(hiding):
            self.kinds[free[0]], self.planted[free[0]] = kind, value
            return free[0]
        if kind.names[0] in self.planted and self.maybe(0.25):
            return kind.names[0]
        return str(value) if value.denominator == 1 and value >= 0 else f"({value})"

    def p(self):
        return self.parameter(CHANCE)

    def count(self):
        return self.parameter(COUNT)

    def size(self):
        return self.parameter(SIZE)

    def real(self):
        return self.parameter(REAL)

    def variable(self):
        """A number that is perhaps transformed or combined, and whether it is whole."""
        x, y = (self.chance.choice(self.wholes + self.reals) for _ in range(2))
        c = self.one(1, 2, 3)
        if self.maybe(0.45):
            return x, x in self.wholes
        if x != y and self.maybe(0.6):
            forms = [
                f"{x} + {y}",
                f"{x} - {y}",
                f"{x} * {y}",
                f"max({x}, {y})",
                f"min({x}, {y})",
                f"abs({x} - {y})",
            ]
            return self.one(*forms), x in self.wholes and y in self.wholes
        forms = [
            f"{c} * {x} + 1",
            f"{c} - {x}",
            f"{x}^2",
            f"abs({x} - {c})",
            f"min({x}, {c})",
            f"max({x}, {c})",
        ]
        forms += [f"({x} - {c})^2", f"(if {x} > {c} then {x} else 0)"]
        if x in self.wholes:
            return self.one(*forms, f"({x} mod {c + 1})", f"floor({x} / 2)"), True
        if self.maybe(0.05):
            return f"floor({x})", True
        curves = (f"exp(-abs({x}))", f"sqrt(abs({x}))", f"log(1 + abs({x}))")
        return self.one(*(curves if self.maybe(0.15) else forms)), False

    def event(self):
        if self.maybe(0.2):
            return f"({self.simple_event()}) {self.one('and', 'or', 'and not')} ({self.simple_event()})"
        return self.simple_event()

    def simple_event(self):
        if self.events and (self.maybe(0.5) or not self.wholes + self.reals):
            return self.one("{}", "{}", "not ({})").format(self.chance.choice(self.events))
        x, is_whole = self.variable()
        level = self.parameter(WHOLE_LEVEL if is_whole else LEVEL, hiding=0.3)
        forms = [f"{x} {sign} {level}" for sign in ("<", "<=", ">", ">=")] + [f"{level} < {x} <= {level} + 2"]
        return self.one(
            *forms, *([f"{x} = {level}", f"{x} != {level}", f"({x}) is even"] if is_whole else [])
        )

    def number(self):
        return self.variable()[0] if self.wholes + self.reals else f"count({self.event()}, {self.event()})"

    def measure(self):
        condition = f" | {self.simple_event()}" if self.maybe(0.15) else ""
        if self.maybe(0.65):
            return f"P({self.simple_event()}{condition})"
        return f"{self.one('E', 'E', 'Var')}({self.number()}{condition})"

    def program(self):
        event, number = self.event(), self.number()
        condition = self.simple_event() if self.maybe(0.4) else ""
        given = self.simple_event() if self.maybe(0.1) else ""
        name = self.one("P", "P", "P", "P", "E", "E", "Var", "SD")
        question = f"{name}({event if name == 'P' else number}{f' | {condition}' if condition else ''})"
        self.room = 0
        if self.planted and self.hidden is None and self.maybe(0.55):
            self.stated += [self.measure() for _ in range(self.one(1, len(self.planted)))]
        return Program(
            self.lines,
            event,
            self.simple_event(),
            number,
            question,
            given,
            condition,
            self.kinds,
            self.planted,
            self.stated,
            self.hidden,
            self.maybe(0.25),
            self.chance,
        )
