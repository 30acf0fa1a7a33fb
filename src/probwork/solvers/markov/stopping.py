"""Questions that are about a stopped chain.

`P(hitting(X, s) > n)` asks where it is after n steps. A total up to a hitting time counts its visits.
"""

from dataclasses import replace

from probwork.measures.joint import gathered
from probwork.model.chains import Chances, MarkovChain, fixed_value, is_time, spell_states
from probwork.model.describe import describe
from probwork.model.evaluate import evaluate
from probwork.model.kinds import NUMBER, Kind, kind_of_any
from probwork.model.operations import MIRRORED
from probwork.model.rewrite import linear_form, put, substitute
from probwork.model.terms import TRUE, Apply, Const, For, Term, Variable, const
from probwork.model.values import Label, Value, as_list, as_number
from probwork.solvers.markov.reading import Question, states_in

_SETTING_OUT, _ARRIVING, _DONE = map(Label, ("(start)", "(arriving)", "(done)"))


def stopped(question: Question) -> Question:
    return _against_unknowns(_by_visits(question))


def _by_visits(question: Question) -> Question:
    """`sum(cost(X[i]) for i in 0..hitting(X, s) - 1)` is each state's cost times its visits, once s holds the chain."""
    if len(question.clocks) != 1 or (clock := question.clocks[0]).operation != "hitting":
        return question
    name, targets = clock.operands[0], as_list(fixed_value(clock.operands[1]))
    chain = question.chains[name]
    sums = {part: found for part in question.parts() if (found := _as_visits(part, clock, chain, targets))}
    changed = question.changed(lambda term: substitute(term, sums))
    if not sums or changed.states:
        return question
    rows: dict[Value, Chances] = {at: {at: 1} if at in targets else row for at, row in chain.rows.items()}
    stop = f"Hold the chain still once it meets {spell_states(targets)}, and count its visits to the other states."
    return replace(changed.starting(name, replace(chain, rows=rows)), stopping=stop)


def _as_visits(term: Term, clock: Apply, chain: MarkovChain, targets: tuple[Value, ...]) -> Term | None:
    match term:
        case Apply("count" | "sum", (For(source=For() as path) as tests,)) if tests.condition == TRUE:
            each = replace(path, body=put(tests.body, {tests.local: path.body}))
            return _as_visits(replace(term, operands=(each,)), clock, chain, targets)
        case Apply("count" | "sum", (For(source=Apply("range", (Const(0 | 1 as first), last))) as loop,)):
            state, end = Apply("state", (clock.operands[0], loop.local)), linear_form(last)
        case _:
            return None
    if states_in(loop.body) != [state] or loop.condition != TRUE or loop.body.has_trial:
        return None
    amounts = {at: substitute(loop.body, {state: const(at)}) for at in chain.rows}
    if any(amount.is_random or amount.free_locals for amount in amounts.values()):
        return None
    worth = {
        at: int(x) if isinstance(x := evaluate(each), bool) else as_number(x) for at, each in amounts.items()
    }
    adds_nothing_at_end = end == {clock: 1} and all(worth.get(at, 0) == 0 for at in targets)
    left_out = {worth[at] if first and at not in targets else 0 for at in chain.start}
    if not (adds_nothing_at_end or end == {clock: 1, TRUE: -1}) or len(left_out) != 1:
        return None
    parts: list[Term] = [const(-x) for x in left_out if x != 0]
    for amount in dict.fromkeys(x for at, x in worth.items() if x != 0 and at not in targets):
        states = tuple(at for at in worth if worth[at] == amount and at not in targets)
        visits = Apply("visits", (clock.operands[0], const(states)), kind=NUMBER)
        parts.append(visits if amount == 1 else Apply("*", (const(amount), visits), kind=NUMBER))
    return Apply("+", tuple(parts), kind=NUMBER) if parts[1:] else next(iter(parts), const(0))


def _against_unknowns(question: Question) -> Question:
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
