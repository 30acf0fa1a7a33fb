"""Names that may be one thing typed two ways, which is the commonest reason for an open answer."""

import re
from collections.abc import Iterator
from itertools import combinations

from probwork.model.model import EVENT, Model, Origin
from probwork.model.terms import TRUE, Measure, Term, Variable
from probwork.model.values import Label
from probwork.syntax.words import look_alike

_WHOLE = ("S", "U", "Ω", "total", "everyone", "everything", "sample space", "universe")
_JOINED = re.compile(r" ?([uUn∩]?) ?")
_PAIRS = (
    "pos neg, positive negative, pass fail, passes fails, win lose, wins loses, heads tails, male female, man woman, "
    "boy girl, spam ham, sick healthy, ill healthy, disease healthy, guilty innocent, good defective, good bad, "
    "correct wrong, right wrong, truth lie, fair biased, success failure"
)
_OPPOSITES = [set(pair.split()) for pair in _PAIRS.split(",")]
_MOST_NAMES = 60


def hints(model: Model, term: Term) -> list[str]:
    measures = [measure for each in (term, *(fact.term for fact in model.facts)) for measure in each.measures]
    events = [v for v in model.variables(Origin.STATED) if model.domains[v] is EVENT][-_MOST_NAMES:]
    values = [
        label
        for name in model.names.values()
        if isinstance(name, Variable)
        for label in sorted(name.kind.labels)
    ]
    found = [
        *_wholes(measures),
        *_joined(events),
        *_dice(model),
        *_alike([event.name for event in events], values[:_MOST_NAMES]),
    ]
    if not found and (model.program or model.facts):
        stated = {
            variable
            for fact in model.facts
            for measure in fact.term.measures
            for variable in measure.variables
        }
        new = (v for measure in term.measures for v in measure.variables if v in events and v not in stated)
        found = [f"Nothing above says anything of `{event.name}`." for event in dict.fromkeys(new)]
    return [*found, *_network(model)][:4]


def _wholes(measures: list[Measure]) -> Iterator[str]:
    counted = (measure.operands[0] for measure in measures if measure.name == "n")
    for name in dict.fromkeys(event.name for event in counted if isinstance(event, Variable)):
        if name in _WHOLE:
            yield f"`{name}` is read as one more event. For the total, write `n(all)`."


def _dice(model: Model) -> Iterator[str]:
    for name in (variable.name for variable in model.variables(Origin.STATED)):
        if name in ("d4", "d6", "d8", "d10", "d12", "d20"):
            yield f"`{name}` is read as a name. For a roll of that die, write `1{name}`."


def _joined(events: list[Variable]) -> Iterator[str]:
    names = [event.name.text for event in events]
    for whole in names:
        for first, second in (
            (a, b) for a in names if whole.startswith(a) for b in names if whole.endswith(b)
        ):
            between = _JOINED.fullmatch(whole[len(first) : len(whole) - len(second)])
            if between and first != second and len(first) + len(second) <= len(whole):
                word = "or" if between[1] in ("u", "U") else "and"
                yield f"`{whole}` is read as an event of its own. Did you mean `{first} {word} {second}`?"


def _alike(events: list[Label], values: list[Label]) -> Iterator[str]:
    for one, other in (*combinations(events, 2), *((event, value) for event in events for value in values)):
        if look_alike(one, other):
            yield f"`{one}` and `{other}` are read as different things. If they are one, spell them alike."
        elif {one.casefold(), other.casefold()} in _OPPOSITES:
            yield f"Nothing says that `{other}` is the opposite of `{one}`. If it is, add `partition({one}, {other})`."
        elif any(other == prefix + one or one == prefix + other for prefix in ("non", "non ", "un", "not")):
            short, long = sorted((one, other), key=len)
            yield f"`{long}` is read as an event of its own. Did you mean `not {short}`?"


def _network(model: Model) -> Iterator[str]:
    """Facts that give several variables' tables, one under another or two side by side, look like a network."""
    parents: dict[Variable, set[Variable]] = {}
    for measure in (measure for fact in model.facts for measure in fact.term.measures if measure.name == "P"):
        if len(child := measure.operands[0].variables) != 1:
            return
        parents.setdefault(child[0], set()).update(measure.given.variables)
    is_complete = all(parent in parents for own in parents.values() for parent in own)
    has_tables = any(measure.given != TRUE for fact in model.facts for measure in fact.term.measures)
    are_plain = all(measure.name == "P" for fact in model.facts for measure in fact.term.measures)
    if len(parents) > 2 and is_complete and has_tables and are_plain and _has_every_row(model, parents):
        yield (
            "These facts look like the tables of a Bayesian network. If each variable depends only on those "
            "that it is conditioned on, add the line `network()` below them."
        )


def _has_every_row(model: Model, parents: dict[Variable, set[Variable]]) -> bool:
    rows: dict[Variable, set[Term]] = {child: set() for child in parents}
    for measure in (measure for fact in model.facts for measure in fact.term.measures):
        rows[measure.operands[0].variables[0]].add(measure.given)
    return all(len(rows[child]) >= 2 ** len(own) for child, own in parents.items())
