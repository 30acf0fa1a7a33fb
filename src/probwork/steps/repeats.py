"""Nothing is said twice: not in one answer, and not in a later answer to the same problem."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import TypeAlias

import sympy

from probwork import exact
from probwork.answers import Chain, Equation, Grid, Line, Note, Step, maths
from probwork.model.model import Model
from probwork.steps import rules
from probwork.steps.numbers import parts_of

# An equation with the notes and tables that lead up to it, or the lines that close a step.
Passage: TypeAlias = tuple[Line, ...]


def merged(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The steps with nothing worked twice, and with neighbours that have one title run together."""
    kept: list[Step] = []
    seen: set[tuple[str, Line]] = set()
    for step in dict.fromkeys(steps):
        lines: list[Line] = []
        for passage in [step.lines] if step.rule == rules.FAMILY.name else _passages(step.lines):
            # An equation is the same under any title, but a remark or a table may mean something else.
            keys = {("" if _is_worked(line) else step.title, line) for line in passage[-1:]}
            if step.rule == rules.FAMILY.name or not keys <= seen:
                lines += passage
            seen |= keys
        if lines and kept and kept[-1].title == step.title:
            kept[-1] = replace(step, lines=(*kept[-1].lines, *lines))
        elif lines or not step.lines:
            kept.append(replace(step, lines=tuple(lines)))
    return tuple(kept)


def said_once(step: Step) -> Step:
    """The step without a setting that only repeats that of the equation before."""
    lines: list[Line] = []
    for before, passage in pairwise([(), *_passages(step.lines)]):
        lines += passage[1:] if len(passage) > 2 and passage[:1] == before[:1] else passage
    return replace(step, lines=tuple(lines))


def _is_worked(line: Line) -> bool:
    return isinstance(line, Equation | Chain)


def _passages(lines: Sequence[Line]) -> list[Passage]:
    ends = [at for at, line in enumerate(lines, 1) if _is_worked(line) or at == len(lines)]
    return [tuple(lines[start:end]) for start, end in pairwise([0, *ends])]


@dataclass
class Shown:
    """What the answers to one problem have shown so far.

    A passage is only passed over when a solver has just worked the very same one again, so no value rests on this.
    """

    _where: dict[Passage, list[tuple[str, Model]]] = field(default_factory=dict)
    _introductions: set[Line] = field(default_factory=set)

    def only_new(self, steps: Sequence[Step], model: Model, question: str) -> list[Step]:
        """The steps without what was shown before, but with the results that they take from it."""
        # The letters that name events mean something else in each answer.
        has_own_letters = any(step.rule == rules.EVENTS.name for step in steps)
        kept: list[Step] = []
        recalled: list[Chain] = []
        is_old = [self._was_shown(step, model, question) for step in steps]
        lead_ins: list[Step] = []
        for at, step in enumerate(steps):
            if step.rule == rules.FAMILY.name:
                kept.append(self._introduced_once(step))
            elif has_own_letters or not step.lines:
                kept.append(step)
            elif lines := tuple(self._new_lines(step, model, question, recalled)):
                kept.append(replace(step, lines=lines))
                if is_old[at : at + 2] == [True, True] and lines == step.lines:
                    lead_ins.append(step)
        kept = _without_idle(lead_ins, kept, steps)
        if not recalled:
            return kept
        opening = list(takewhile(lambda step: step.rule == rules.FAMILY.name, kept))
        rest = kept[len(opening) :]
        return [*opening, rules.FOUND_EARLIER.step(*_used(recalled, rest)), *rest]

    def _shown_in(self, passage: Passage, model: Model, question: str) -> str | None:
        places = self._where.get(passage, ())
        return next((id for id, then in places if id != question and _still_holds(then, model)), None)

    def _was_shown(self, step: Step, model: Model, question: str) -> bool:
        return all(self._shown_in(passage, model, question) is not None for passage in _divided(step))

    def _new_lines(self, step: Step, model: Model, question: str, recalled: list[Chain]) -> Iterator[Line]:
        for passage in _divided(step):
            last, where = passage[-1], self._shown_in(passage, model, question)
            if where is None:
                self._where.setdefault(passage, []).append((question, model))
                yield from passage
            elif isinstance(last, Chain) and _is_result(last):
                recalled.append(Chain((last.sides[0], last.sides[-1]), remark=f"question {where}"))
            elif isinstance(last, Grid) or _is_worth_passing_over(passage):
                yield Note(f"As in question {where}.")
                yield from (line for line in passage if isinstance(line, Chain) and _is_solution(line))
            else:
                yield from passage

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
    """Equations that are solved together, or a z-value and its area, stand or fall together."""
    is_divisible = all(_is_result(line) for line in step.lines if isinstance(line, Chain))
    return _passages(step.lines) if is_divisible else [step.lines]


def _without_idle(lead_ins: Sequence[Step], kept: Sequence[Step], in_full: Sequence[Step]) -> list[Step]:
    """A step that was shown before goes when the step that it leads to has gone, unless another names it."""
    following = dict(pairwise(in_full))
    idle = [step for step in lead_ins if following[step] not in kept]
    named = {part for step in kept if step not in idle for line in step.lines for part in parts_of(line)}
    return [
        step
        for step in kept
        if step not in idle or any(isinstance(line, Chain) and line.sides[0] in named for line in step.lines)
    ]


def _is_worth_passing_over(passage: Passage) -> bool:
    """A line or two is quicker to read again than to look up, unless it solves for an unknown."""
    chains = [line for line in passage if isinstance(line, Chain)]
    return bool(chains) and (len(passage) > 2 or _is_solution(chains[-1]))


def _is_result(chain: Chain) -> bool:
    """Whether it finds a number for a quantity such as P(A) or E(X)."""
    return isinstance(chain.sides[0], maths.Call) and _ends_in_a_number(chain)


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


def _used(recalled: Sequence[Chain], steps: Iterable[Step]) -> list[Chain]:
    """The results that the steps name. If they name none, the last is the one that they build on."""
    named = {part for step in steps for line in step.lines for part in parts_of(line)}
    return [chain for chain in recalled if chain.sides[0] in named] or [recalled[-1]]


def _still_holds(then: Model, now: Model) -> bool:
    """Whether a model only adds to an earlier one."""
    return then is now or (
        now.facts[: len(then.facts)] == then.facts
        and now.program[: len(then.program)] == then.program
        and then.names.items() <= now.names.items()
        and now.condition == then.condition
        and all(getattr(now, part) is getattr(then, part) for part in ("dataset", "learner", "network"))
    )
