"""An `and` or an `or` of many events, as a chain of short ones.

`any(A1, …, A40)` ties 40 events into one table of 2^40 outcomes. With S2 = A1 or A2, S3 = S2 or A3 and so on,
no table has more than three events, and the bounds are just as tight.
"""

from collections.abc import Sequence
from dataclasses import replace

from probwork.model.model import EVENT, Fact, Origin
from probwork.model.rewrite import substitute
from probwork.model.terms import TRUE, Apply, Measure, Term, Variable
from probwork.model.totals import as_total
from probwork.model.values import Label
from probwork.solvers.facts.setting import Setting

_WIDE = 9
# Each chain over the same events doubles every table.
_MOST_CHAINS = 3


def chained(setting: Setting, questions: Sequence[Term]) -> tuple[Setting, Sequence[Term]]:
    """The same facts and questions, with each wide event replaced by the last link of a chain."""
    terms = (*(fact.term for fact in setting.facts), *questions)
    measures = [measure for term in terms for measure in term.measures]
    # Independence and exclusion have cheaper ways of their own.
    related = {variable for measure in measures if measure.kind.truth for variable in measure.variables}
    wide = dict.fromkeys(
        part
        for measure in measures
        if len(measure.variables) >= _WIDE and related.isdisjoint(measure.variables)
        for part in measure.walk()
        if _is_wide(setting, part)
    )
    if not 0 < len(wide) <= _MOST_CHAINS or not setting.facts:
        return setting, questions
    links: dict[Variable, Term] = {}
    ends = {event: _chain(event, links) for event in wide}
    model = replace(
        setting.model,
        origins={**setting.model.origins, **dict.fromkeys(links, Origin.STATED)},
        domains={**setting.model.domains, **dict.fromkeys(links, EVENT)},
    )
    definitions = (Measure("surely", (Apply("=", link),), TRUE) for link in links.items())
    facts = (
        *(replace(fact, term=substitute(fact.term, ends)) for fact in setting.facts),
        *(Fact(definition, setting.facts[0].span) for definition in definitions),
    )
    return replace(setting, model=model, facts=facts), [substitute(term, ends) for term in questions]


def _is_wide(setting: Setting, term: Term) -> bool:
    operation, events = as_total(term)
    is_plain = all(len(event.variables) == 1 and not event.free_locals for event in events)
    is_stated = all(map(setting.is_stated, term.variables))
    return operation in ("and", "or") and len(term.variables) >= _WIDE and is_plain and is_stated


def _chain(event: Term, links: dict[Variable, Term]) -> Term:
    operation, (so_far, *rest) = as_total(event)
    for operand in rest:
        link = Variable(Label("(so far)"), len(links))
        links[link] = Apply(operation, (so_far, operand))
        so_far = link
    return so_far
