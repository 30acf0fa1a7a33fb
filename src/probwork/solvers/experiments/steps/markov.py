"""A few states that a fixed number of rounds move between: a Markov chain, stepped round by round."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TypeVar

from probwork.answers import Grid, Note, maths
from probwork.exact import Number
from probwork.measures.joint import Table
from probwork.model.evaluate import evaluate
from probwork.model.program import Assign, Loop, Program, read_by, written_by
from probwork.model.terms import TRUE, Const, Variable, const
from probwork.model.values import Value, as_number, in_order, spell
from probwork.solvers.experiments.steps.question import Question
from probwork.solvers.markov.stepping import round_by_round
from probwork.steps import rules
from probwork.steps.shorten import Row, grid
from probwork.steps.working import Working

State = TypeVar("State")
MOST_STATES = 6
MOST_ROUNDS = 200


def stepped(
    question: Question,
    start: Mapping[State, Number],
    moves: Mapping[State, Mapping[State, Number]],
    names: Mapping[State, str],
    rounds: int,
) -> tuple[Grid, dict[State, Number]]:
    """The table of each named state's chance after each round, and its last row."""
    question.search.spend(rounds * len(names) * 10)
    rows = list(islice(round_by_round(start, moves, list(names)), rounds + 1))
    header = ("Rounds played", *names.values())
    return grid(
        header, len(rows), lambda played: (maths.Num(played), *map(maths.Num, rows[played].values()))
    ), rows[-1]


def by_fixed_rounds(question: Question, program: Program) -> Working | None:
    match program:
        case (*before, Loop("times", Const(value=int(rounds))) as loop) if 1 < rounds <= MOST_ROUNDS:
            carried = tuple(v for v in written_by(tuple(before)) if v in written_by(loop.body))
        case _:
            return None
    if question.measure == "Var" or question.condition != TRUE or question.term.has_trial:
        return None
    if not set(carried) >= set(question.term.variables) or not set(written_by(loop.body)) >= set(
        read_by(loop.body)
    ):
        return None
    start = question.search.engine.cheap_joint(carried, tuple(before))
    if not start or not (moves := _moves(question, loop, carried, list(start))):
        return None
    names = {
        state: ", ".join(f"{variable.name} = {spell(x)}" for variable, x in zip(carried, state, strict=True))
        for state in in_order(moves)
    }
    table, last = stepped(question, start, moves, names, rounds)
    worth = {state: evaluate(question.term, dict(zip(carried, state, strict=True))) for state in names}
    terms = [
        maths.Num(last[state]) if x is True else maths.times(as_number(x), last[state])
        for state, x in worth.items()
        if x is not False
    ]
    rows: tuple[Row, ...] = tuple(
        (names[at], *(maths.Num(moves[at].get(to, 0)) for to in names)) for at in names
    )
    one_round = rules.TRANSITIONS.step(Grid(("From, to", *names.values()), rows))
    note = Note("Each row comes from the one before, by total probability.")
    return Working(rules.ROUND_BY_ROUND, question.name, maths.plus(*terms), (note, table), (one_round,))


def _moves(
    question: Question, loop: Loop, carried: Sequence[Variable], states: list[tuple[Value, ...]]
) -> dict[tuple[Value, ...], Table]:
    """Where one round leads from each state that can be reached, unless there are many."""
    moves = {}
    for state in states:
        setting = (Assign(variable, const(x), loop.span) for variable, x in zip(carried, state, strict=True))
        if len(states) > MOST_STATES or not (
            after := question.search.engine.cheap_joint(tuple(carried), (*setting, *loop.body))
        ):
            return {}
        moves[state] = after
        states += [each for each in after if each not in states]
    return moves
