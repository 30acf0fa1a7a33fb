"""`show chain`: the states and their moves, and the classes that they fall into."""

from probwork.answers import Grid
from probwork.answers.figures import Figure, Move, StateDiagram
from probwork.base import limits
from probwork.base.errors import ProbworkError, listing
from probwork.model.chains import MarkovChain, fixed_value, is_chain, spell_class
from probwork.model.model import Model
from probwork.model.program import Assign
from probwork.model.resolving.arguments import split_arguments
from probwork.model.values import Label, Value, spell
from probwork.pictures.asking import Asker, NothingToDraw
from probwork.syntax import tree


def state_diagram(model: Model, call: tree.Call) -> Figure:
    trials = {
        step.variable.name: step.term
        for step in model.program
        if isinstance(step, Assign) and is_chain(step.term)
    }
    if not trials:
        raise NothingToDraw("There is no chain.", "Define one, as in `X ~ markov([[1/2, 1/2], [1, 0]])`.")
    mend = f"Write {listing((f'`show chain({name})`' for name in trials), 'or')}."
    asked = [Label(node.span.text) for node in split_arguments(call, mend, 0, 1, ()).positional] or list(
        trials
    )
    if len(asked) > 1 or asked[0] not in trials:
        raise ProbworkError("Say which chain to draw.", call.span, mend)
    chain, asker = MarkovChain.of(fixed_value(rows := trials[asked[0]].operands[0])), Asker(model)
    limits.DRAWN_STATES.check(len(chain.states))
    places = {state: place for place, state in enumerate(chain.states)}
    moves = tuple(
        Move(places[at], places[to], asker.shown(row[to]))
        for at, row in chain.rows.items()
        for to in chain.states
        if to in row
    )
    groups = tuple(tuple(places[state] for state in members) for members in chain.classes)
    classes = Grid(
        ("Class", "Kind", "Period"), tuple(_class_row(chain, members) for members in chain.classes)
    )
    notes = ("The classes hold where each formula is above 0.",) if rows.unknowns else ()
    diagram = StateDiagram(tuple(map(spell, chain.states)), moves, groups)
    return Figure(f"The chain {asked[0]}", (diagram, classes), notes)


def _class_row(chain: MarkovChain, members: list[Value]) -> tuple[str, str, str]:
    closed = "absorbing" if len(members) == 1 else "closed, so recurrent"
    kind = closed if members in chain.closed_classes else "transient"
    return spell_class(members), kind, str(chain.period(members[0]) or "none")
