"""Which method answers which measure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import sympy

from probwork import exact, experiments
from probwork.answers import Entries, Grid, Note, Step, Worked
from probwork.distributions import independence
from probwork.distributions.calculus.regions import SIGNS, Condition
from probwork.distributions.calculus.symbols import Expr, Result, in_order
from probwork.distributions.calculus.tidying import neat
from probwork.distributions.calculus.unevaluated import OpenIntegral, OpenSum
from probwork.distributions.errors import Unsolved
from probwork.distributions.finiteness import where_finite
from probwork.distributions.laws.discrete import Binomial, Hypergeometric
from probwork.distributions.laws.law import shown
from probwork.distributions.moments import moment
from probwork.distributions.population import Population, Reader, Share, Total
from probwork.distributions.probabilities import opening_steps, probability
from probwork.distributions.profiles import plain_law
from probwork.distributions.reading.scripts import FINITE, TABLES, Script, listed, running, without_copies
from probwork.distributions.requiring import written_in
from probwork.distributions.shapes import is_spread, shape
from probwork.distributions.steps.finishing import joined
from probwork.distributions.updating import updated
from probwork.errors import LimitError, NeedsValue, listing
from probwork.exact import is_zero
from probwork.exact.conditions import Proviso
from probwork.measures.joint import WIDTH, Table, gathered
from probwork.measures.summaries import OF_WHOLE_DISTRIBUTION, summarise
from probwork.model.describe import describe, describe_condition
from probwork.model.model import Fact, Model
from probwork.model.provisos import as_proviso
from probwork.model.terms import TRUE, Measure, Term, unknowns_in
from probwork.model.values import Value, spell
from probwork.source import NOWHERE
from probwork.steps import rules

Found = TypeVar("Found")
_MOST_ROWS = 30
_MEANINGS = {
    "Bernoulli": "1 with probability p, and 0 otherwise.",
    "Binomial": Binomial.convention,
    "Hypergeometric": Hypergeometric.convention,
}


def _either_way(
    model: Model, terms: tuple[Term, ...], ours: Callable[[Reader], Found], theirs: Callable[[Script], Found]
) -> Found:
    """By the distributions' own formulas if they serve, and otherwise with the finite ones as picks."""
    script = without_copies(Script.of(model.program, terms))
    names = {trial.name for trial in script.trials}

    def by_picks() -> Found:
        return theirs(listed(script, FINITE)) if script.is_finite else ours(Reader(model, work, lists=True))

    if names <= set(TABLES):
        return by_picks()
    try:
        return ours(Reader(model, work))
    except (Unsolved, NeedsValue, LimitError) as refusal:
        if names.isdisjoint(("Binomial", "Hypergeometric")) and not script.is_finite:
            raise
        try:
            return by_picks()
        except LimitError as limit:
            # The first limit speaks of the distribution that the user named, and not of picks.
            raise (refusal if isinstance(refusal, LimitError) else limit) from None


def joint(model: Model, terms: tuple[Term, ...]) -> Table:
    model, _ = _with_needs(model, terms)

    def ours(reader: Reader) -> Table:
        totals = _rows(reader.population(TRUE, terms))
        return gathered(
            (row, p * WIDTH**n) for row, total in totals.items() for n, p in total.by_widths.items()
        )

    return _either_way(model, terms, ours, lambda s: experiments.joint(running(model, s.program), s.terms))


def _rows(population: Population) -> dict[tuple[Value, ...], Total]:
    if any(isinstance(symbol, Result) for case in population.cases for symbol in unknowns_in(case.values)):
        raise Unsolved(
            "This needs a list of a variable's values, and an endless or continuous one has none.",
            mend="Use an event, such as `X > 3`, in its place.",
        )
    rows: dict[tuple[Value, ...], list[Share]] = {}
    for share in population.whole.shares:
        rows.setdefault(tuple(map(exact.tidy, share.case.values)), []).append(share)
    return {row: Total(tuple(shares), population.known) for row, shares in rows.items()}


def _sizes(population: Population) -> Table:
    """The table of a population's terms, not yet divided by the size of its event."""
    sizes = ((row, total.at(population.widths)) for row, total in _rows(population).items())
    return {row: exact.tidy(size) for row, size in sizes if not is_zero(size)}


def work(model: Model, measure: Measure) -> Worked:
    model, needs = _with_needs(model, measure.parts)

    def theirs(script: Script) -> Worked:
        parts = iter(script.terms)
        found = experiments.work(running(model, script.program), measure.with_parts(lambda _: next(parts)))
        return replace(found, steps=(*_conventions(model, measure), *found.steps))

    found = _either_way(model, measure.parts, partial(where_finite, _work, measure), theirs)
    return replace(found, where=(*needs, *found.where))


def _with_needs(model: Model, terms: tuple[Term, ...]) -> tuple[Model, list[Proviso]]:
    """The model with what the trials inside a question need of their unknowns, and those needs."""
    needs = [need for need in dict.fromkeys(written_in(Reader(model, work), terms)) if need.unknowns]
    provisos = [_as_bound(proviso) for proviso in map(as_proviso, needs) if proviso is not None]
    return model.with_facts([Fact(need, NOWHERE) for need in needs]) if needs else model, provisos


