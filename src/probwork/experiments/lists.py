"""Replacing each random list by just what the question can tell of it.

A list that is only ever indexed becomes one variable for each place. Any other becomes the joint result of
its statistics, which are counted and not listed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from probwork import exact
from probwork.errors import ProbworkError
from probwork.exact import Rational
from probwork.experiments import rooks
from probwork.experiments.limits import Budget
from probwork.experiments.observing import Sample, checked_length, drawn, observe
from probwork.experiments.readers import Reader, attempt
from probwork.experiments.sheet import Action, Sheet, fresh, variables_in
from probwork.experiments.simplifying import call, item_at, listed, whole_number
from probwork.experiments.statistics import ORDER_FREE, Statistic, bound_on, is_call, is_item, statistic_of
from probwork.inference.elimination import Spread, certain, summed
from probwork.model.evaluate import evaluator
from probwork.model.kinds import NUMBER, TRUTH, bag_of
from probwork.model.terms import Apply, Const, For, Repeat, Term, Trial, Variable, separate
from probwork.model.values import Bag, Value

# Turns a term with trials into its operands, and the function from their values to its spread.
Staging = Callable[[Term], tuple[tuple[Term, ...], Callable[..., Spread]]]
# With fewer tests than this, a rook polynomial saves nothing.
_FEWEST_MATCHES = 5
_MOST_SLICES = 3


def is_list(term: Term | None) -> bool:
    return isinstance(term, Repeat) or (isinstance(term, Trial) and term.name == "draw")


def reduce_lists(sheet: Sheet, staged: Staging, budget: Budget) -> None:
    """Later lists go first, since what is asked of one may be a setting of the next."""
    while lists := [v for v, held in sheet.definitions.items() if is_list(held.term)]:
        source = max(lists, key=lambda variable: variable.version)
        trial = sheet.definitions[source].term
        _spell_out_slices(sheet, source)
        places = _places_used(sheet, source, trial.parts[0])
        if places is None:
            _Observation(sheet, source, trial).define(staged, budget)
        elif isinstance(trial, Repeat):
            sheet.put({item: sheet.lowered(trial.body) for item in places})
        elif not _count_matches(sheet, source, trial, places, budget):
            _draw_one_by_one(sheet, source, trial, places)
        del sheet.definitions[source]


def _mentions(terms: list[Term], source: Variable, is_wanted: Callable[[Term], bool]) -> Iterator[Term]:
    """The largest wanted subterms that mention the list, and the list itself where there are none."""
    for term in terms:
        if source in term.variables:
            yield from (
                [term] if term == source or is_wanted(term) else _mentions([*term.parts], source, is_wanted)
            )


def _spell_out_slices(sheet: Sheet, source: Variable) -> None:
    """Many slices that overlap, as in `x[i..i + 2]`, are better taken item by item."""
    size = sheet.simplifier.size
    uses = _mentions(
        sheet.terms(), source, lambda term: term.parts[:1] == (source,) and hasattr(term, "operands")
    )
    lengths = {use: whole_number(size(use)) for use in uses if not is_item(use)}
    slices = {use: n for use, n in lengths.items() if n and is_call(use, "index")}
    if len(slices) == len(lengths) > _MOST_SLICES and sum(slices.values()) > (
        whole_number(size(source)) or 0
    ):
        item = sheet.simplifier.rewritten
        sheet.put(
            {use: listed(*(item(item_at(use, at + 1)) for at in range(n))) for use, n in slices.items()}
        )


def _places_used(sheet: Sheet, source: Variable, size: Term) -> list[Term] | None:
    """The terms such as `x[2]`, if the list is used in no other way and surely has those places."""
    length = whole_number(size)
    if length is None and not (
        isinstance(sheet.definition(source), Repeat) and size.unknowns and not size.is_random
    ):
        return None
    items = list(
        dict.fromkeys(_mentions(sheet.terms(), source, lambda x: is_item(x) and x.parts[0] == source))
    )
    places = [whole_number(item.parts[1]) if item.parts else None for item in items]
    are_there = all(place and 1 <= place <= (place if length is None else length) for place in places)
    return items if are_there else None


def _draw_one_by_one(sheet: Sheet, source: Variable, trial: Term, items: list[Term]) -> None:
    """Any places of a draw are distributed as its first few are. Items that look alike everywhere are pooled."""
    held = fresh(source.kind.item)

    def view(term: Term) -> Term | None:
        subjects = set(_mentions([term], source, items.__contains__))
        is_view = (
            len(subjects) == 1 and term.variables == (source,) and not (term.free_locals or term.has_trial)
        )
        return sheet.simplifier.simplified(term, {subjects.pop(): held}) if is_view else None

    views = dict.fromkeys(view(term) for term in _mentions(sheet.terms(), source, lambda x: bool(view(x))))
    tests = [evaluator(term) for term in views if term]

    def pooled(length: Value, bag: Value) -> Spread:
        firsts: dict[Any, Value] = {}
        counts = drawn(length, bag).weights.items()
        pools = ((firsts.setdefault(tuple(attempt(t, {held: x}) for t in tests), x), n) for x, n in counts)
        return certain((Bag(summed(pools)),))

    rest = sheet.define(Action(trial.parts, pooled, kind=bag_of(held.kind), span=trial.span))
    results: dict[Term, Term] = {}
    for item in items:
        result = results[item] = sheet.define(Trial("pick", (rest,), kind=held.kind, span=trial.span))
        rest = sheet.define(call("take out", rest, listed(result), kind=rest.kind))
    sheet.put(results)


def _count_matches(sheet: Sheet, source: Variable, trial: Term, items: list[Term], budget: Budget) -> bool:
    """Use a rook polynomial if all that is asked is how many places pass a test of their own."""
    uses = list(_mentions(sheet.terms(), source, lambda x: is_call(x, "count", "any", "all")))
    lists = {use.parts[0] if use.parts else use for use in uses}
    tests = lists.pop()
    is_plain = not lists and is_call(tests, "list") and tests.variables == (source,)
    if not is_plain or tests.has_trial or tests.free_locals or trial.unknowns or len(items) < _FEWEST_MATCHES:
        return False
    subjects = [
        list(dict.fromkeys(_mentions([test], source, set(items).__contains__))) for test in tests.parts
    ]
    if any(len(each) != 1 for each in subjects) or len(subjects) != len(items):
        return False

    def matched(length: Value, bag: Value) -> Spread:
        counts = drawn(length, bag).weights
        budget.spend(3 * len(subjects) * len(counts))
        rows = [
            (evaluator(test, frozenset(each)), each[0])
            for test, each in zip(tests.parts, subjects, strict=True)
        ]
        board = [[test({subject: item}) for item in counts] for test, subject in rows]
        return rooks.matches(board, [exact.whole(n, "A count") for n in counts.values()], budget).mapped(
            lambda count: (count,)
        )

    count = sheet.define(Action(trial.parts, matched, kind=NUMBER, span=trial.span))
    meanings = {
        "count": count,
        "any": call(">", count, Const(0), kind=TRUTH),
        "all": call("=", count, Const(len(items)), kind=TRUTH),
    }
    sheet.put({use: meanings[use.operation] for use in uses if isinstance(use, Apply)})
    return True


@dataclass
class _Slot:
    """A statistic's variable, and the numbers that it is compared with. None means that its value is used."""

    variable: Variable
    statistic: Statistic
    bounds: list[Rational | None] = field(default_factory=list)


