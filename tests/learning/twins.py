"""Slow and obvious naive Bayes and KNN, and tables that are hard on floats."""

from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction

# Each makes one cell. Between them they give ties, huge values, tiny ones and 17-digit decimals.
CELLS = {
    "ties": lambda random: random.randint(1, 3),
    "tenths": lambda random: random.randint(1, 6) / 10,
    "thirds": lambda random: Fraction(random.randint(1, 7), 3),
    "offset": lambda random: 10**9 + random.randint(0, 5) / 10,
    "huge": lambda random: 10**30 + random.randint(0, 5),
    "vast": lambda random: 10**400 * random.randint(1, 5),
    "tiny": lambda random: random.randint(1, 6) * 1e-200,
    "long": lambda random: random.randint(1, 4) * 0.1 + random.randint(0, 2) * 0.2,
    "random": lambda random: random.random(),
    "wild": lambda random: random.choice([1, 2, 3, 1.5, 2.5, 1e12]),
}


def exactly(cell):
    return Fraction(repr(cell)) if isinstance(cell, float) else Fraction(cell)


def precisely(number):
    number = Fraction(number)
    return Decimal(number.numerator) / number.denominator


def greatest(totals, tolerance=Decimal("1e-120")):
    top = max(totals.values())
    return {key for key, total in totals.items() if top - total <= tolerance * max(abs(top), 1)}


def scaled(rows, query, scale):
    columns = []
    for *cells, asked in zip(*rows, query, strict=True):
        cells, asked = list(map(exactly, cells)), exactly(asked)
        mean = sum(cells) / len(cells)
        centre, spread = {
            "none": (0, 1),
            "minmax": (min(cells), (max(cells) - min(cells)) ** 2),
            "zscore": (mean, sum((cell - mean) ** 2 for cell in cells) / len(cells)),
        }[scale]
        unit = precisely(spread or 1).sqrt()
        columns.append([precisely(cell - centre) / unit for cell in (*cells, asked)])
    *points, asked = zip(*columns, strict=True)
    return points, asked


def between(first, second, distance):
    gaps = [abs(a - b) for a, b in zip(first, second, strict=True)]
    if distance == "cosine":
        lengths = (sum(a * a for a in first) * sum(b * b for b in second)).sqrt()
        return round(1 - sum(a * b for a, b in zip(first, second, strict=True)) / lengths, 170)
    if distance == "minkowski(3)":
        return sum(gap**3 for gap in gaps)
    return {
        "euclidean": lambda: sum(gap * gap for gap in gaps).sqrt(),
        "manhattan": lambda: sum(gaps),
        "chebyshev": lambda: max(gaps),
        "hamming": lambda: Decimal(sum(map(bool, gaps))),
    }[distance]()


def places(rows, query, k=5, distance="euclidean", scale="none", ties="share"):
    """Each voting row's share of a place, and its distance, to 140 digits."""
    with localcontext(prec=200):
        points, asked = scaled(rows, query, scale)
        distances = [between(point, asked, distance) for point in points]
    with localcontext(prec=140):
        distances = [+each for each in distances]
    order = sorted(range(len(rows)), key=distances.__getitem__)
    kth = distances[order[k - 1]]
    if ties == "first":
        return {row: (1, distances[row]) for row in order[:k]}
    nearer, tied = (
        [row for row in order if distances[row] < kth],
        [row for row in order if distances[row] == kth],
    )
    share = 1 if ties == "all" else Fraction(k - len(nearer), len(tied))
    return {row: (1 if row in nearer else share, distances[row]) for row in nearer + tied}


def knn_winners(rows, classes, query, weights="uniform", **options):
    voters, totals = places(rows, query, **options), Counter()
    has_zero = any(d == 0 for _, d in voters.values())
    with localcontext(prec=140):
        farthest = max(d for _, d in voters.values())
        for row, (share, d) in voters.items():
            weight = Decimal(1) / classes.count(classes[row]) if weights == "balanced" else 1
            if weights == "distance":
                weight = int(d == 0) if has_zero else farthest / d
            totals[classes[row]] += precisely(share) * weight
        return greatest(totals)


def knn_mean(rows, targets, query, **options):
    voters = places(rows, query, **options)
    return sum(share * exactly(targets[row]) for row, (share, _) in voters.items()) / sum(
        s for s, _ in voters.values()
    )


def log_likelihood(cells, own, value, kind, smoothing, floor):
    """The cells are the whole column's, and `own` the class's. None is a gap."""
    cells, own = ([cell for cell in part if cell is not None] for part in (cells, own))
    if kind == "gaussian":
        own = list(map(exactly, own))
        mean = sum(own) / len(own)
        variance = max(sum((x - mean) ** 2 for x in own) / max(len(own) - 1, 1), floor)
        return -precisely((exactly(value) - mean) ** 2 / (2 * variance)) - precisely(variance).ln() / 2
    if kind == "categorical":
        is_seen = value in cells
        return precisely(
            Fraction(own.count(value) + smoothing) / (len(own) + smoothing * len(set(cells)))
            if is_seen
            else 1
        ).ln()
    vocabulary, chance = set(" ".join(cells).split()), Fraction(1)
    for word in vocabulary:
        if kind == "counts":
            words = " ".join(own).split()
            chance *= (
                Fraction(words.count(word) + smoothing) / (len(words) + smoothing * len(vocabulary))
            ) ** value.split().count(word)
        else:
            present = Fraction(sum(word in text.split() for text in own) + smoothing) / (
                len(own) + 2 * smoothing
            )
            chance *= present if word in value.split() else 1 - present
    return precisely(chance).ln()


def bayes_winners(rows, classes, query, kinds, smoothing=0, floor=0):
    with localcontext(prec=140):
        scores = {}
        for name in set(classes):
            own = [row for row, each in zip(rows, classes, strict=True) if each == name]
            scores[name] = precisely(len(own)).ln() + sum(
                log_likelihood(
                    [row[at] for row in rows], [row[at] for row in own], value, kind, smoothing, floor
                )
                for at, (value, kind) in enumerate(zip(query, kinds, strict=True))
                if value is not None
            )
        possible = {name: score for name, score in scores.items() if score.is_finite()}
        return greatest(possible) if possible else set()


def winners_of(prediction):
    return set(prediction) if isinstance(prediction, tuple) else {prediction} - {None}


def held_out(rows, targets):
    """Each row with its target, after the other rows and their targets."""
    for at, row in enumerate(rows):
        yield rows[:at] + rows[at + 1 :], targets[:at] + targets[at + 1 :], row
