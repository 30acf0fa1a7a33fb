"""Variable elimination on sparse tables: carry out each stage, then sum out what nothing later reads.

Tables that share no variable stay apart until a stage reads from both. Weights are whole numbers over one
total, so no fraction is reduced until the end.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from probwork import exact
from probwork.exact import Number
from probwork.measures.joint import gathered

Row: TypeAlias = tuple[Any, ...]
Rows: TypeAlias = list[tuple[Row, Number]]
# Told how many rows a stage will make, and about how many bits multiplying their weights takes.
Meter: TypeAlias = Callable[["Stage", int, int], None]


class WeightTable(NamedTuple):
    """Each value's probability is its weight over the total. A weight is an `int`, or else a formula."""

    weights: dict[Any, Number]
    total: int = 1

    @classmethod
    def of(cls, chances: Mapping[Any, Number]) -> "WeightTable":
        if not all(map(exact.is_rational, chances.values())):
            return cls({value: exact.to_sympy(chance) for value, chance in chances.items()})
        total = math.lcm(*{chance.denominator for chance in chances.values()})
        return cls({value: p.numerator * (total // p.denominator) for value, p in chances.items()}, total)

    @property
    def is_rational(self) -> bool:
        return all(type(weight) is int for weight in self.weights.values())

    def chances(self) -> dict[Any, Number]:
        return {value: exact.divide(weight, self.total) for value, weight in self.weights.items()}

    def mapped(self, change: Callable[[Any], Any]) -> "WeightTable":
        return WeightTable(
            summed((change(value), weight) for value, weight in self.weights.items()), self.total
        )


NOTHING = WeightTable({})


def certain(value: Any) -> WeightTable:
    return WeightTable({value: 1})


def summed(entries: Iterable[tuple[Any, Number]]) -> dict[Any, Number]:
    """`gathered`, but quick for whole numbers."""
    weights: dict[Any, Number] = {}
    formulas = []
    for key, weight in entries:
        if type(weight) is int:
            weights[key] = weights.get(key, 0) + weight
        else:
            formulas.append((key, weight))
    return gathered([*weights.items(), *formulas]) if formulas else weights


def _terms(weight: Number) -> Sequence[Number]:
    """A long sum is multiplied term by term, or it would nest deeper at each stage. `1 - p` stays whole."""
    if not (exact.is_formula(weight) and weight.is_Add):
        return (weight,)
    is_long = not all(part.is_Atom for term in weight.args for part in term.args)
    return weight.args if is_long else (weight,)


def mixture(
    cases: list[tuple[Row, Number, WeightTable]], total: int, keep: Callable[[Row], Any]
) -> WeightTable:
    """The law of total probability. Each case is a row, its weight and the distribution of what follows it."""
    totals = {weight_table.total for _, _, weight_table in cases}
    common = math.lcm(*totals)
    scales = {each: common // each for each in totals}
    entries = (
        (keep(row + values), scaled * chance)
        for row, weight, weight_table in cases
        for term in _terms(weight)
        for scaled in (term * scales[weight_table.total],)
        for values, chance in weight_table.weights.items()
    )
    return WeightTable(summed(entries), total * common)


@dataclass(eq=False)
class Stage:
    """One step of a calculation: the distribution of what it `writes`, for each value of what it `reads`."""

    reads: tuple[Hashable, ...]
    writes: tuple[Hashable, ...]
    outcomes: Callable[[Row], Any]
    name: Any = None
    known: dict[Row, WeightTable] = field(default_factory=dict)

    def after(self, rows: Rows, total: int, move: "Move", meter: Meter) -> WeightTable:
        keys = [move.read(row) for row, _ in rows]
        self.known |= {key: self.outcomes(key) for key in dict.fromkeys(keys) if key not in self.known}
        cases = [(row, weight, self.known[key]) for (row, weight), key in zip(rows, keys, strict=True)]
        size = sum(len(weight_table.weights) for _, _, weight_table in cases)
        meter(self, size, total.bit_length() * (cases[-1][2].total.bit_length() if cases else 0))
        return mixture(cases, total, move.keep)


@dataclass(eq=False)
class Sure(Stage):
    """A stage with one outcome, a row, or None to drop the case. Finding it takes about `cost` rows' work."""

    cost: int = 1
    # A quicker way for a stage that reads two independent variables, which may decline with None.
    combine: Callable[[WeightTable, WeightTable], WeightTable | None] | None = None

    def after(self, rows: Rows, total: int, move: "Move", meter: Meter) -> WeightTable:
        read, keep = move.read, move.keep
        keys = dict.fromkeys(read(row) for row, _ in rows)
        meter(self, len(keys) * self.cost, 0)
        found = dict(zip(keys, map(self.outcomes, keys), strict=True))
        entries = (
            (keep(row + more), weight) for row, weight in rows if (more := found[read(row)]) is not None
        )
        return WeightTable(summed(entries), total)


class Move(NamedTuple):
    stage: Stage
    joined: tuple[int, ...]
    read: Callable[[Row], Row]
    keep: Callable[[Row], Row]
    can_combine: bool


def _getter(columns: Sequence[Hashable], wanted: Sequence[Hashable]) -> Callable[[Row], Row]:
    places = {column: place for place, column in enumerate(columns)}
    if len(wanted) > 1:
        return itemgetter(*(places[column] for column in wanted))
    start = places[wanted[0]] if wanted else 0
    return itemgetter(slice(start, start + len(wanted)))


class Elimination:
    """Stages in the order that they run. The last one's values are the result, and it reads every table."""

    def __init__(self, inputs: tuple[Hashable, ...], stages: list[Stage], meter: Meter) -> None:
        self.meter = meter
        self.moves: list[Move] = []
        last_read = {column: turn for turn, stage in enumerate(stages) for column in stage.reads}
        tables: dict[int, tuple[Hashable, ...]] = {}
        homes: dict[Hashable, int] = {}
        for turn, stage in enumerate(stages):
            is_last = stage is stages[-1]
            joined = tuple(tables if is_last else dict.fromkeys(homes[c] for c in stage.reads if c in homes))
            held = tuple(column for table in joined for column in tables.pop(table))
            kept = tuple(c for c in held + stage.writes if last_read.get(c, 0) > turn)
            kept = stage.writes if is_last else kept
            read, keep = _getter(inputs + held, stage.reads), _getter(inputs + held + stage.writes, kept)
            can_combine = len(joined) == len(held) == 2 and held == stage.reads and kept == stage.writes
            self.moves.append(Move(stage, joined, read, keep, can_combine))
            tables[turn] = kept
            homes |= dict.fromkeys(kept, turn)

    def run(self, inputs: Row = ()) -> WeightTable:
        tables: dict[int, WeightTable] = {}
        for turn, move in enumerate(self.moves):
            result = tables[turn] = self._advance(move, inputs, [tables.pop(table) for table in move.joined])
        return result

    def _advance(self, move: Move, inputs: Row, tables: list[WeightTable]) -> WeightTable:
        stage = move.stage
        if (
            move.can_combine
            and isinstance(stage, Sure)
            and stage.combine
            and (combined := stage.combine(*tables))
        ):
            return combined
        rows: Rows = [(inputs, 1)]
        total = 1
        for table in tables:
            self.meter(stage, len(rows) * len(table.weights), total.bit_length() * table.total.bit_length())
            rows = [(row + more, weight * p) for row, weight in rows for more, p in table.weights.items()]
            total *= table.total
        return stage.after(rows, total, move, self.meter)
