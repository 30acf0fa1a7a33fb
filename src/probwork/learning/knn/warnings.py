"""Where nearest neighbours mislead: an outlier, an unbalanced table, or one feature that drowns the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from probwork.answers import Step
from probwork.errors import listing
from probwork.files.columns import Array
from probwork.learning.knn.poll import Poll
from probwork.learning.knn.voting import Knn
from probwork.learning.tables.arrays import ratio
from probwork.learning.wording import cell_text, counted, named, remarks

_PEERS = 4
_MOST_EXAMINED = 30
_DROWNING = 0.95
_UNBALANCED = 2
# A target further than this many ranges outside those of its peers is an outlier.
_WILD = 3


def about_model(knn: Knn) -> tuple[Step, ...]:
    return (
        *remarks("imbalance", "Warning: k is too large for a small class", _hopeless_classes(knn)),
        *remarks("unscaled", "Warning: one feature drowns the rest", _drowning(knn)),
    )


def about_poll(poll: Poll) -> tuple[Step, ...]:
    return (
        *remarks("outlier", "Warning: an outlier decides this", _outliers(poll)),
        *remarks("imbalance", "Warning: the classes are unbalanced", _outnumbered(poll)),
        *about_model(poll.knn),
    )


def _is_plain_vote(knn: Knn) -> bool:
    return not knn.options.regression and knn.options.weights == "uniform"


def _hopeless_classes(knn: Knn) -> Iterator[str]:
    """Even with all its rows among the k, and the other places spread evenly, such a class is not ahead."""
    if not _is_plain_vote(knn):
        return
    sizes, k = knn.examples.class_sizes.tolist(), knn.options.k
    rivals = sum(map(bool, sizes)) - 1
    small = [
        f"`{cell_text(value)}` has {counted(size, 'row')}"
        for value, size in zip(knn.examples.classes, sizes, strict=True)
        if 0 < size * rivals <= k - size and size < max(sizes)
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
    rival = max(range(len(sizes)), key=lambda place: ratio(poll.tallies[place], sizes[place] or 1))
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
        shares = variances / variances.sum()
    if shares.max() >= _DROWNING and np.count_nonzero(variances) > 1:
        name = list(columns)[int(shares.argmax())]
        yield (
            f"`{name}` has over {min(int(100 * shares.max()), 99)}% of the features' total variance, so the "
            f"distances say little of {named(other for other in columns if other != name)}."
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
    odd = _unlike_their_peers(knn, np.array(voters))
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
    for row in odd:
        unlike = "far from the values of" if knn.options.regression else "unlike every one of"
        yield (
            f"Row {knn.examples.rows.row_numbers[row]} has `{target.name} = {cell_text(target.value(row))}`, "
            f"{unlike} its own {_PEERS} nearest rows."
        )
    yield f"Without {'them' if odd[1:] else 'it'}, {outcome}. A larger k gives one row less say."


def _unlike_their_peers(knn: Knn, rows: Array) -> list[int]:
    target = knn.examples.target
    plain = Knn(knn.examples, replace(knn.options, weights="uniform", ties="all"))
    odd = []
    for batch, ranking in plain.rankings(None, [_PEERS], rows):
        for at, row in enumerate(rows[batch].tolist()):
            peers = [voter.row for voter in plain.voters(ranking, at, _PEERS)]
            if knn.options.regression:
                values, own = target.floats[peers], target.floats[row]
                is_odd = max(values.min() - own, own - values.max()) > _WILD * np.ptp(values) > 0
            else:
                # A class with no more rows than this has no crowd for one of them to stray from.
                is_crowd = knn.examples.class_sizes[target.codes[row]] > 2
                is_odd = is_crowd and target.codes[row] not in target.codes[peers]
            odd += [row] * bool(is_odd)
    return sorted(odd)
