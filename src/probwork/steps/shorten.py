"""Long sums, lists and tables, cut to their ends."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

from probwork.answers import Grid, maths
from probwork.answers.maths import Known, Math, Minus, Num, Text

Row: TypeAlias = tuple[str | Math, ...]
MOST_ROWS = 13
# Terms of a sum, factors of a product or items of a list that are all shown.
MOST_TERMS = 8


def abridged(math: Math) -> Math:
    """The formula with the middle of each long sum or product shown as `…`. Its value stays the same."""
    if not isinstance(math, maths.Sum | maths.Product) or len(parts := math.parts) <= MOST_TERMS:
        return math.with_parts(abridged)
    join = maths.plus if isinstance(math, maths.Sum) else maths.times
    hidden = parts[3:-1]
    taken = [part.term for part in hidden if isinstance(part, Minus)]
    dots = (
        Minus(_dots(join(*taken)))
        if join is maths.plus and len(taken) == len(hidden)
        else _dots(join(*hidden))
    )
    return join(*map(abridged, parts[:3]), dots, abridged(parts[-1]))


def _dots(hidden: Math) -> Math:
    """Dots that are worth all that they stand for, if that is known."""
    try:
        return Known(Text("…"), Num(hidden.value, "…"))
    except TypeError:
        return Text("…")


def long_sum(terms: Sequence[Math]) -> Math:
    return abridged(maths.plus(*terms))


def long_product(factors: Sequence[Math]) -> Math:
    return abridged(maths.times(*factors))


def long_list(words: Sequence[str]) -> list[str]:
    return list(words) if len(words) <= MOST_TERMS else [*words[:3], "…", words[-1]]


def places_shown(count: int, around: int = 0) -> list[int]:
    """A long table keeps both its ends, and the rows `around` one place."""
    if count <= MOST_ROWS:
        return list(range(count))
    return sorted({0, 1, 2, *range(max(around - 2, 0), min(around + 3, count)), count - 2, count - 1})


def grid(header: Row, count: int, row: Callable[[int], Row], footer: Row = (), around: int = 0) -> Grid:
    """A table of so many rows, of which only those that are shown are worked out."""
    rows: list[Row] = []
    for before, place in pairwise([-1, *places_shown(count, around)]):
        if place > before + 1:
            rows.append(("…",) * len(header))
        rows.append(row(place))
    return Grid(header, tuple(rows), footer)
