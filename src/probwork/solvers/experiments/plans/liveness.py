"""Which variables matter at each point of a program, so that the others need never be found."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from probwork.model.program import Assign, Branch, Instruction, Loop, Program, written_by
from probwork.model.terms import Variable
from probwork.solvers.experiments.shapes import variables_in

# In the order that they were met, which a set would lose.
Live: TypeAlias = dict[Variable, None]


def live_before(instruction: Instruction, after: Live) -> Live:
    """The variables whose values matter before an instruction, given those that matter after it."""
    if after.keys().isdisjoint(written_by((instruction,))):
        return after
    if isinstance(instruction, Assign):
        return {v: None for v in after if v != instruction.variable} | variables_in([instruction.term])
    if isinstance(instruction, Branch):
        arms = sliced(instruction.then, after)[1] | sliced(instruction.otherwise, after)[1]
        return arms | variables_in([instruction.condition])
    carried, tested = live_in_loop(instruction, after)
    live = carried if instruction.word == "until" else tested | variables_in([instruction.control])
    return {variable: None for variable in live if variable != instruction.rounds}


def live_in_loop(loop: Loop, after: Live) -> tuple[Live, Live]:
    """The variables that matter as a round begins, and those that matter as it ends."""
    tested = {variable: None for variable in after if variable != loop.rounds}
    if loop.word != "times":
        tested |= variables_in([loop.control])
    while True:
        carried = sliced(loop.body, tested)[1]
        if loop.rounds in tested:
            carried = carried | {loop.rounds: None}
        if carried.keys() <= tested.keys():
            return carried, tested
        tested = tested | carried


def sliced(program: Program, live: Live) -> tuple[list[tuple[Instruction, Live]], Live]:
    """The instructions that bear on some variables, each with what is live after it; and what is live first."""
    kept = []
    for instruction in reversed(program):
        if (before := live_before(instruction, live)) is not live:
            kept.append((instruction, live))
            live = before
    return kept[::-1], live


def pruned(kept: Iterable[tuple[Instruction, Live]]) -> Program:
    """The instructions without the parts of their blocks that nothing needs."""

    def one(instruction: Instruction, live: Live) -> Instruction:
        if isinstance(instruction, Branch):
            then, otherwise = (
                pruned(sliced(arm, live)[0]) for arm in (instruction.then, instruction.otherwise)
            )
            return replace(instruction, then=then, otherwise=otherwise)
        if isinstance(instruction, Loop):
            return replace(
                instruction, body=pruned(sliced(instruction.body, live_in_loop(instruction, live)[1])[0])
            )
        return instruction

    return tuple(one(*pair) for pair in kept)
