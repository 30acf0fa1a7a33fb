"""Symmetries of drawing from a bag, used before any counting."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import accumulate, permutations

from probwork.model.evaluate import evaluate
from probwork.model.kinds import list_of
from probwork.model.rewrite import substitute
from probwork.model.terms import Apply, Const, For, If, Local, Repeat, Term, Trial, Variable, const
from probwork.model.values import Bag, as_bag, as_list, as_whole
from probwork.solvers.experiments.counting.statistics import ORDER_FREE
from probwork.solvers.experiments.plans.flat_program import FlatProgram
from probwork.solvers.experiments.shapes import (
    is_call,
    is_list,
    item_at,
    mentions,
    operands_of,
    part_of,
    tallies,
    whole_number,
)

# Among more lists than this, no pair is looked for.
_MOST_LISTS = 4


def join_hands(flat: FlatProgram) -> None:
    """Hands dealt one after another, each from what the last left, are stretches of one long draw."""
    hands: dict[Variable, int] = {}
    deals: dict[tuple[Term, frozenset[Term]], list[Variable]] = {}
    for variable, (_, trial) in flat.definitions.items():
        if isinstance(trial, Trial) and (size := 1 if trial.name == "pick" else whole_number(trial.parts[0])):
            bag, gone = _taken_from(trial.parts[-1], flat)
            earlier = deals.get((bag, frozenset(gone))) if gone else []
            if earlier is None or len(gone) != len(earlier) or size < 0:
                continue
            if size + sum(hands[hand] for hand in earlier) <= _whole_size(bag):
                hands[variable] = size
                deals.pop((bag, frozenset(gone)), None)
                deals[bag, frozenset([*gone, variable])] = [*earlier, variable]
    takes_out = any(is_call(part, "take out") for term in flat.terms() for part in term.walk())
    for (bag, _), deal in deals.items() if takes_out else ():
        _join(flat, bag, {hand: hands[hand] for hand in deal})


def _taken_from(bag: Term, flat: FlatProgram) -> tuple[Term, list[Term]]:
    """A bag as the one that it began as, and the picks and draws that were taken out of it."""
    gone: list[Term] = []
    while isinstance(bag, Apply) and bag.operation == "take out":
        bag, taken = bag.operands
        is_picks = isinstance(taken, Apply) and taken.operation == "list"
        for part in taken.parts if is_picks else [taken]:
            is_plain = is_call(flat.definition(part), "pick" if is_picks else "draw")
            gone.append(part if is_plain else bag)
    return bag, gone


def _whole_size(bag: Term) -> int:
    if not (isinstance(bag, Const) and isinstance(bag.value, Bag)):
        return 0
    return as_whole(bag.value.size) if all(type(count) is int for count in bag.value.counts.values()) else 0


def _join(flat: FlatProgram, bag: Term, hands: dict[Variable, int]) -> None:
    """What the hands leave is one more hand, where its order cannot matter."""
    dealt, size = sum(hands.values()), _whole_size(bag)
    first = next(iter(hands))
    asked = _counts_of_bags(flat, first) if dealt < size else ()
    counts = {term: rest for term, rest in asked if _is_left(rest, bag, hands, flat)}
    if len(hands) == 1 and not counts:
        return
    whole = Trial("draw", (const(size if counts else dealt), bag), kind=list_of(bag.kind.item))
    deal = flat.define(whole.at(first.span))
    flat.put(
        {term: substitute(term, {rest: part_of(deal, dealt + 1, size)}) for term, rest in counts.items()}
    )
    parts: dict[Term, Term] = {}
    for (hand, length), end in zip(hands.items(), accumulate(hands.values()), strict=True):
        is_pick = is_call(flat.definitions.pop(hand).term, "pick")
        parts[hand] = item_at(deal, end) if is_pick else part_of(deal, end - length + 1, end)
    flat.put(parts)


def _counts_of_bags(flat: FlatProgram, hand: Variable) -> Iterator[tuple[Term, Term]]:
    """Each term such as `distinct(suit(deck - hand))` that ignores order, with the bag that it goes through."""
    for term in mentions(flat.terms(), hand, lambda term: is_call(term, *ORDER_FREE, "pattern")):
        if term.parts and not term.free_locals and is_call(rest := _viewed(term.parts[0]), "take out"):
            yield term, rest


def _viewed(items: Term) -> Term:
    """The list or bag that a list goes through, item by item."""
    if isinstance(items, For) and not (items.body.is_random or items.condition.is_random):
        return _viewed(items.source)
    return _viewed(items.parts[0]) if is_call(items, "sort") else items


def _is_left(rest: Term, bag: Term, hands: Collection[Variable], flat: FlatProgram) -> bool:
    whole, gone = _taken_from(rest, flat)
    return whole == bag and Counter(gone) == Counter(list(hands))


def fix_paired_shuffle(flat: FlatProgram) -> None:
    """If a shuffle is only compared place by place with another list, it may as well be left unshuffled.

    Putting both lists in the order that sorts the shuffle keeps the pairs, and the other list's distribution.
    """
    lists = {v: held.term for v, held in flat.definitions.items() if is_list(held.term)}
    for (shuffled, draw), (other, trial) in (
        permutations(lists.items(), 2) if len(lists) <= _MOST_LISTS else ()
    ):
        size, bag = whole_number(draw.parts[0]), draw.parts[1]
        if not (is_call(draw, "draw") and size and size == _whole_size(bag) == whole_number(trial.parts[0])):
            continue
        uses = tallies(flat.terms(), shuffled)
        if uses == tallies(flat.terms(), other) and all(_is_by_pairs(x, shuffled, other, size) for x in uses):
            del flat.definitions[shuffled]
            flat.put({shuffled: replace(const(as_list(evaluate(bag))), kind=shuffled.kind)})
            return


def _is_by_pairs(tally: Term, first: Variable, second: Variable, size: int) -> bool:
    """Whether it is of one and the same test, made of the two lists' items at each place."""
    tests = operands_of(tally.parts[0], "list") if tally.parts else ()
    shapes = {
        substitute(test, {item_at(first, place): Local(-1), item_at(second, place): Local(-2)})
        for place, test in enumerate(tests, 1)
    }
    return len(tests) == size and len(shapes) == 1 and not shapes.pop().is_random


