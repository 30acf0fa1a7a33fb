"""Means and covariances. The mean of a sum is the sum of the means, even if its terms are dependent."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from probwork import exact
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.evaluate import evaluate
from probwork.model.kinds import NUMBER
from probwork.model.rewrite import linear_form, substitute
from probwork.model.terms import TRUE, Apply, For, If, Repeat, Term, Variable, const, separate
from probwork.model.values import as_bag, as_number
from probwork.solvers.experiments.elimination import WeightTable
from probwork.solvers.experiments.plans.flat_program import FlatProgram, fresh
from probwork.solvers.experiments.plans.planner import Planner
from probwork.solvers.experiments.shapes import (
    call,
    is_call,
    is_item,
    is_list,
    item_at,
    unknown_range,
    whole_number,
)

_ARITHMETIC = ("+", "-", "*", "/", "^", "negative", "number")


class ListSum(NamedTuple):
    """A sum over a random list. `of` gives its term for one item."""

    source: Variable
    length: Term
    of: Callable[[Term], Term]

    def at(self, place: int) -> Term:
        return self.of(item_at(self.source, place))


class Moments:
    """The moments of some terms of a flat program, given an event whose chance is `evidence`."""

    def __init__(self, planner: Planner, flat: FlatProgram, given: Term, evidence: Number) -> None:
        self.planner, self.flat, self.given, self.evidence = planner, flat, given, evidence
        self.weight_tables: dict[tuple[Term, ...], WeightTable] = {}

    def whole(self, terms: tuple[Term, ...], flat: FlatProgram | None = None) -> Number:
        """The mean of one term, or the covariance of two, from their joint distribution."""
        weights, total = self.weight_tables[terms] = self.planner.weight_table(
            flat or self.flat, terms, self.given, len(terms)
        )

        def mean(*places: int) -> Number:
            weighted = exact.total(exact.product(row[at] for at in places) * w for row, w in weights.items())
            return exact.divide(weighted, total * self.evidence)

        return mean(0) if len(terms) == 1 else exact.tidy(mean(0, 1) - mean(0) * mean(1))

    def by_parts(self, terms: tuple[Term, ...]) -> Number:
        """The same, from the parts that each term adds up. Those that differ only in place count as one."""
        forms = [linear_form(term, self._opened) for term in terms]
        self.planner.budget.spend(10 * math.prod(map(len, forms)))
        parts = list(dict.fromkeys(part for form in forms for part in form))
        if sum(part.is_random for part in parts) == 1 and not any(map(self._is_summed, parts)):
            return self.whole(terms)
        shapes, known = self._shapes(parts), dict[Any, Number]()

        def mean(*factors: Term) -> Number:
            numbers: dict[Term, int] = {}
            key = tuple(
                (shapes[x][0], *(numbers.setdefault(at, len(numbers)) for at in shapes[x][1]))
                for x in factors
            )
            if key not in known:
                known[key] = self.mean(*factors)
            return known[key]

        if len(terms) == 1:
            return exact.total(factor * mean(part) for part, factor in forms[0].items())
        means = {part: mean(part) for part in parts}
        sources = {part: self.flat.trials_behind([part, self.given]) for part in parts}
        return exact.total(
            a * b * (mean(first, second) - means[first] * means[second])
            for (first, a), (second, b) in product(forms[0].items(), forms[1].items())
            if first.is_random and second.is_random and not sources[first].isdisjoint(sources[second])
        )

    def _is_summed(self, part: Term) -> bool:
        """Whether its mean has a way of its own, which needs no distribution."""
        return bool(self.as_sum(part)) or any(unknown_range(self.flat.definition(x)) for x in part.variables)

    def _shapes(self, parts: list[Term]) -> dict[Term, tuple[int, list[Term]]]:
        """For each part, the places of lists that it looks at, after a number for all the rest of it."""
        blanks: dict[tuple[Term, int], Term] = {}
        shapes, places = [], []
        for part in parts:
            items = list(dict.fromkeys(filter(self._is_place, part.walk())))
            slots = [
                blanks.setdefault((item.parts[0], at), fresh(item.kind)) for at, item in enumerate(items)
            ]
            shapes.append(substitute(part, dict(zip(items, slots, strict=True))))
            places.append(items)
        lists = {items for items, _ in blanks}
        trials = filter(None, map(self.flat.definition, lists))
        if not lists.isdisjoint(self.flat.upstream([self.given, *shapes, *trials])):
            return {part: (number, []) for number, part in enumerate(parts)}
        numbers = {shape: number for number, shape in enumerate(shapes)}
        return {
            part: (numbers[shape], items) for part, shape, items in zip(parts, shapes, places, strict=True)
        }

    def _is_place(self, term: Term) -> bool:
        trial = self.flat.definition(term.parts[0]) if is_item(term) else None
        length = whole_number(trial.parts[0]) if trial and is_list(trial) else None
        return length is not None and 1 <= (whole_number(term.parts[1]) or 0) <= length

    def _opened(self, term: Term) -> Term:
        definition = self.flat.definition(term)
        return term if definition is None or definition.has_trial else definition

    def mean(self, *factors: Term) -> Number:
        """The mean of a product. The places of a list are interchangeable, so its first two speak for all."""
        if factors == (TRUE,):
            return 1
        sums = [self.as_sum(factor) for factor in factors]
        found = [each for each in sums if each]
        others = [factor for each, factor in zip(sums, factors, strict=True) if not each]
        sources = {each.source for each in found}
        if not sources.isdisjoint(self.settings(found, *others)):
            return self.whole((call("*", *factors),))
        if len(found) == 2 and len(sources) == 1:
            return self._mean_of_two_sums(*found)
        return self._at_first_places(
            sources, *others, *(x for each in found for x in (each.length, each.at(1)))
        )

    def _over_unknown_ranges(self, term: Term, lists: set[Variable]) -> Number | None:
        """The mean of a polynomial in picks such as `pick(1..n)`, or in the first items of `lists` of them."""
        picks, ranges = separate((term,), lambda part: not is_call(part, *_ARITHMETIC)), {}
        for pick in picks:
            trial = self.flat.definition(pick.parts[0] if is_item(pick) and pick.parts[0] in lists else pick)
            if ends := unknown_range(trial.body if isinstance(trial, Repeat) else trial):
                ranges[pick] = ends
        if not ranges or len(ranges) < len(picks) or self.given != TRUE:
            return None
        symbols = {pick: sympy.Dummy() for pick in picks}
        mean = exact.to_sympy(as_number(evaluate(term, symbols)))
        if not mean.is_polynomial(*symbols.values()):
            return None
        for pick, (low, high) in ranges.items():
            mean = sympy.summation(mean.expand(), (symbols[pick], low, high)) / (high - low + 1)
        return exact.tidy(sympy.cancel(mean))

    def settings(self, sums: list[ListSum], *others: Term) -> set[Variable]:
        """The variables that sums, other terms and the condition depend on, but for the items summed."""
        trials = [self.flat.definitions[each.source].term for each in sums]
        return (
            self.flat.upstream([self.given, *others, *trials, *(each.of(fresh(NUMBER)) for each in sums)])
            & self.flat.definitions.keys()
        )

    def _at_first_places(self, sources: set[Variable], *factors: Term) -> Number:
        term = call("*", *factors)
        if (by_algebra := self._over_unknown_ranges(term, sources)) is not None:
            return by_algebra
        flat = self.flat.about((term, self.given))
        for source in sources & flat.definitions.keys():
            flat.define(_shortened(flat.definitions[source].term), source)
        return self.whole((term,), flat)

    def _mean_of_two_sums(self, first: ListSum, second: ListSum) -> Number:
        """Of the products of their terms, n are at one place and n(n - 1) at two different ones."""
        mean = partial(self._at_first_places, {first.source})
        pairs = call("*", first.length, call("-", first.length, const(1)))
        together = mean(first.length, first.at(1), second.at(1))
        if self.settings([first, second]):
            return exact.tidy(together + mean(pairs, first.at(1), second.at(2)))
        apart = mean(first.at(1)) * mean(second.at(1))
        if size := self.bag_size(first):
            # Two independent picks are the same item one time in `size`, and otherwise like two draws.
            apart = exact.divide(size * apart - mean(first.at(1), second.at(1)), size - 1)
        return exact.tidy(together + as_number(evaluate(pairs)) * apart)

    def bag_size(self, each: ListSum) -> Number | None:
        """How many items a fixed bag has, if the list is drawn from it without replacement."""
        trial = self.flat.definitions[each.source].term
        return None if isinstance(trial, Repeat) else as_bag(evaluate(trial.parts[1])).size

    def as_sum(self, term: Term) -> ListSum | None:
        if not (isinstance(term, Apply) and term.operation in ("sum", "count")):
            return None
        views, source = list[For](), term.operands[0]
        while isinstance(source, For):
            views.append(source)
            source = source.source
        trial = self.flat.definition(source)
        if trial is None or not is_list(trial) or not isinstance(source, Variable):
            return None
        length = trial.parts[0]
        if whole_number(length) in (0, 1, 2) or (length.is_random and not isinstance(trial, Repeat)):
            return None
        return ListSum(source, length, partial(self._through, views[::-1]))

    def _through(self, views: list[For], item: Term) -> Term:
        if not views:
            return call("number", item)
        view, *later = views
        passes, body = (
            self.flat.simplifier.simplified(x, {view.local: item}) for x in (view.condition, view.body)
        )
        return self.flat.simplifier.rewritten(If(passes, self._through(later, body), const(0), kind=NUMBER))


def _shortened(trial: Term) -> Term:
    """The same random list, with only two items."""
    parts = iter((const(2), *trial.parts[1:]))
    return trial.with_parts(lambda _: next(parts))
