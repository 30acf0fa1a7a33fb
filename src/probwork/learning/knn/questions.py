"""Nearest neighbours as they are worked by hand: the distances, the ranking, any tie, the vote or the mean."""

from collections.abc import Iterator, Sequence

from probwork import exact
from probwork.answers import Chain, Equation, Grid, Line, Note, Step, Worked, maths
from probwork.answers.maths import Approximate, Math, Num, Text
from probwork.errors import ProbworkError, listing
from probwork.exact import Number
from probwork.inference.wording import name_of
from probwork.learning.evidence import classes_in, one_row
from probwork.learning.examples import verdict
from probwork.learning.knn import warnings
from probwork.learning.knn.measuring import formula
from probwork.learning.knn.poll import Poll
from probwork.learning.knn.voting import Knn
from probwork.learning.wording import cell, cell_text, counted, measured, readable, remarks, with_decimal
from probwork.model.terms import Measure, both
from probwork.model.values import Value

_MOST_ROWS, _MOST_FEATURES, _MOST_TERMS = 20, 6, 12
_LONGEST_EXACT = 16


def work(knn: Knn, measure: Measure) -> Worked:
    if measure.name == "predict":
        return prediction(Poll.of(knn, one_row(knn.options, both(*measure.operands, measure.given))))
    if knn.options.regression:
        raise ProbworkError("Regression takes a mean, and has no vote.", mend="Ask `predict(…)`.")
    poll = Poll.of(knn, one_row(knn.options, measure.given))
    votes = exact.total(poll.tallies[place] for place in classes_in(knn.examples, measure.operands[0]))
    share = Equation(name_of(measure), maths.over(readable(votes), readable(exact.total(poll.tallies))))
    vote = Step("vote", "The vote", (_tallies(poll), with_decimal(share)))
    return Worked(share.formula.value, (*_ranking(poll), vote, *warnings.about_poll(poll)))


def prediction(poll: Poll) -> Worked:
    if poll.knn.options.regression:
        return Worked(poll.knn.mean(poll.voters), (*_ranking(poll), _mean(poll), *warnings.about_poll(poll)))
    winners = [poll.knn.examples.classes[place] for place in poll.winners]
    names = listing(map(cell_text, winners))
    outcome = f"The vote is tied between {names}." if winners[1:] else f"The most votes win: {names}."
    vote = Step("vote", "The vote", (_tallies(poll), Note(outcome)))
    return Worked(verdict(winners), (*_ranking(poll), vote, *warnings.about_poll(poll)))


def _ranking(poll: Poll) -> tuple[Step, ...]:
    return (
        *remarks("knn", "Nearest neighbours", poll.knn.conventions(tuple(poll.cells))),
        *_scaling(poll),
        Step("distances", "Distances, nearest first", tuple(_distances(poll))),
        *remarks("tie", "A tie", _tie(poll)),
    )


def _scaled(poll: Poll, cells: Sequence[Value]) -> list[Number]:
    scaling = poll.knn.space.scaling
    triples = zip(cells, scaling.centres, scaling.spreads, strict=True)
    return [exact.divide(x - centre, exact.sqrt(spread)) for x, centre, spread in triples]


def _scaling(poll: Poll) -> tuple[Step, ...]:
    if poll.knn.options.scale == "none":
        return ()
    centre, spread = ("mean", "SD") if poll.knn.options.scale == "zscore" else ("least", "range")
    scaling, query = poll.knn.space.scaling, list(poll.cells.values())
    parts = zip(poll.cells, scaling.centres, scaling.spreads, query, _scaled(poll, query), strict=True)
    rows = tuple(
        (str(name), measured(c), measured(exact.sqrt(s)), cell(x), Approximate(z))
        for name, c, s, x, z in parts
    )
    grid = Grid(("feature", centre, spread, "query", "scaled"), rows)
    return (Step("scaling", f"Scaling: x becomes (x − {centre}) / {spread}", (grid,)),)