class _Observation:
    """Finds the statistics of one list, and puts a variable in place of each."""

    def __init__(self, sheet: Sheet, source: Variable, trial: Term) -> None:
        self.sheet, self.source, self.trial = sheet, source, trial
        self.slots: dict[Term, _Slot] = {}
        self.depends = cache(lambda variable: source in sheet.upstream([variable]))
        # What depends on the list must be known before any term is changed.
        for variable in variables_in(sheet.terms()):
            self.depends(variable)

    def _is_free(self, term: Term) -> bool:
        return not term.has_trial and not any(map(self.depends, term.variables))

    def _replaced(self, term: Term, parent: Term | None = None) -> Term:
        if self.source not in term.variables:
            return term
        term = _unordered(term, parent, self.source)
        if (slot := self.slots.get(term)) is None:
            if (statistic := statistic_of(term, self.source, self._is_free)) is None:
                return term.with_parts(lambda part: self._replaced(part, term))
            slot = self.slots[term] = _Slot(fresh(term.kind, term.span), statistic)
        slot.bounds.append(bound_on(parent, term) if parent else None)
        return slot.variable

    def define(self, staged: Staging, budget: Budget) -> None:
        self.sheet.change([self.source], self._replaced)
        slots = list(self.slots.values())
        terms = tuple(term for slot in slots for term in slot.statistic.terms())
        settings = separate(terms, lambda _: True)
        if isinstance(self.trial, Repeat):
            operands, one = staged(self.trial.body)
            operands = (self.trial.times, *operands)
            sample: Callable[..., Sample] = partial(_repeated, one)
        else:
            operands, sample = self.trial.parts, drawn

        def outcomes(*values: Value) -> Spread:
            outcome = dict(zip(settings, values[len(operands) :], strict=True))
            return _observed(sample(*values[: len(operands)]), slots, outcome, budget)

        action = Action(
            (*operands, *settings),
            outcomes,
            len(self.trial.parts) if sample is drawn else 1,
            span=self.trial.span,
        )
        self.sheet.define(action, *(slot.variable for slot in slots))


