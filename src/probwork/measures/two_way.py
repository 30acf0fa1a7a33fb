"""`dist(X, Y)` where the values can be listed: a two-way table with its margins."""

from probwork import exact
from probwork.answers import Entries, Grid, Worked, maths
from probwork.measures.joint import gathered
from probwork.measures.tables import Distribution, as_cell
from probwork.model.describe import describe
from probwork.model.values import in_order, spell

# Past this, a list of the pairs is easier to read.
_MOST_CELLS = 900


def work(table: Distribution, wants_steps: bool) -> Worked:
    entries = Entries(tuple(table.chances.items()), _with_margins(table) if len(table.terms) == 2 else None)
    return table.worked(entries, table.in_full() if wants_steps else ())


def _with_margins(table: Distribution) -> Grid | None:
    down, across = (gathered((row[at], p) for row, p in table.chances.items()) for at in (0, 1))
    if len(down) * len(across) > _MOST_CELLS:
        return None
    columns = in_order(across)
    rows = (
        (as_cell(x), *(maths.Num(table.chances.get((x, y), 0)) for y in columns), _total(down[x]))
        for x in in_order(down)
    )
    first, second = map(describe, table.terms)
    header = (first, *(f"{second} = {spell(y)}" for y in columns), "Total")
    return Grid(header, tuple(rows), ("Total", *(_total(across[y]) for y in columns), maths.Num(1)))


def _total(chance: exact.Number) -> maths.Math:
    return maths.Num(exact.simplest(chance))
