"""A time against an unknown, as in `P(hitting(X, s) > n)`: it asks where the stopped chain is after n steps."""

from dataclasses import replace

from probwork.measures.joint import gathered
from probwork.model.chains import Chances, MarkovChain, fixed_value, is_time, spell_states
from probwork.model.describe import describe
from probwork.model.kinds import Kind, kind_of_any
from probwork.model.operations import MIRRORED
from probwork.model.rewrite import substitute
from probwork.model.terms import Apply, Const, Term, Variable, const
from probwork.model.values import Label, Value, as_list
from probwork.solvers.markov.reading import Question

_SETTING_OUT, _ARRIVING, _DONE = map(Label, ("(start)", "(arriving)", "(done)"))


def stopped(question: Question) -> Question:
    """The same question with no clock, if its one clock is only ever compared with unknowns."""
    if len(question.clocks) != 1 or question.states or not is_time(clock := question.clocks[0]):
        return question
    original, targets = clock.operands[0], as_list(fixed_value(clock.operands[1]))
    chain = _stopped_chain(question.chains[original], targets, clock.operation == "returning")
    kind = Kind(chain=True, items=kind_of_any(chain.states))
    name = Variable(Label(f"{describe(original.at(None))}*"), kind=kind)
    waiting = tuple(state for state in chain.states if state not in (_ARRIVING, _DONE))
    states = {
        "<": (_DONE,),
        "<=": (_ARRIVING, _DONE),
        "=": (_ARRIVING,),
        ">": waiting,
        ">=": (*waiting, _ARRIVING),
    }
    tests: dict[Term, Term] = {}
    for part in question.parts():
        if isinstance(part, Apply) and part.operation in states and clock in part.operands:
            is_first = part.operands[0] == clock
            sign, bound = part.operation if is_first else MIRRORED[part.operation], part.operands[is_first]
            if isinstance(bound, Const) and bound.unknowns:
                tests[part] = Apply(
                    "in", (Apply("state", (name, bound), kind=kind.item), const(states[sign]))
                )
    changed = question.changed(lambda term: substitute(term, tests))
    if changed.clocks:
        return question
    stop = (
        f"Let {name.name} follow the chain until {describe(clock)}, when it meets {spell_states(targets)}. "
        f"It is in the state {_ARRIVING} at that step, and in {_DONE} ever after."
    )
    return replace(changed, chains={name: chain}, of_start=(), stopping=stop)


def _stopped_chain(chain: MarkovChain, targets: tuple[Value, ...], is_return: bool) -> MarkovChain:
    def merged(chances: Chances) -> Chances:
        return gathered((_ARRIVING if to in targets else to, chance) for to, chance in chances.items())

    rows = {state: merged(row) for state, row in chain.rows.items() if state not in targets}
    rows |= {_ARRIVING: {_DONE: 1}, _DONE: {_DONE: 1}}
    if not is_return:
        return MarkovChain(rows, merged(chain.start))
    moves = ((to, chance * p) for at, chance in chain.start.items() for to, p in chain.rows[at].items())
    return MarkovChain({_SETTING_OUT: merged(gathered(moves)), **rows}, {_SETTING_OUT: 1})