def _distances(poll: Poll) -> Iterator[Line]:
    knn, ranking = poll.knn, poll.ranking
    rows = ranking.rows[0, : min(max(poll.depth, len(poll.voters)), _MOST_ROWS)].tolist()
    keys = ranking.query.keys(0, rows)
    distances = list(map(knn.options.distance.from_key, keys))
    is_scaled, is_narrow = knn.options.scale != "none", len(poll.cells) <= _MOST_FEATURES
    nearest = knn.space.cells(rows[0])
    if is_narrow and not is_scaled and None not in nearest:
        name = Text(f"d to row {knn.examples.rows.row_numbers[rows[0]]}")
        forms = formula(knn.options.distance, list(poll.cells.values()), nearest)
        yield Chain((name, *forms, Approximate(distances[0])))
    ranks, votes = ranking.ranks[0].tolist(), {voter.row: voter.vote for voter in poll.voters}
    columns: list[tuple[str, Sequence[str | Math]]] = [
        ("rank", [str(ranks.index(rank) + 1) for rank in ranks[: len(rows)]]),
        ("row", [str(knn.examples.rows.row_numbers[row]) for row in rows]),
    ]
    for place, feature in enumerate(poll.cells if is_narrow else ()):
        points = [knn.space.cells(row) for row in rows]
        shown: list[str | Math] = [
            Approximate(_scaled(poll, p)[place])
            if is_scaled
            else "?"
            if p[place] is None
            else cell_text(p[place])
            for p in points
        ]
        columns.append((f"{feature}{' scaled' * is_scaled}", shown))
    if knn.options.distance.power == 2:
        columns.append(("d²", list(map(measured, keys))))
    is_decimal = all(type(d) is int for d in distances)
    if is_decimal or all(len(exact.spell(d)) <= _LONGEST_EXACT for d in distances):
        columns.append(("d", [cell(d) if exact.is_rational(d) else Num(d) for d in distances]))
    if not is_decimal:
        columns.append(("decimal", list(map(Approximate, distances))))
    columns.append((str(knn.options.target), [cell_text(knn.examples.target.value(row)) for row in rows]))
    columns.append(
        (
            "weight" if knn.options.regression else "vote",
            [readable(votes[r]) if r in votes else "" for r in rows],
        )
    )
    yield Grid(tuple(name for name, _ in columns), tuple(zip(*(cells for _, cells in columns), strict=True)))
    if len(rows) < len(knn.examples):
        yield Note(f"These are the nearest {len(rows)} of {counted(len(knn.examples), 'row')}.")
    if knn.options.weights == "distance":
        yield Note("Rows at distance 0 take the whole vote." if distances[0] == 0 else "Each row counts 1/d.")
    elif knn.options.weights == "balanced":
        yield Note("Each row counts 1 over the number of rows in its class.")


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
        (cell_text(value), readable(votes), Approximate(exact.divide(votes, total)))
        for value, votes in zip(classes, poll.tallies, strict=True)
        if votes != 0 or len(classes) <= _MOST_FEATURES
    )
    return Grid((str(poll.knn.options.target), "votes", "share"), rows, ("total", readable(total), "1"))


def _mean(poll: Poll) -> Step:
    target, voters = poll.knn.examples.target, [voter for voter in poll.voters if voter.weight]
    values = [cell(target.value(voter.row)) for voter in voters]
    terms = [
        y if v.vote == 1 else maths.times(readable(v.vote), y) for v, y in zip(voters, values, strict=True)
    ]
    added = maths.plus(*terms)
    top = added if len(terms) <= _MOST_TERMS else maths.known("Σ weight × value", measured(added.value))
    mean = maths.over(top, readable(exact.total(voter.vote for voter in voters)))
    return Step("mean", "The mean", (with_decimal(Equation(Text(str(target.name)), mean)),))
