"""Nothing is said twice: not in one answer, and not in a later answer to the same problem."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile, zip_longest
from typing import TypeAlias

import sympy

from probwork import exact
from probwork.answers import Chain, Equation, Grid, Line, Note, Step, maths
from probwork.model.model import Model
from probwork.steps import rules
from probwork.steps.numbers import parts_of

# An equation with the notes and tables that lead up to it, or the lines that close a step.
Passage: TypeAlias = tuple[Line, ...]
_LONG_NOTE = 72
MEANING_OF_PHI = "Φ(z) is the area to the left of z"
_SPELLINGS = {" ": "", "<=": "≤", ">=": "≥", "−": "-", "×": "*", "·": "*", "²": "^2", "³": "^3"}
_COMPARED_NUMBER = re.compile(r"(?<![^<>≤≥=,])-?[\d.]+(/\d+)?(?![^<>≤≥=,])")


def plainly(math: maths.Math, meanings: Mapping[str, str] | None = None) -> maths.Math:
    """A name in one spelling, however it was typed. Each letter that names an event gives way to its meaning."""
    if not isinstance(math, maths.Text):
        return math.with_parts(lambda part: plainly(part, meanings))
    text = re.sub(r"\b[A-Z]\b", lambda x: meanings.get(x[0], x[0]), math.text) if meanings else math.text
    for typed, plain in _SPELLINGS.items():
        text = text.replace(typed, plain)
    return maths.Text(_COMPARED_NUMBER.sub(lambda n: str(exact.read_number(n[0]) or n[0]), text))


def merged(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The steps with nothing worked twice, and with neighbours that have one title run together."""
    kept: list[Step] = []
    seen: set[tuple[str, Line]] = set()
    for step in dict.fromkeys(steps):
        lines: list[Line] = []
        for passage in [step.lines] if step.rule == rules.FAMILY.name else _passages(step.lines):
            # An equation is the same under any title, but a remark or a table may mean something else.
            keys = {("" if _is_worked(line) else step.title, _respelt(line)) for line in passage[-1:]}
            if step.rule == rules.FAMILY.name or not keys <= seen:
                lines += passage
            seen |= keys
        if lines and kept and kept[-1].title == step.title:
            kept[-1] = replace(step, lines=(*kept[-1].lines, *lines))
        elif lines or not step.lines:
            kept.append(replace(step, lines=tuple(lines)))
    return tuple(kept)


def _respelt(line: Line) -> Line:
    if isinstance(line, Chain) and isinstance(line.sides[0], maths.Call):
        return replace(line, sides=(plainly(line.sides[0]), *line.sides[1:]))
    return line


def said_once(steps: Iterable[Step]) -> list[Step]:
    """Without a setting or a method that was said just before, or a second meaning of Φ."""
    kept, is_explained = [], False
    for step in steps:
        lines: list[Line] = []
        for before, passage in pairwise([(), *_passages(step.lines)]):
            is_set_alike = step.rule != rules.COUNTING.name and len(passage) > 2 and passage[:1] == before[:1]
            lines += (line for line in passage[is_set_alike:] if not (_is_method(line) and line in before))
        for at, line in enumerate(lines):
            if isinstance(line, Chain):
                remark = (
                    line.remark.removesuffix(MEANING_OF_PHI).rstrip("; ") if is_explained else line.remark
                )
                is_explained |= line.remark.endswith(MEANING_OF_PHI)
                lines[at] = replace(line, remark=remark)
        kept.append(replace(step, lines=tuple(lines)))
    return kept


def _is_method(line: Line) -> bool:
    """A short note, or a list of outcomes, is the reason for one equation's numbers and stays with it."""
    return isinstance(line, Note) and len(line.text) > _LONG_NOTE and not line.text.startswith("Favourable")


def _is_worked(line: Line) -> bool:
    return isinstance(line, Equation | Chain)


def _passages(lines: Sequence[Line], is_end: Callable[[Line], bool] = _is_worked) -> list[Passage]:
    ends = [at for at, line in enumerate(lines, 1) if is_end(line) or at == len(lines)]
    return [tuple(lines[start:end]) for start, end in pairwise([0, *ends])]


