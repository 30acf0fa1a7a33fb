"""Second opinions on one program: a simulation, identities, and the same program with numbers put in."""

import re
import traceback
from fractions import Fraction
from typing import NamedTuple

from probwork.base.errors import ProbworkError
from tests.generated.worlds import World, are_close, as_float, as_fraction, definitions, finite, holds_at

VERDICTS = ("answered", "refused", "slow", "wrong", "crashed")
# Runs, and how many times as wide as the 95% interval the net is. Only a value that is outside all three is wrong,
# and the last is 7 standard errors wide.
_NETS = ((400, 1.2), (5_000, 2), (30_000, 3.6))
_BINOMIAL = re.compile(r"\bBinomial\(([^()]*)\)")
_NUDGE = Fraction(1, 1000)


class Verdict(NamedTuple):
    word: str
    report: str = ""


class Wrong(Exception):
    def __init__(self, world, question, reason):
        super().__init__(f"{world.text(question)}\n# {' '.join(reason.split())[:600]}")


def judged(program, tell=lambda text: None):
    told = []
    try:
        return _Judge(program, lambda text: (told.append(text), tell(text))).verdict()
    except Wrong as wrong:
        return Verdict("wrong", str(wrong))
    except Exception:
        return Verdict("crashed", f"{told[-1]}\n{traceback.format_exc(limit=-3)}")