def _as_bound(proviso: Proviso) -> Proviso:
    """`n ≥ 1` in place of `n − 1 ≥ 0`."""
    is_inequality = proviso.is_Relational and proviso.rel_op in SIGNS
    return Condition(proviso.lhs - proviso.rhs, SIGNS[proviso.rel_op]).relation if is_inequality else proviso


def by_cases(model: Model, measure: Measure) -> Worked:
    """Where results with few values are compared with unknowns: each value in turn, which holds for any unknown."""
    reader = Reader(model, work, lists=True)
    return _work(reader, measure)


def _conventions(model: Model, measure: Measure) -> list[Step]:
    trials = {trial.name: trial for trial in Script.of(model.program, measure.parts).trials}
    return [
        rules.FAMILY.step(Note(_MEANINGS[name]), title=describe(t))
        for name, t in trials.items()
        if name != "pmf"
    ]


def _work(reader: Reader, measure: Measure) -> Worked:
    reader, measure, updates = updated(reader, measure)
    if measure.name == "P":
        found = probability(reader, measure)
    elif measure.name in ("E", "Var", "SD", "Cov", "Corr"):
        found = moment(reader, measure)
    elif "independent" in measure.name:
        found = _independent(reader, measure)
    else:
        terms = measure.operands[:1] if measure.name in OF_WHOLE_DISTRIBUTION else measure.operands
        population = reader.population(measure.given, terms)
        population.refuse_impossible()
        is_whole = measure.name in OF_WHOLE_DISTRIBUTION and is_spread(population)
        # A table of several finite counts is the experiments' work, and they are quicker at it.
        is_theirs = not reader.lists and Script.of(reader.model.program, measure.parts).is_finite
        if is_whole and not (is_theirs and not plain_law(population) and not _has_unknown_ends(population)):
            found = shape(reader, measure, population)
        else:
            found = _from_table(measure, population)
    value = _with_digits(found.value) if exact.is_number(found.value) else found.value
    steps = joined((*updates, *found.steps)) if reader.model.wants_steps else ()
    notes = found.notes if measure.name == "dist" else (*found.notes, *_many_pieces(value))
    return Worked(
        value, steps, (*notes, *reader.notes), tuple(reader.provisos.where), tuple(reader.provisos.only_for)
    )


def _many_pieces(value: object) -> tuple[str, ...]:
    if not isinstance(value, sympy.Piecewise):
        return ()
    names = in_order({symbol for piece in value.args for symbol in piece.cond.free_symbols})
    note = f"For one formula, state where {listing(names)} lie, as in `{names[0]} > 0`."
    return (note,) * (len(names) > 1 and len(value.args) > 2)


def _has_unknown_ends(population: Population) -> bool:
    laws = (law for case in population.cases for law in case.mass.laws.values())
    return any(not isinstance(s, Result) for law in laws for end in law.ends for s in end.free_symbols)


def _with_digits(value: Expr) -> Expr:
    """The value, once it is known that any sum or integral left in it has a decimal."""
    number = exact.to_sympy(value)
    if number.has(sympy.nan, sympy.zoo, sympy.I):
        raise Unsolved("This could not be worked out, as a part of it is infinite or has no value.")
    if number.has(OpenSum, OpenIntegral) and not number.free_symbols:
        exact.significant(number, 20)
    return exact.tidy(number)


def _from_table(measure: Measure, population: Population) -> Worked:
    sizes = {(*row, True): size for row, size in _sizes(population).items()}
    value = summarise(replace(measure, given=TRUE), lambda _: sizes)
    if isinstance(value, Entries):
        value = Entries(tuple((x, exact.tidy(neat(exact.to_sympy(p)))) for x, p in value.rows))
    steps = opening_steps(measure, population)
    header = (
        *map(describe, (measure.operands + measure.across)[: len(next(iter(sizes))) - 1]),
        "probability",
    )
    rows = ((*map(spell, row[:-1]), shown(neat(size / population.size))) for row, size in sizes.items())
    grid = (
        Grid(header, tuple(rows)) if len(sizes) <= _MOST_ROWS else Note(f"There are {len(sizes):,} values.")
    )
    given = describe_condition(measure)
    steps.append(
        rules.DISTRIBUTION.step(
            grid, title=f"The probability of each value{f', given {given}' * bool(given)}"
        )
    )
    return Worked(neat(value) if isinstance(value, sympy.Expr) else value, tuple(steps))


def _independent(reader: Reader, measure: Measure) -> Worked:
    if independence.are_apart(reader.model.program, measure):
        reader.population(measure.given).refuse_impossible()
        return independence.apart(measure)
    population = reader.population(measure.given, measure.operands + measure.across)
    if not any(isinstance(s, Result) for case in population.cases for s in unknowns_in(case.values)):
        return _from_table(measure, population)
    return independence.by_covariance(
        reader,
        measure,
        lambda terms, given: _sizes(reader.population(given, terms)),
        lambda asked: exact.to_sympy(moment(reader, asked).value),
    )