def fix_first_draw(flat: FlatProgram) -> None:
    """If a bag's items are all alike, and are only compared with each other, one draw may as well be fixed.

    Renaming the items changes no output then, and some renaming takes any draw to the first few items.
    """
    draws = [(v, held.term) for v, held in flat.definitions.items() if is_call(held.term, "draw")]
    for variable, draw in draws:
        size, bag = whole_number(draw.parts[0]), draw.parts[1]
        if not (
            isinstance(bag, Const) and size and 0 < size <= _whole_size(bag) == len(as_bag(bag.value).counts)
        ):
            continue
        is_shared = not bag.kind.item.is_collection and sum(bag in term.walk() for term in flat.terms()) > 1
        if is_shared and _Renaming(flat, bag).changes_nothing():
            del flat.definitions[variable]
            flat.put({variable: replace(const(tuple(as_bag(bag.value).counts)[:size]), kind=variable.kind)})
            return


class _Unlike(Exception):
    """Something tells one item from another."""


class _Renaming:
    """Follows the items of one bag through a flat program."""

    def __init__(self, flat: FlatProgram, bag: Term) -> None:
        self.flat, self.bag = flat, bag
        self.known: dict[Term, bool] = {}

    def changes_nothing(self) -> bool:
        try:
            return not any(self._holds_items(term, {}) for term in self.flat.outputs)
        except _Unlike:
            return False

    def _holds_items(self, term: Term, locals_: dict[Term, bool]) -> bool:
        """Whether the value is made of the bag's items. If not, no renaming of them changes it."""
        match term:
            case Local():
                return locals_.get(term, False)
            case Variable():
                if term not in self.known:
                    definition = self.flat.definition(term)
                    self.known[term] = definition is not None and self._holds_items(definition, {})
                return self.known[term]
            case For(local, source, body, condition):
                # A bag has an order of its own, which a renaming would not keep.
                inner = {**locals_, local: source.kind.list and self._holds_items(source, locals_)}
                _require(
                    not (
                        self._holds_items(condition, inner)
                        or (source.kind.bag and self._holds_items(source, locals_))
                    )
                )
                return self._holds_items(body, inner)
            case Apply("=", (Apply("sort", (left,)), Apply("sort", (right,)))):
                _require(self._holds_items(left, locals_) == self._holds_items(right, locals_))
                return False
        flags = [self._holds_items(part, locals_) for part in term.parts]
        return self._passes_on(term, flags) if any(flags) else term == self.bag

    def _passes_on(self, term: Term, flags: list[bool]) -> bool:
        match term:
            case Apply("position" | "longest_run" | "reverse" | "index", (items, *_)) if items.kind.bag:
                raise _Unlike
            case Apply("=" | "in" | "position" | "longest_run" | "distinct" | "pattern" | "len", _):
                _require(all(flags))
                return False
            case Apply("list" | "take out" | "put in" | "reverse", _) | Trial("pick", _):
                _require(all(flags))
            case Apply("index", _):
                _require(not flags[1])
            case If() | Repeat() | Trial("draw", _):
                _require(not flags[0] and all(flags[1:]))
            case _:
                raise _Unlike
        return True


def _require(holds: bool) -> None:
    if not holds:
        raise _Unlike