@dataclass
class Shown:
    """What the answers to one problem have shown so far.

    A passage is only passed over when a solver has just worked the very same one again, so no value rests on this.
    """

    _where: dict[object, list[tuple[str, Model]]] = field(default_factory=dict)
    _introductions: set[Line] = field(default_factory=set)

    def only_new(self, steps: Sequence[Step], model: Model, question: str) -> list[Step]:
        """The steps without what was shown before, but with the results that they take from it."""
        meanings = _meanings(steps)
        places = [
            [
                (passage, self._shown_in(_key(passage, meanings), model, question))
                for passage in _divided(step)
            ]
            for step in steps
        ]
        later = _Later()
        kept = [self._introduced_once(step) if step.rule == rules.FAMILY.name else step for step in steps]
        for at, step in reversed(list(enumerate(steps))):
            if step.lines and step.rule not in (rules.FAMILY.name, rules.EVENTS.name):
                parts = [later.still_needed(*place) for place in reversed(places[at])]
                if lines := tuple(line for part in reversed(parts) for line in part):
                    kept[at] = replace(step, lines=lines)
                else:
                    del kept[at]
        kept = [step for step, after in zip_longest(kept, kept[1:]) if not _is_superseded(step, after)]
        if not (quoted := later.recalled or later.unnamed[:1]):
            return kept
        opening = list(takewhile(lambda step: step.rule in (rules.FAMILY.name, rules.EVENTS.name), kept))
        recalled = rules.FOUND_EARLIER.step(*reversed(quoted))
        if not (rest := kept[len(opening) :]):
            return [recalled]
        # A constant comes before the density that has it.
        is_first = any(map(_is_solution, quoted))
        return [recalled, *opening, *rest] if is_first else [*opening, recalled, *rest]

    def _shown_in(self, key: object, model: Model, question: str) -> str | None:
        """The earlier question that showed a passage. If none did, this one does."""
        places = self._where.setdefault(key, [])
        where = next((id for id, then in places if id != question and _still_holds(then, model)), None)
        places += [(question, model)] if where is None else []
        return where

    def _introduced_once(self, step: Step) -> Step:
        """A family is described by a sentence and the formula after it. Later, its name is enough."""
        lines: list[Line] = []
        for passage in _passages(step.lines):
            *_, sentence, formula = (None, *passage)
            lines += passage[:-2] if sentence in self._introductions else passage
            if isinstance(sentence, Note) and isinstance(formula, Chain):
                self._introductions.add(sentence)
        return replace(step, lines=tuple(lines))


def _divided(step: Step) -> list[Passage]:
    """Equations that are solved together stand or fall together. A z-value goes with its area."""
    chains = [line for line in step.lines if isinstance(line, Chain)]
    is_divisible = step.rule == rules.STANDARDISE.name or all(map(_is_complete, chains))
    return _passages(step.lines, _is_complete) if is_divisible else [step.lines]


def _is_complete(line: Line) -> bool:
    return isinstance(line, Chain) and (_is_result(line) or isinstance(line.sides[0], maths.Series))


@dataclass
class _Later:
    """What the rest of an answer needs, as its passages are taken from the last to the first."""

    recalled: list[Chain] = field(default_factory=list)
    # The other results. If no line names any, the last is the one that they build on.
    unnamed: list[Chain] = field(default_factory=list)
    # Every name in the lines that stay.
    named: set[maths.Math] = field(default_factory=set)
    # Whether the passage after this one stays. The answer itself comes after the last.
    is_led_to: bool = True
    has_any: bool = False

    def still_needed(self, passage: Passage, where: str | None) -> Passage:
        """A new passage stays. An old one is quoted if a later line rests on it, and otherwise goes."""
        last = passage[-1]
        if where is None:
            return self._staying(passage)
        if isinstance(last, Chain) and (found := _findings(passage)):
            is_answer = self.is_led_to and not self.has_any
            for chain in reversed(found):
                quoted = Chain((chain.sides[0], chain.sides[-1]), remark=f"question {where}")
                is_used = is_answer or _is_solution(chain) or plainly(chain.sides[0]) in self.named
                (self.recalled if is_used else self.unnamed).append(quoted)
        elif self.is_led_to or self._is_used(passage):
            is_long = isinstance(last, Grid) or _is_worth_passing_over(passage)
            return (Note(f"As in question {where}."),) if is_long else self._staying(passage)
        self.is_led_to = False
        return ()

    def _is_used(self, passage: Passage) -> bool:
        """A table, or a line with no name, may be read by any later line."""
        chains = [line for line in passage if isinstance(line, Chain)]
        return self.has_any and (
            any(isinstance(line, Grid) for line in passage[-1:])
            or any(plainly(chain.sides[0]) in self.named for chain in chains)
        )

    def _staying(self, passage: Passage) -> Passage:
        self.is_led_to = self.has_any = True
        for line in reversed(passage):
            self.named.update(plainly(p) for p in parts_of(line) if isinstance(p, maths.Call | maths.Text))
            if isinstance(line, Chain) and len(line.sides) > 2:
                self.named.discard(plainly(line.sides[0]))  # It is worked out here.
        return passage


