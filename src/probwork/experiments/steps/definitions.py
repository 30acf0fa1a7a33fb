"""A program without open-ended loops, as one definition for each variable."""

from collections import Counter
from dataclasses import dataclass, field

from probwork.experiments.steps.question import Search, put_in
from probwork.experiments.steps.words import operands_of
from probwork.model.describe import describe
from probwork.model.evaluate import folded
from probwork.model.program import Assign, Branch, Instruction, Program, flattened, written_by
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
    """A variable that is set more than once gets a new variable each time. `current` maps it to the latest."""

    search: Search
    times_set: Counter[Variable]
    found: dict[Variable, Term] = field(default_factory=dict)

    def run(self, program: Program, current: dict[Term, Term], when: str) -> dict[Term, Term]:
        for step in program:
            current = self._step(step, current, when)
        return current

    def _step(self, step: Instruction, current: dict[Term, Term], when: str) -> dict[Term, Term]:
        if isinstance(step, Assign):
            term = put_in(plainly(self.search, step.term), current)
            if not when and self.times_set[step.variable] == 1:
                self.found[step.variable] = term
                return current
            return {**current, step.variable: self._named(f"{step.variable.name}{when.rstrip()}", term)}
        if isinstance(step, Branch):
            condition = put_in(plainly(self.search, step.condition), current)
            condition = self._named(describe(step.condition), condition) if condition.has_trial else condition
            sides = [self.run(side, current, when or " ") for side in (step.then, step.otherwise)]
            chosen = {
                variable: If(condition, *(side.get(variable, FALSE) for side in sides), kind=variable.kind)
                for variable in written_by((step,))
            }
            return {**current, **{v: self._named(str(v.name), folded(term)) for v, term in chosen.items()}}
        if (
            step.word != "times"
            or not isinstance(step.control, Const)
            or step.control.value not in range(_MOST_ROUNDS + 1)
        ):
            raise NotStraight
        current = {**current, step.rounds: const(0)}
        for played in range(1, step.control.value + 1):
            current = self.run(step.body, {**current, step.rounds: const(played)}, f" in round {played}")
        return current

    def _named(self, name: str, term: Term) -> Variable:
        variable = self.search.new_variable(name, term)
        self.found[variable] = term
        return variable


def plainly(search: Search, term: Term) -> Term:
    """The term with one shape for repeated trials, and with words that are true of each part alone."""
    if isinstance(term, Copies):
        if not (table := search.engine.cheap_joint((term.body,))):
            raise NotStraight
        bag = const(Bag({value: chance for (value,), chance in table.items()}))
        one = Trial("pick", (bag,), kind=term.body.kind)
        return Repeat(plainly(search, term.times), one, kind=term.kind, span=term.span)
    term = term.with_parts(lambda part: plainly(search, part))
    if isinstance(term, For) and isinstance(term.source, Const) and term.condition == TRUE:
        if term.body.has_trial and term.local not in term.body.free_locals:
            return Repeat(const(len(as_list(term.source.value))), term.body, kind=term.kind, span=term.span)
    for inner in operands_of(term, "not"):
        # In `x != 6`, the inner `x = 6` carries the words of the whole.
        if inner.span == term.span:
            return Apply("not", (inner.at(None),), span=term.span)
    return term
