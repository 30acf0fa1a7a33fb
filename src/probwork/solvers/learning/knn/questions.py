"""Nearest neighbours as they are worked by hand: the distances, the ranking, any tie, the vote or the mean."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias, cast

from probwork import exact
from probwork.answers import Chain, Equation, Grid, Line, Note, Step, Worked, maths
from probwork.answers.maths import Approximate, Math, Num, Text
from probwork.base.errors import ProbworkError, listing
from probwork.exact import Number
from probwork.model.terms import Measure, both
from probwork.model.values import Value, as_number, as_rational
from probwork.solvers.learning.evidence import classes_in, one_row
from probwork.solvers.learning.knn import warnings
from probwork.solvers.learning.knn.distances import Distance
from probwork.solvers.learning.knn.measuring import formula
from probwork.solvers.learning.knn.poll import Poll
from probwork.solvers.learning.knn.voting import Knn
from probwork.solvers.learning.wording import (
    as_grid,
    cell,
    cell_text,
    counted,
    is_brief_decimal,
    measured,
    remarks,
    with_decimal,
)
from probwork.steps import rules
from probwork.steps.terms import name_of

_MOST_ROWS, _MOST_FEATURES, _MOST_TERMS = 20, 6, 12
_LONGEST_EXACT = 16
_Column: TypeAlias = tuple[str, Sequence[str | Math]]


def work(knn: Knn, measure: Measure, wants_steps: bool) -> Worked:
    if measure.name == "predict":
        poll = Poll.of(knn, one_row(knn.options, both(*measure.operands, measure.given)))
        return prediction(poll) if wants_steps else Worked(poll.prediction, ())
    if knn.options.regression:
        raise ProbworkError("Regression takes a mean, and has no vote.", mend="Ask `predict(…)`.")
    poll = Poll.of(knn, one_row(knn.options, measure.given))
    votes = exact.total(poll.tallies[place] for place in classes_in(knn.examples, measure.operands[0]))
    share = Equation(name_of(measure), maths.over(Num(votes), Num(exact.total(poll.tallies))))
    if not wants_steps:
        return Worked(share.formula.value, ())
    vote = rules.VOTE.step(_tallies(poll), with_decimal(share))
    return Worked(share.formula.value, (*_ranking(poll), vote, *warnings.about_poll(poll)))


def prediction(poll: Poll) -> Worked:
    outcome = _mean(poll) if poll.knn.options.regression else _vote(poll)
    return Worked(poll.prediction, (*_ranking(poll), outcome, *warnings.about_poll(poll)))


def _vote(poll: Poll) -> Step:
    names = listing(cell_text(poll.knn.examples.classes[place]) for place in poll.winners)
    outcome = f"The vote is tied between {names}." if poll.winners[1:] else f"The most votes win: {names}."
    return rules.VOTE.step(_tallies(poll), Note(outcome))


def _ranking(poll: Poll) -> tuple[Step, ...]:
    return (
        *remarks(rules.KNN, poll.knn.conventions(tuple(poll.cells))),
        *_scaling(poll),
        rules.DISTANCES.step(*_distances(poll)),
        *remarks(rules.TIE, _tie(poll)),
    )


def _scaled(poll: Poll, cells: Sequence[Value | None]) -> list[Number]:
    scaling = poll.knn.space.scaling
    triples = zip(cells, scaling.centres, scaling.spreads, strict=True)
    return [exact.divide(as_rational(x) - centre, exact.sqrt(spread)) for x, centre, spread in triples]


def _scaling(poll: Poll) -> tuple[Step, ...]:
    if poll.knn.options.scale == "none":
        return ()
    centre, spread = ("mean", "SD") if poll.knn.options.scale == "zscore" else ("least", "range")
    scaling, query = poll.knn.space.scaling, list(poll.cells.values())
    parts = zip(poll.cells, scaling.centres, scaling.spreads, query, _scaled(poll, query), strict=True)
    rows = tuple(
        (str(name), measured(c), measured(exact.sqrt(s)), cell(as_number(x)), Approximate(z))
        for name, c, s, x, z in parts
    )
    table = Grid(("feature", centre, spread, "query", "scaled"), rows)
    return (rules.SCALING.step(table, title=f"Scaling: x becomes (x − {centre}) / {spread}"),)


def _distances(poll: Poll) -> Iterator[Line]:
    knn, ranking = poll.knn, poll.ranking
    rows = ranking.rows[0, : min(max(poll.depth, len(poll.voters)), _MOST_ROWS)].tolist()
    keys = ranking.query.keys(0, rows)
    distances = list(map(knn.options.distance.from_key, keys))
    is_narrow = len(poll.cells) <= _MOST_FEATURES
    nearest = knn.space.cells(rows[0])
    if is_narrow and knn.options.scale == "none" and None not in nearest:
        name = Text(f"d to row {knn.examples.rows.row_numbers[rows[0]]}")
        forms = formula(knn.options.distance, list(poll.cells.values()), cast("Sequence[Value]", nearest))
        yield Chain((name, *forms, Approximate(distances[0])))
    ranks = ranking.ranks[0].tolist()
    columns: list[_Column] = [
        ("rank", [str(ranks.index(rank) + 1) for rank in ranks[: len(rows)]]),
        ("row", [str(knn.examples.rows.row_numbers[row]) for row in rows]),
        *(_coordinates(poll, rows) if is_narrow else ()),
        *_lengths(knn.options.distance, keys, distances, len(poll.cells)),
        *_votes(poll, rows),
    ]
    headings, cells = zip(*columns, strict=True)
    yield as_grid(headings, zip(*cells, strict=True))
    if len(rows) < len(knn.examples):
        yield Note(f"These are the nearest {len(rows)} of {counted(len(knn.examples), 'row')}.")
    if knn.options.weights == "distance":
        is_taken = distances[0] == 0 and knn.options.falloff.has_pole
        yield Note(
            "Rows at distance 0 take the whole vote."
            if is_taken
            else f"Each row counts {knn.options.falloff}."
        )
    elif knn.options.weights == "balanced":
        yield Note("Each row counts 1 over the number of rows in its class.")


def _coordinates(poll: Poll, rows: list[int]) -> Iterator[_Column]:
    points = list(map(poll.knn.space.cells, rows))
    for place, feature in enumerate(poll.cells):
        if poll.knn.options.scale == "none":
            yield str(feature), ["?" if p[place] is None else cell_text(p[place]) for p in points]
        else:
            yield f"{feature} scaled", [Approximate(_scaled(poll, point)[place]) for point in points]


def _lengths(
    distance: Distance, keys: list[Number], distances: list[Number], features: int
) -> Iterator[_Column]:
    """The distances squared, as surds if those are short, and as decimals if they are not decimals already."""
    if distance.power == 2 and features > 1:
        yield "d²", list(map(measured, keys))
    are_decimals = all(map(is_brief_decimal, distances))
    has_surds = not are_decimals and all(len(exact.spell(d)) <= _LONGEST_EXACT for d in distances)
    if are_decimals or has_surds:
        yield "d", list(map(cell, distances))
    if not are_decimals:
        yield "decimal" if has_surds else "d", list(map(Approximate, distances))


def _votes(poll: Poll, rows: list[int]) -> Iterator[_Column]:
    target, votes = poll.knn.examples.target, {voter.row: Num(voter.vote) for voter in poll.voters}
    yield str(target.name), [cell_text(target.value(row)) for row in rows]
    yield "weight" if poll.knn.options.regression else "vote", [votes.get(row, "") for row in rows]


def _tie(poll: Poll) -> Iterator[str]:
    k, ranks = poll.knn.options.k, poll.ranking.ranks[0]
    tied = poll.ranking.rows[0][ranks == ranks[k - 1]]
    left = k - int((ranks < ranks[k - 1]).sum())
    if len(tied) > left:
        outcomes = {
            "share": f"each gets {exact.spell(poll.voters[-1].place)} of a place",
            "first": "the earlier in the table go first",
            "all": "they all count",
        }
        rows = listing(poll.knn.examples.rows.row_numbers[tied].tolist())
        places = "the last place" if left == 1 else f"the last {left} places"
        yield f"Rows {rows} are equally far and compete for {places}, so {outcomes[poll.knn.options.ties]}."


def _tallies(poll: Poll) -> Grid:
    classes, total = poll.knn.examples.classes, exact.total(poll.tallies)
    rows = tuple(
        (cell_text(value), Num(votes), Approximate(exact.divide(votes, total)))
        for value, votes in zip(classes, poll.tallies, strict=True)
        if votes != 0 or len(classes) <= _MOST_FEATURES
    )
    return Grid((str(poll.knn.options.target), "votes", "share"), rows, ("total", Num(total), "1"))


def _mean(poll: Poll) -> Step:
    target, voters = poll.knn.examples.target, [voter for voter in poll.voters if voter.weight]
    values = [cell(as_rational(target.value(voter.row))) for voter in voters]
    terms = [y if v.vote == 1 else maths.times(Num(v.vote), y) for v, y in zip(voters, values, strict=True)]
    added = maths.plus(*terms)
    top = added if len(terms) <= _MOST_TERMS else maths.known("Σ weight × value", measured(added.value))
    mean = maths.over(top, Num(exact.total(voter.vote for voter in voters)))
    return rules.MEAN_OF_NEIGHBOURS.step(with_decimal(Equation(Text(str(target.name)), mean)))
