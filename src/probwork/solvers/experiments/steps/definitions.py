"""A program without open-ended loops, as one definition for each variable."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TypeAlias

from probwork.model.describe import describe
from probwork.model.evaluate import folded
from probwork.model.program import Assign, Branch, Loop, Program, flattened, written_by
from probwork.model.rewrite import put_and_fold
from probwork.model.terms import (
    FALSE,
    TRUE,
    Apply,
    Const,
    Copies,
    For,
    If,
    Repeat,
    Term,
    Trial,
    Variable,
    const,
)
from probwork.model.values import Bag, as_list
from probwork.solvers.experiments.shapes import operands_of
from probwork.solvers.experiments.steps.question import Search
from probwork.solvers.experiments.steps.words import worded

Current: TypeAlias = dict[Term, Term]
_MOST_ROUNDS = 8


class NotStraight(Exception):
    """A part that cannot be written as definitions."""


def definitions(search: Search, program: Program) -> dict[Variable, Term] | None:
    """An `if` block becomes a choice, and a few fixed rounds are written out one after another."""
    writer = _Writer(
        search, Counter(step.variable for step in flattened(program) if isinstance(step, Assign))
    )
    try:
        current = writer.run(program, {}, "")
    except NotStraight:
        return None
    return writer.found | {
        variable: term for variable, term in current.items() if isinstance(variable, Variable)
    }


@dataclass
class _Writer:
    """A variable that is set more than once gets a new variable each time, named for `when` that is.

    `current` maps the old variable to the latest.
    """

    search: Search
    times_set: Counter[Variable]
    found: dict[Variable, Term] = field(default_factory=dict)

    def run(self, program: Program, current: Current, when: str) -> Current:
        for step in program:
            if isinstance(step, Assign):
                current = self._assign(step, current, when)
            elif isinstance(step, Branch):
                current = self._branch(step, current, when)
            else:
                current = self._loop(step, current, when)
        return current

    def _assign(self, step: Assign, current: Current, when: str) -> Current:
        term = self._read(step.term, current, when)
        is_latest = self.search.model.names.get(step.variable.name, step.variable) == step.variable
        if not when and is_latest and self.times_set[step.variable] == 1:
            self.found[step.variable] = term
            return current
        return {**current, step.variable: self._named(f"{step.variable.name}{when or ' at first'}", term)}

    def _branch(self, step: Branch, current: Current, when: str) -> Current:
        words, condition = describe(step.condition), self._read(step.condition, current, when)
        condition = self._named(f"{words}{when}", condition) if condition.has_trial else condition
        then = self.run(step.then, current, f"{when} if {words}")
        otherwise = self.run(step.otherwise, current, f"{when} unless {words}")
        chosen: Current = {}
        for variable in written_by((step,)):
            name = f"{variable.name}{when}"
            choice = If(
                condition, then.get(variable, FALSE), otherwise.get(variable, FALSE), kind=variable.kind
            )
            chosen[variable] = self._named(name, folded(worded(choice, name)))
        return {**current, **chosen}

    def _loop(self, step: Loop, current: Current, when: str) -> Current:
        times = step.control.value if step.word == "times" and isinstance(step.control, Const) else None
        if when or type(times) is not int or times > _MOST_ROUNDS:
            raise NotStraight
        current = {**current, step.rounds: const(0)}
        for played in range(1, times + 1):
            current = self.run(step.body, {**current, step.rounds: const(played)}, f" in round {played}")
        return current

    def _read(self, term: Term, current: Current, when: str) -> Term:
        def dated(part: Term) -> Term:
            if isinstance(part, Variable):
                return worded(part, describe(current[part])) if when and part in current else part
            part = part.with_parts(dated)
            return (
                worded(part, f"({part.span.text}){when}") if when and part.span and part.is_random else part
            )

        return put_and_fold(dated(plainly(self.search, term)), current)

    def _named(self, name: str, term: Term) -> Variable:
        variable = self.search.new_variable(name, term)
        self.found[variable] = term
        return variable


def plainly(search: Search, term: Term) -> Term:
    """The term with one shape for repeated trials, and with words that are true of each part alone."""
    if isinstance(term, Copies):
        if term.body.free_locals or not (table := search.engine.cheap_joint((term.body,))):
            raise NotStraight
        bag = const(Bag({value: chance for (value,), chance in table.items()}))
        one = Trial("pick", (bag,), kind=term.body.kind)
        return Repeat(plainly(search, term.times), one, original=term.body, kind=term.kind, span=term.span)
    term = term.with_parts(lambda part: plainly(search, part))
    match term:
        case For(local, Const(value=items), body, condition) if (
            condition == TRUE and body.has_trial and local not in body.free_locals
        ):
            return Repeat(const(len(as_list(items))), body, kind=term.kind, span=term.span)
    for inner in operands_of(term, "not"):
        # In `x != 6`, the inner `x = 6` carries the words of the whole.
        if inner.span == term.span:
            return Apply("not", (inner.at(None),), span=term.span)
    return term