def _repeated(one: Callable[..., Spread], length: Value, *settings: Value) -> Sample:
    if checked_length(length) == 0:
        return Sample(0, {}, is_replaced=True)
    return Sample(length, one(*settings).weights, is_replaced=True)


def _observed(sample: Sample, slots: list[_Slot], outcome: dict[Term, Value], budget: Budget) -> Spread:
    """A statistic that cannot be set up, such as item 3 of two, has its error for a value."""

    def reader(slot: _Slot) -> Reader:
        bounds = [] if None in slot.bounds else sorted(set(slot.bounds))  # type: ignore[type-var]
        for setting in separate(tuple(slot.statistic.terms()), lambda _: True):
            if isinstance(outcome[setting], ProbworkError):
                raise outcome[setting]
        return Reader(slot.statistic, bounds, outcome, sample.length)  # type: ignore[arg-type]

    readers = [attempt(reader, slot) for slot in slots]
    spread = observe(sample, [each for each in readers if isinstance(each, Reader)], budget)
    if all(isinstance(each, Reader) for each in readers):
        return spread

    def with_errors(values: tuple[Value, ...]) -> tuple[Value, ...]:
        found = iter(values)
        return tuple(next(found) if isinstance(each, Reader) else each for each in readers)

    return spread.mapped(with_errors)


def _unordered(term: Term, parent: Term | None, source: Variable) -> Term:
    """Where the order of a list cannot matter, its sorted form will do, and has far fewer values."""
    match parent, term:
        case Apply(name, _), For(source=items) if name in (*ORDER_FREE, "pattern") and items == source:
            return replace(term, source=call("sort", items, kind=items.kind))
        case (Apply("take out" | "put in", _) | Trial(), _) | (Apply("in", _), _) if term.kind.list:
            is_bag = not (is_call(parent, "in") and term is parent.operands[0])
            if (
                is_bag
                and isinstance(term, Variable | For | Apply)
                and getattr(term, "operation", "index") == "index"
            ):
                return call("sort", term, kind=term.kind)
    return term