def _is_superseded(step: Step, after: Step | None) -> bool:
    """`X ~ Poisson(m)` says nothing beside `X ~ Poisson(3)`."""
    name, sign, _ = step.title.partition(" ~ ")
    return bool(sign and not step.lines and after and after.title.startswith(name + sign))


def _meanings(steps: Iterable[Step]) -> dict[str, str]:
    """The letters that name events mean something else in each answer."""
    lines = (line for step in steps if step.rule == rules.EVENTS.name for line in step.lines)
    named = (line.text.partition(": ") for line in lines if isinstance(line, Note))
    return {letter: f"({event})" for letter, _, event in named}


def _key(passage: Passage, meanings: Mapping[str, str]) -> object:
    """A quantity with the same value is the same finding, however it was reached and spelt."""
    chains = [line for line in passage if isinstance(line, Chain)]
    if chains and [chain for chain in chains if _is_result(chain)] == [passage[-1]]:
        return plainly(chains[-1].sides[0], meanings), chains[-1].sides[-1].value
    return passage, tuple(meaning for letter, meaning in meanings.items() if _mentions(passage, letter))


def _mentions(passage: Passage, letter: str) -> bool:
    parts = (part for line in passage for part in (line, *parts_of(line)))
    return any(
        re.search(rf"\b{letter}\b", part.text) for part in parts if isinstance(part, Note | maths.Text)
    )


def _findings(passage: Passage) -> list[Chain]:
    """What a passage finds that can be quoted in one line each."""
    chains = [line for line in passage if isinstance(line, Chain)]
    is_finding = _is_solution if _is_solution(chains[-1]) else _is_result
    return list(filter(is_finding, chains)) if is_finding(chains[-1]) else []


def _is_worth_passing_over(passage: Passage) -> bool:
    """A line or two is quicker to read again than to look up."""
    return len(passage) > 2 and any(isinstance(line, Chain) for line in passage)


def _is_result(chain: Chain) -> bool:
    """Whether it finds a quantity such as P(A) or E(X): a number, or a formula that it has worked for."""
    is_formula = len(chain.sides) > 3 and isinstance(chain.sides[-1], maths.Num) and chain.sign == "="
    is_whole = is_formula and "where" not in chain.remark
    return isinstance(chain.sides[0], maths.Call) and (_ends_in_a_number(chain) or is_whole)


def _is_solution(chain: Chain) -> bool:
    """Whether it gives the value of one unknown."""
    unknown = chain.sides[0]
    return (
        isinstance(unknown, maths.Num)
        and isinstance(unknown.number, sympy.Symbol)
        and _ends_in_a_number(chain)
    )


def _ends_in_a_number(chain: Chain) -> bool:
    last = chain.sides[-1]
    return (
        chain.sign == "="
        and isinstance(last, maths.Num | maths.Approximate)
        and not exact.unknowns_in(last.value)
    )


def _still_holds(then: Model, now: Model) -> bool:
    """Whether a model only adds to an earlier one."""
    return then is now or (
        now.facts[: len(then.facts)] == then.facts
        and now.program[: len(then.program)] == then.program
        and then.names.items() <= now.names.items()
        and now.condition == then.condition
        and all(getattr(now, part) is getattr(then, part) for part in ("dataset", "learner", "network"))
    )
