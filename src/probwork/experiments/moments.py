"""Means and covariances. The mean of a sum is the sum of the means, however its terms depend on each other."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from probwork import exact
from probwork.exact import Number
from probwork.experiments.lists import is_list
from probwork.experiments.planning import Planner
from probwork.experiments.sheet import Sheet, fresh
from probwork.experiments.simplifying import call, item_at, linear, whole_number
from probwork.experiments.statistics import is_item
from probwork.model.evaluate import evaluate
from probwork.model.kinds import NUMBER
from probwork.model.terms import TRUE, Apply, Const, For, If, Repeat, Term, Variable, const, substitute
from probwork.model.values import as_bag


class _Sum(NamedTuple):
    """A sum over a random list. `at` gives its term for one place."""

    source: Variable
    length: Term
    at: Callable[[int], Term]


class Moments:
    """The moments of some terms of a sheet, given an event whose chance is `evidence`."""

    def __init__(self, planner: Planner, sheet: Sheet, given: Term, evidence: Number) -> None:
        self.planner, self.sheet, self.given, self.evidence = planner, sheet, given, evidence

    def whole(self, terms: tuple[Term, ...], sheet: Sheet | None = None) -> Number:
        """The mean of one term, or the covariance of two, from their joint spread."""
        weights, total = self.planner.spread(sheet or self.sheet, terms, self.given, len(terms))

        def mean(*places: int) -> Number:
            weighted = exact.total(exact.product(row[at] for at in places) * w for row, w in weights.items())
            return exact.divide(weighted, total * self.evidence)

        return mean(0) if len(terms) == 1 else exact.tidy(mean(0, 1) - mean(0) * mean(1))

    def by_parts(self, terms: tuple[Term, ...]) -> Number:
        """The same, from the parts that each term is a sum of. Parts that differ only in place are worked once."""
        forms = [linear(term, self._opened) for term in terms]
        self.planner.budget.spend(10 * math.prod(map(len, forms)))
        parts = list(dict.fromkeys(part for form in forms for part in form))
        if sum(part.is_random for part in parts) == 1 and not any(map(self._sum, parts)):
            return self.whole(terms)
        shapes, known = self._shapes(parts), dict[Any, Number]()

        def mean(*factors: Term) -> Number:
            numbers: dict[Term, int] = {}
            key = tuple(
                (shapes[x][0], *(numbers.setdefault(at, len(numbers)) for at in shapes[x][1]))
                for x in factors
            )
            if key not in known:
                known[key] = self._mean(*factors)
            return known[key]

        if len(terms) == 1:
            return exact.total(factor * mean(part) for part, factor in forms[0].items())
        means = {part: mean(part) for part in parts}
        sources = {part: self.sheet.upstream([part, self.given]) for part in parts}
        return exact.total(
            a * b * (mean(first, second) - means[first] * means[second])
            for (first, a), (second, b) in product(forms[0].items(), forms[1].items())
            if first.is_random and second.is_random and not sources[first].isdisjoint(sources[second])
        )

    def _shapes(self, parts: list[Term]) -> dict[Term, tuple[int, list[Term]]]:
        """For each part, a number for what it is but for the places of lists that it looks at, and those places."""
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
        trials = filter(None, map(self.sheet.definition, lists))
        if not lists.isdisjoint(self.sheet.upstream([self.given, *shapes, *trials])):
            return {part: (number, []) for number, part in enumerate(parts)}
        numbers = {shape: number for number, shape in enumerate(shapes)}
        return {
            part: (numbers[shape], items) for part, shape, items in zip(parts, shapes, places, strict=True)
        }

    def _is_place(self, term: Term) -> bool:
        trial = self.sheet.definition(term.parts[0]) if is_item(term) else None
        length = whole_number(trial.parts[0]) if trial and is_list(trial) else None
        return length is not None and 1 <= (whole_number(term.parts[1]) or 0) <= length

    def successes(self, event: Term) -> Number | None:
        """P(count = k) for alike trials or draws, by the binomial or the hypergeometric formula."""
        if not (isinstance(event, Apply) and event.operation == "=" and isinstance(event.operands[1], Const)):
            return None
        counted, k = event.operands[0], event.operands[1].value
        each = self._sum(counted) if getattr(counted, "operation", "") == "count" else None
        if each is None or self.sheet.upstream([event]) != {each.source} or not self._are_apart([each]):
            return None
        trial, n = self.sheet.definitions[each.source].term, evaluate(each.length)
        p = exact.simplest(exact.divide(self._mean(counted), n))
        if isinstance(trial, Repeat):
            chance = exact.power(p, n) if 2 * p == 1 else exact.power(p, k) * exact.power(1 - p, n - k)
            return exact.tidy(exact.choose(n, k) * chance)
        size = as_bag(evaluate(trial.parts[1])).size
        good = exact.simplest(p * size)
        return exact.divide(exact.choose(good, k) * exact.choose(size - good, n - k), exact.choose(size, n))

    def _opened(self, term: Term) -> Term:
        definition = self.sheet.definition(term)
        return term if definition is None or definition.has_trial else definition

    def _mean(self, *factors: Term) -> Number:
        """The mean of a product. The places of a list are interchangeable, so its first two speak for all."""
        if factors == (TRUE,):
            return 1
        sums = [self._sum(factor) for factor in factors]
        term = call(
            "*", *(call("*", s.length, s.at(1)) if s else f for s, f in zip(sums, factors, strict=True))
        )
        first, second = sums[0], sums[-1]
        if len(sums) == 2 and first and second and first.source == second.source:
            others = call("*", call("-", first.length, const(1)), second.at(2))
            term = call("*", first.length, first.at(1), call("+", second.at(1), others))
        sources = {each.source for each in sums if each}
        rest = [self.given, *(factor for each, factor in zip(sums, factors, strict=True) if not each)]
        rest += [each.length for each in sums if each]
        if not sources.isdisjoint(self.sheet.upstream(rest)) or not self._are_apart(sums):
            return self.whole((call("*", *factors),))
        sheet = self.sheet.about((term, self.given))
        for source in sources & sheet.definitions.keys():
            trial = sheet.definitions[source].term
            shorter = (
                {"times": const(2)} if isinstance(trial, Repeat) else {"operands": (const(2), trial.parts[1])}
            )
            sheet.define(replace(trial, **shorter), source)  # type: ignore[arg-type]
        return self.whole((term,), sheet)

    def _are_apart(self, sums: list[_Sum | None]) -> bool:
        """Whether each sum's term looks at no list that is being summed over, but for its own place."""
        sources = {each.source for each in sums if each}
        for each in filter(None, sums):
            term = self.sheet.simplifier.simplified(each.at(1), {item_at(each.source, 1): fresh(NUMBER)})
            if not sources.isdisjoint(self.sheet.upstream([term, self.sheet.definitions[each.source].term])):
                return False
        return True

    def _sum(self, term: Term) -> _Sum | None:
        if not (isinstance(term, Apply) and term.operation in ("sum", "count")):
            return None
        views, source = list[For](), term.operands[0]
        while isinstance(source, For):
            views.append(source)
            source = source.source
        trial = self.sheet.definition(source)
        if trial is None or not is_list(trial) or not isinstance(source, Variable):
            return None
        length = trial.parts[0]
        if (whole_number(length) or 3) < 3 or (length.is_random and not isinstance(trial, Repeat)):
            return None
        return _Sum(source, length, lambda place: self._through(views[::-1], item_at(source, place)))

    def _through(self, views: list[For], item: Term) -> Term:
        if not views:
            return call("number", item)
        view, *later = views
        passes, body = (
            self.sheet.simplifier.simplified(x, {view.local: item}) for x in (view.condition, view.body)
        )
        return self.sheet.simplifier.rewritten(If(passes, self._through(later, body), const(0), kind=NUMBER))
