"""The Bayes table and the Venn diagram."""

from dataclasses import replace
from itertools import islice, product

from probwork import exact
from probwork.answers import Grid, Step
from probwork.answers.figures import Bars, Figure, Venn
from probwork.base.errors import ProbworkError, listing
from probwork.exact import Number
from probwork.measures.joint import impossible
from probwork.model.describe import describe
from probwork.model.model import EVENT, Model, Origin
from probwork.model.terms import TRUE, Term, both, negation
from probwork.pictures.asking import Asker
from probwork.pictures.stages import Stage, plan, subjects, suggested, wording
from probwork.steps import rules
from probwork.syntax import tree

# With no evidence named, there is a table for each thing that could be seen, up to so many.
_MOST_TABLES = 4


def bayes_table(model: Model, call: tree.Call) -> Figure:
    """`table(cause | evidence)`, `table(cause, evidence)`, `table(evidence)` or just `table`."""
    model, terms = subjects(model, call, (*call.arguments, *call.given))
    split = len(call.arguments) if call.given else len(terms) > 1
    causes, named = terms[:split], terms[split:]
    if len(causes) > 1:
        raise ProbworkError(
            "A Bayes table has one cause.", call.span, "Write `show table(cause | evidence)`."
        )
    chosen = plan(model, causes)
    cause, *later = chosen.stages
    if causes and later:
        raise ProbworkError(
            f"`{describe(causes[0])}` is a list.", causes[0].span, f"Name one item: `{cause.name}`."
        )
    if len(named) == 1 and not named[0].kind.truth and not named[0].kind.list:
        seen = _evidence(model, [], plan(model, named).stages[0])
    else:
        seen = _evidence(model, named, later[0] if later and not named and model.condition == TRUE else None)
    asker = Asker(replace(chosen.model, condition=TRUE))
    parts = tuple(part for evidence, name in seen.items() for part in _table(asker, cause, evidence, name))
    return Figure(f"Bayes table for {cause.name}", parts, (*chosen.assumptions, *asker.notes))


def _evidence(model: Model, named: list[Term], stage: Stage | None) -> dict[Term, str]:
    """What each table is given, with its words. A standing condition is part of all of them."""
    _require_events(named)
    seen = [*named] if model.condition == TRUE else [*named, model.condition]
    words = [describe(event) for event in seen]
    if stage is None and seen:
        return {both(*seen): ", ".join(words)}
    if stage is None or len(stage.events) > _MOST_TABLES:
        raise ProbworkError("A Bayes table needs evidence.", mend="Name it: `show table(cause | evidence)`.")
    return {
        both(event, *seen): ", ".join([stage.prefix + name, *words]) for event, name in stage.events.items()
    }


def _require_events(terms: list[Term]) -> None:
    for term in terms:
        if not term.kind.truth:
            mend = f"Say which value, as in `{describe(term)} = …`."
            raise ProbworkError(f"`{describe(term)}` is not an event.", term.span, mend)


def _table(asker: Asker, cause: Stage, evidence: Term, name: str) -> list[Step | Bars]:
    priors = {event: prior for event in cause.events if (prior := asker.chance(event)) != 0}
    likelihoods = {event: asker.chance(evidence, event) for event in priors}
    # A Gaussian feature has a density for its likelihood, and no joint probability that could be asked for.
    joints = [asker.joint((event, evidence), (priors[event], likelihoods[event])) for event in priors]
    known = [joint for joint in joints if joint is not None]
    total = asker.chance(evidence) if None in joints else exact.simplest(exact.total(known))
    posteriors = [asker.chance(event, evidence) for event in priors]
    columns: dict[str, list[Number | str | None]] = {
        "prior": [*priors.values(), 1],
        "likelihood": [*likelihoods.values(), ""],
        "joint": [*joints, total],
        "posterior": [*posteriors, 1],
    }
    if total == 0:
        if None in posteriors:
            raise impossible(evidence)
        # One value of a continuous variable has no probability, and yet it is evidence.
        del columns["likelihood"], columns["joint"]
    labels = [cause.events[event] for event in priors]
    *rows, footer = (
        (label, *(cell if isinstance(cell, str) else asker.shown(cell) for cell in cells))
        for label, *cells in zip([*labels, "total"], *columns.values(), strict=True)
    )
    table = rules.BAYES_TABLE.step(Grid(("", *columns), tuple(rows), footer), title=f"Given {name}")
    heights = [p for p in posteriors if p is not None and not exact.unknowns_in(p)]
    if len(heights) < len(posteriors):
        return [table]
    return [table, Bars(cause.name, "posterior", tuple(zip(labels, heights, strict=True)))]


def venn(model: Model, call: tree.Call) -> Figure:
    model, events = subjects(model, call, call.arguments) if call.arguments else (model, _two_sided(model))
    if len(events) < 2 or len(call.arguments) > 3 or call.given:
        raise ProbworkError(
            "A Venn diagram shows two or three events.", call.span, "Name them: `show venn(A, x > 3)`."
        )
    _require_events(events)
    notes = (
        ("Other events are left out. To choose, name them: `show venn(A, B, C)`.",) if len(events) > 3 else ()
    )
    events, asker = events[:3], Asker(model)
    asker.require_possible_condition()
    size = asker.count if asker.is_counting else asker.chance
    cells = product(*((event, negation(event)) for event in events))
    sizes = (asker.shown(size(both(*cell))) for cell in cells)
    regions = dict(zip(product((True, False), repeat=len(events)), sizes, strict=True))
    names = tuple(wording(model, event) for event in events)
    title = asker.titled(f"Venn diagram of {listing(names)}{', in counts' if asker.is_counting else ''}")
    return Figure(title, (Venn(names, regions),), (*notes, *asker.notes))


def _two_sided(model: Model) -> list[Term]:
    """The stated events, or else one side of each variable that has two."""
    events: list[Term] = [each for each in model.variables(Origin.STATED) if model.domains[each] is EVENT]
    events += (each for each in model.variables(Origin.RESULT) if each.kind.truth)
    if len(events) > 1:
        return events
    pairs = (stage for stage in suggested(model) if len(stage.events) == 2)
    return [next(iter(stage.events)) for stage in islice(pairs, 4)]
