"""A network from a BIF file, with every table checked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from pathlib import Path

from probwork import exact
from probwork.base import limits
from probwork.base.errors import ProbworkError, did_you_mean, listing
from probwork.base.source import Span
from probwork.exact import Rational
from probwork.files.bif import Row, Table, fault, read_bif
from probwork.files.reading import read_bytes
from probwork.model.kinds import kind_of_any
from probwork.model.model import Domain, Model, Origin
from probwork.model.network import Network, Node, parents_first
from probwork.model.terms import Variable
from probwork.model.values import Label, Value, spell

# A program that computes in single precision may miss 1 by this much, however many digits it prints.
_TOLERANCE = Fraction(1, 10**6)
_DECIMAL = re.compile(r"0?\.([0-9]{1,30})")


def with_file(model: Model, path: Path) -> Model:
    network = _Reader(read_bytes(path), path.name).network()
    if taken := [variable.name for variable in network.nodes if variable.name in model.names]:
        raise ProbworkError(
            f"The network has a variable `{taken[0]}`, and that name is in use.",
            mend="Load the network first.",
        )
    model = model.with_variables(Origin.NODE, ((variable.name, variable.kind) for variable in network.nodes))
    domains = {variable: Domain(node.values) for variable, node in network.nodes.items()}
    return replace(model, network=network, domains={**model.domains, **domains})


@lru_cache(maxsize=4096)
def _state(text: str) -> Value:
    if text.casefold() in ("true", "false"):
        return text.casefold() == "true"
    number = exact.read_number(text)
    return Label(text) if number is None or "%" in text or "/" in text else number


class _Reader:
    def __init__(self, saved: bytes, name: str) -> None:
        self.bif = read_bif(saved, name)
        self.variables: dict[Label, Variable] = {}
        self.values: dict[Variable, tuple[Value, ...]] = {}
        self.rescaled: dict[Label, None] = {}
        self._rows_read: dict[tuple[str, ...], tuple[tuple[Rational, ...], bool]] = {}
        for word, states, span in self.bif.variables:
            self._declare(Label(word), states, span)

    def _declare(self, name: Label, states: list[str], span: Span) -> None:
        values = tuple(map(_state, states))
        if name in self.variables or len(set(values)) < len(values):
            twice = f"`{name}`" if name in self.variables else f"a state of `{name}`"
            raise fault(span, f"{twice} is declared twice.", "Letter case does not tell long names apart.")
        self.variables[name] = Variable(name, kind=kind_of_any(values))
        self.values[self.variables[name]] = values

    def network(self) -> Network:
        nodes: dict[Variable, Node] = {}
        for table in self.bif.tables:
            node = self._node(table)
            if nodes.setdefault(node.variable, node) is not node:
                raise fault(table.span, f"`{table.child}` has a second table.", "Keep one.")
        for word, _, span in self.bif.variables:
            if self.variables[Label(word)] not in nodes:
                raise fault(span, f"`{word}` has no table.", f"Add a block `probability ( {word} ) {{ … }}`.")
        order = parents_first({variable: node.parents for variable, node in nodes.items()})
        note = f"Some rows of {listing(self.rescaled, most=4)} miss 1 by their rounding, and were rescaled."
        notes = (*self.bif.notes, note) if self.rescaled else self.bif.notes
        return Network({variable: nodes[variable] for variable in order}, notes=notes)

    def _variable(self, name: str, span: Span) -> Variable:
        if Label(name) not in self.variables:
            raise fault(span, f"`{name}` is not declared.", did_you_mean(name, map(str, self.variables)))
        return self.variables[Label(name)]

    def _node(self, table: Table) -> Node:
        variable, *parents = (self._variable(name, table.span) for name in (table.child, *table.parents))
        if len(set(parents)) < len(parents):
            raise fault(table.span, f"a parent of `{table.child}` is named twice.")
        limits.NETWORK_TABLE.check(
            exact.product(len(self.values[v]) for v in (variable, *parents)), f"`{table.child}`"
        )
        rows: dict[tuple[Value, ...], tuple[Rational, ...] | None] = dict.fromkeys(
            product(*map(self.values.__getitem__, parents))
        )
        for key, row in self._keyed(table, list(rows)):
            if key not in rows or rows[key] is not None:
                why = (
                    "is given twice"
                    if key in rows
                    else f"does not name a state of each of {listing(table.parents)}"
                )
                raise fault(row.span, f"the row ({', '.join(map(spell, key))}) of `{table.child}` {why}.")
            rows[key] = self._chances(row, variable)
        default = next((self._chances(row, variable) for row in table.rows if row.given == "default"), None)
        for key in (key for key, chances in rows.items() if chances is None and default is None):
            raise fault(
                table.span, f"`{table.child}` has no row for ({', '.join(map(spell, key))}).", "Add it."
            )
        return Node(
            variable,
            self.values[variable],
            tuple(parents),
            {key: chances or default or () for key, chances in rows.items()},
        )

    def _keyed(self, table: Table, keys: list[tuple[Value, ...]]) -> Iterator[tuple[tuple[Value, ...], Row]]:
        """Each row under its parents' states. A `table` lists every row's first entry, then every second."""
        for row in table.rows:
            if isinstance(row.given, tuple):
                states = (" ".join(row.given),) if len(table.parents) == 1 else row.given
                yield tuple(map(_state, states)), row
            elif row.given == "table":
                yield from (
                    (key, replace(row, numbers=row.numbers[place :: len(keys)]))
                    for place, key in enumerate(keys)
                )

    def _chances(self, row: Row, variable: Variable) -> tuple[Rational, ...]:
        if len(row.numbers) != len(self.values[variable]):
            count = len(self.values[variable])
            raise fault(
                row.span,
                f"`{variable.name}` has {count} states, and this row has {len(row.numbers)} numbers.",
            )
        if (texts := tuple(row.numbers)) not in self._rows_read:
            self._rows_read[texts] = _read_row(row, variable)
        chances, is_rescaled = self._rows_read[texts]
        if is_rescaled:
            self.rescaled[variable.name] = None
        return chances


def _read_row(row: Row, variable: Variable) -> tuple[tuple[Rational, ...], bool]:
    chances = []
    for text in row.numbers:
        chance = exact.read_number(text)
        if chance is None or chance < 0:
            what = "is not a number" if chance is None else "is negative"
            raise fault(row.span, f"the entry {text} for `{variable.name}` {what}.")
        chances.append(chance)
    total = exact.total(chances)
    gap = exact.absolute(total - 1)
    if gap > _TOLERANCE and not _is_rounding(gap, row.numbers):
        raise fault(
            row.span, f"this row of `{variable.name}` adds up to {exact.decimal(total, 8)[0]}, not 1."
        )
    return tuple(chances if total == 1 else (exact.divide(chance, total) for chance in chances)), total != 1


def _is_rounding(gap: Rational, numbers: list[str]) -> bool:
    """Whether rounding to the row's decimal places can leave this gap, at half a unit for each entry.

    With few places a slip is likelier, so `0.5, 0.4`, `0.25, 0.74` and `0.8, 0.1, 0.09` do not pass.
    """
    places = [len(decimal[1]) for decimal in map(_DECIMAL.fullmatch, numbers) if decimal]
    finest = max(places, default=0)
    most = Fraction(len(places), 2 * 10**finest)
    return gap <= most if finest > 2 else set(places) == {2} and gap < most
