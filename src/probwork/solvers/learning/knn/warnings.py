"""Where nearest neighbours mislead: an outlier, an unbalanced table, or one feature that drowns the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from probwork.answers import Step
from probwork.base.errors import listing
from probwork.model.values import as_rational
from probwork.solvers.learning.knn.poll import Poll
from probwork.solvers.learning.knn.voting import Knn
from probwork.solvers.learning.tables.arrays import ratio
from probwork.solvers.learning.wording import cell_text, counted, named, remarks
from probwork.steps import rules

_PEERS = 4
_MOST_EXAMINED = 30
# A feature drowns the rest if it has this many times their variance, which is 95% of the whole.
_DROWNING = 19
# Up to this many features may drown the rest together, and this many rows be outliers together.
_MOST_TOGETHER = 3
_UNBALANCED = 2
# A target further than this many ranges outside those of its peers is an outlier.
_WILD = 3


def about_model(knn: Knn) -> tuple[Step, ...]:
    return (
        *remarks(rules.SMALL_CLASS, _hopeless_classes(knn)),
        *remarks(rules.UNSCALED, _drowning(knn)),
    )


def about_poll(poll: Poll) -> tuple[Step, ...]:
    return (
        *remarks(rules.OUTLIER, _outliers(poll)),
        *remarks(rules.IMBALANCE, _outnumbered(poll)),
        *about_model(poll.knn),
    )


def _is_plain_vote(knn: Knn) -> bool:
    return not knn.options.regression and knn.options.weights == "uniform"


def _hopeless_classes(knn: Knn) -> Iterator[str]:
    """Even with all its rows among the k, the other places cannot be filled unless a rival draws level."""
    if not _is_plain_vote(knn):
        return
    sizes, k = knn.examples.class_sizes.tolist(), knn.options.k
    small = [
        f"`{cell_text(value)}` has {counted(size, 'row')}"
        for value, size in zip(knn.examples.classes, sizes, strict=True)
        if 0 < size < max(sizes) and sum(min(each, size) for each in sizes) <= k
    ]
    if small:
        yield f"{listing(small)}, so with k = {k} {'they' if small[1:] else 'it'} cannot win, wherever the query lies."
        yield "Use a smaller k, or `weights = balanced`."


def _outnumbered(poll: Poll) -> Iterator[str]:
    knn = poll.knn
    if not _is_plain_vote(knn):
        return
    sizes, classes = knn.examples.class_sizes.tolist(), knn.examples.classes
    winner = poll.winners[0]
    rival = max(
        range(len(sizes)), key=lambda place: ratio(as_rational(poll.tallies[place]), sizes[place] or 1)
    )
    if rival not in poll.winners and sizes[winner] >= _UNBALANCED * sizes[rival] and knn.options.k > 1:
        large, small = cell_text(classes[winner]), cell_text(classes[rival])
        yield (
            f"`{large}` has {counted(sizes[winner], 'row')} and `{small}` only {sizes[rival]:,}, so a large k "
            f"leans to `{large}`. For its size `{small}` has more of the neighbours, and it would win with "
            "`weights = balanced`."
        )


def _drowning(knn: Knn) -> Iterator[str]:
    options, columns = knn.options, knn.examples.rows.columns
    if options.scale != "none" or options.distance.name == "hamming" or len(columns) < 2:
        return
    with np.errstate(all="ignore"):
        variances = np.array([column.floats.var() for column in columns.values()])
        order = np.argsort(-variances)[: np.count_nonzero(variances)]
        rests = variances[order][::-1].cumsum()[::-1][1:]
        # The loudest few drown the rest if even the least of them does.
        is_drowning = (variances[order[:-1]] >= _DROWNING * rests)[:_MOST_TOGETHER]
    if is_drowning.any():
        loudest = order[: is_drowning.argmax() + 1]
        loud = [name for place, name in enumerate(columns) if place in loudest]
        percent = min(int(100 * np.nan_to_num(variances[loudest].sum() / variances.sum(), nan=1)), 99)
        yield (
            f"{named(loud)} {'have' if loud[1:] else 'has'} over {percent}% of the features' total variance, "
            f"so the distances say little of {named(name for name in columns if name not in loud)}."
        )
        yield "If that is only a matter of units, add `scale = zscore` or `scale = minmax`."


def _outliers(poll: Poll) -> Iterator[str]:
    """Voters unlike all their own nearest rows. For a class, only if the verdict changes without them."""
    knn, target = poll.knn, poll.knn.examples.target
    voters = [
        v.row
        for v in poll.voters
        if v.weight and (knn.options.regression or target.codes[v.row] in poll.winners)
    ]
    if len(voters) > _MOST_EXAMINED or len(knn.examples) < _PEERS + 2:
        return
    odd = _strays(knn, voters)
    if not odd or len(knn.examples) - len(odd) < knn.options.k:
        return
    others = Knn(knn.examples.take(np.setdiff1d(np.arange(len(knn.examples)), odd)), knn.options)
    without = Poll(others, poll.cells)
    if knn.options.regression:
        outcome = f"the mean would be about {float(others.mean(without.voters)):.4g}"
    elif set(without.winners) >= set(poll.winners):
        return
    else:
        outcome = (
            f"the verdict would be {listing((cell_text(target.values[at]) for at in without.winners), 'or')}"
        )
    unlike = "far from the values of" if knn.options.regression else "unlike all"
    for row in odd:
        number, value = knn.examples.rows.row_numbers[row], cell_text(target.value(row))
        yield f"Row {number} has `{target.name} = {value}`, {unlike} the{' other' if odd[1:] else ''} rows around it."
    yield f"Without {'them' if odd[1:] else 'it'}, {outcome}. A larger k gives one row less say."


def _strays(knn: Knn, voters: list[int]) -> list[int]:
    """The voters that are outliers. A few of a large class may be so together, if every one of them is."""
    sizes = () if knn.options.regression else knn.examples.class_sizes[knn.examples.target.codes[voters]]
    may_be_island = 1 < len(voters) <= _MOST_TOGETHER and min(sizes, default=0) > 2 * len(voters)
    if may_be_island and len(_unlike_their_peers(knn, voters, fellows=voters)) == len(voters):
        return sorted(voters)
    return _unlike_their_peers(knn, voters)


def _unlike_their_peers(knn: Knn, rows: list[int], fellows: Sequence[int] = ()) -> list[int]:
    """The rows that are unlike their own nearest rows, of which `fellows` do not count."""
    plain = Knn(knn.examples, replace(knn.options, weights="uniform", ties="all"))
    k = min(_PEERS + 2 * len(fellows), len(knn.examples) - 1)
    odd = []
    for batch, ranking in plain.rankings(None, [k], np.array(rows)):
        for at, place in enumerate(batch.tolist()):
            peers = [voter.row for voter in plain.voters(ranking, at, k) if voter.row not in fellows]
            if _is_unlike(knn, rows[place], peers):
                odd.append(rows[place])
    return sorted(odd)


def _is_unlike(knn: Knn, row: int, peers: list[int]) -> bool:
    target = knn.examples.target
    if knn.options.regression:
        values, own = target.floats[peers], target.floats[row]
        return bool(max(values.min() - own, own - values.max()) > _WILD * np.ptp(values) > 0)
    # A class of one or two rows has no crowd for a row to stray from.
    return knn.examples.class_sizes[target.codes[row]] > 2 and target.codes[row] not in target.codes[peers]