class _Judge:
    def __init__(self, program, tell):
        self.program, self.tell = program, tell
        self.given = [f"given {program.given}"] if program.given else []
        self.facts = {}  # each stated measure, with the float that it is said to equal
        self.is_rounded = False

    def at(self, point, *more, steps=False):
        """The program with numbers for its unknowns."""
        return World(
            [*definitions(point), *(self.program.hidden or self.program.lines), *more], self.tell, steps
        )

    def verdict(self):
        program = self.program
        is_plain = not (program.planted or program.stated)
        world = self.at(program.planted, steps=program.wants_steps and is_plain)
        facts = [fact for measure in program.stated if (fact := self.fact(world, measure))]
        world.add(*self.given)
        answer = truth = world.ask(program.question)
        self.check_by_simulation(world, truth)
        if is_plain and (value := finite(truth)) is not None:
            self.check_identity(world, value)
            self.check_by_coins(value)
        if not is_plain and not world.fault:
            world = World(
                [*program.declarations, *program.lines, *facts, *self.given], self.tell, program.wants_steps
            )
            answer = world.ask(program.question)
            self.check_open(world, answer, truth)
        if answer.status == "error":
            return Verdict("refused", f"{world.text(program.question)}\n# {answer.message}")
        return Verdict("answered")

    def fact(self, world, measure):
        """A line that is true at the planted values, or at some very near them if its number has to be rounded."""
        answer = world.ask(measure)
        if (value := finite(answer)) is None:
            return None
        if not answer.value.is_Rational:
            if len(self.program.stated) > 1 or not self.is_crossed(measure, value):
                return None
            self.is_rounded = True
        elif self.program.chance.random() < 0.1:
            return f"{measure} {self.program.chance.choice(['<=', '>='])} {answer.value}"
        self.facts[measure] = value
        return f"{measure} = {f'{value:.9g}' if self.is_rounded else answer.value}"

    def is_crossed(self, measure, value):
        """Whether the measure runs straight through its value as the one real unknown passes its own."""
        (name, planted), *others = self.program.planted.items()
        if others or self.program.kinds[name].is_whole:
            return False
        below, above = (finite(self.at({name: planted + nudge}).ask(measure)) for nudge in (-_NUDGE, _NUDGE))
        if below is None or above is None:
            return False
        return abs(above - below) > max(10 * abs(above + below - 2 * value), 1e-5 * max(1, abs(value)))

    def check_by_simulation(self, world, answer):
        """Every generated variable has all its moments, so an infinite one is wrong too."""
        question = self.program.question
        if answer.status == "contradiction":
            raise Wrong(world, question, f"This model can be carried out, but: {answer.message}")
        is_impossible = answer.status == "undefined"
        value = as_float(answer.value) if answer.status == "exact" else None
        if not is_impossible and value is None:
            return
        for seed, (runs, width) in enumerate(_NETS):
            found = world.ask(f"simulate({question}, runs = {runs}, seed = {seed})")
            if found.status != "estimate":
                if "too rarely" in found.message and seed == 0 and not is_impossible:
                    continue
                return
            low, high = (found.decimal + width * (end - found.decimal) for end in (found.low, found.high))
            if not is_impossible and low - 1e-9 <= value <= high + 1e-9:
                return
        said = "undefined" if is_impossible else value
        raise Wrong(world, question, f"It is {said}, but simulation gives {found.low} to {found.high}.")

    def check_identity(self, world, value):
        program = self.program
        event, other, number = (f"({text})" for text in (program.event, program.other_event, program.number))
        bar = f" | {program.condition}" if program.condition else ""
        also = f"{bar}," if bar else " |"
        name = program.question.partition("(")[0]
        asked = event if name == "P" else number
        by_cases = " + ".join(
            f"P({case}{bar}) * {name}({asked}{also} {case})" for case in (other, f"not {other}")
        )
        variance = f"E({number}^2{bar}) - E({number}{bar})^2"
        identities = {
            "P": [
                f"1 - P(not {event}{bar})",
                by_cases,
                f"P({event} or {other}{bar}) - P({other} and not {event}{bar})",
            ],
            "E": [by_cases, f"(1 - E(1 - 2 * {number}{bar})) / 2"],
            "Var": [variance, f"Cov({number}, {number} + 1{bar})"],
            "SD": [f"sqrt({variance})"],
        }
        same = program.chance.choice(identities[name])
        found = finite(world.ask(same))
        if found is not None and not are_close(found, value):
            raise Wrong(world, same, f"It is {found}, but {program.question} is {value}.")

    def check_by_coins(self, value):
        """A binomial is a count of heads, which the other solver finds. That shows errors too small to simulate."""
        lines = [_BINOMIAL.sub(r"count(coins(\1) = H)", line) for line in self.program.lines]
        if lines != list(self.program.lines):
            world = World([*lines, *self.given], self.tell, False)
            found = finite(world.ask(self.program.question))
            if found is not None and not are_close(found, value):
                raise Wrong(world, self.program.question, f"It is {found}, but {value} with `Binomial`.")

    def check_open(self, world, answer, truth):
        """What is said of the program with unknowns must allow for the values that were planted."""
        program = self.program
        if not (self.is_rounded and self.jumps(truth)):
            self.check_allows(world, program.question, answer, truth, program.planted)
        if program.planted and self.facts:
            name = program.chance.choice(list(program.planted))
            solved = world.ask(name)
            self.check_allows(world, name, solved, self.at(program.planted).ask(name), program.planted)
            if len(program.planted) == 1:
                self.check_solutions(world, name, solved)
        elif program.planted and not program.stated and answer.status == "exact":
            for _ in range(2):
                kinds = program.kinds.items()
                point = {name: program.chance.choice(kind.usual[:3] + kind.edges) for name, kind in kinds}
                there = self.at(point, *self.given).ask(program.question)
                if there.status == "exact":
                    self.check_allows(world, program.question, answer, there, point)

    def jumps(self, truth):
        """Whether the answer jumps at the planted value, so that rounding a fact may move it far."""
        ((name, planted),) = self.program.planted.items()
        beside = (self.at({name: planted + by}, *self.given) for by in (-(_NUDGE**3), _NUDGE**3))
        values = [finite(truth), *(finite(world.ask(self.program.question)) for world in beside)]
        return None not in values and not are_close(min(values), max(values), 1e-4)

    def check_allows(self, world, question, answer, truth, point):
        true = as_float(truth.value) if truth.status == "exact" else None
        if answer.status == "contradiction" and truth.status != "error":
            raise Wrong(world, question, f"The facts hold at {definitions(point) or self.program.hidden}.")
        if true is None or answer.status == "error" or not holds_at(answer.where, point, self.tell):
            return
        error = 1e-3 if self.is_rounded else 1e-9
        if answer.status in ("exact", "several"):
            values = [as_float(value, point) for value in answer.values or [answer.value]]
            is_allowed = any(value is None or are_close(value, true, error) for value in values)
        elif answer.status in ("range", "assumed"):
            is_allowed = _is_within(answer, true, point, error)
        else:
            is_allowed = False
        if not is_allowed:
            said = (
                f"At {definitions(point) or self.program.hidden} it is {true}, but the answer is {answer!r}."
            )
            raise Wrong(world, question, said)

    def check_solutions(self, world, name, solved):
        if solved.status not in ("exact", "several"):
            return
        for value in (value for value in solved.values or [solved.value] if not value.free_symbols):
            there = self.at({name: as_fraction(value)})
            for measure, stated in self.facts.items():
                found = there.ask(measure)
                is_meaningless = (
                    found.status in ("undefined", "contradiction") or type(found.error) is ProbworkError
                )
                number = as_float(found.value) if found.status == "exact" else None
                if is_meaningless or (number is not None and not are_close(number, stated, 1e-6)):
                    said = f"It gives {name} = {value}, and there {measure} is {found.message or number}."
                    raise Wrong(world, name, said)


def _is_within(answer, true, point, error):
    for end, is_open, side in ((answer.low, answer.low_open, 1), (answer.high, answer.high_open, -1)):
        if end is None or (bound := as_float(end, point)) is None:
            continue
        if (is_open and bound == true and end.is_Rational) or not side * (true - bound) >= -error:
            return False
    return True
