"""Small helpers to build terms and to see what shape they have."""

from collections.abc import Callable, Iterable, Iterator
from typing import cast

from probwork.base.errors import ProbworkError
from probwork.builtins import Trait, names_with
from probwork.exact import Number
from probwork.model.evaluate import folded
from probwork.model.kinds import NUMBER, TRUTH, Kind, bag_of, list_of
from probwork.model.terms import Apply, Const, Repeat, Term, Trial, Variable, const
from probwork.model.values import Bag, Value, as_number


def deferred(error: ProbworkError) -> Value:
    """An error that stands in for a value, to be raised only if that value is used."""
    return cast("Value", error)


def call(operation: str, *operands: Term, kind: Kind = NUMBER) -> Term:
    return folded(Apply(operation, operands, kind=kind))


def listed(*items: Term) -> Term:
    return Apply("list", items, kind=list_of(items[0].kind if items else Kind()))


def item_at(items: Term, place: int) -> Term:
    return Apply("index", (items, Const(place, kind=NUMBER)), kind=items.kind.item, span=items.span)


def part_of(items: Term, first: int, last: int) -> Term:
    places = Const(Bag(dict.fromkeys(range(first, last + 1), 1)), kind=bag_of(NUMBER))
    return Apply("index", (items, places), kind=items.kind, span=items.span)


def whole_number(term: Term | None) -> int | None:
    return term.value if isinstance(term, Const) and type(term.value) is int else None


def is_call(term: Term | None, *names: str) -> bool:
    """Whether the term is one of these operations or trials."""
    return (
        term.operation if isinstance(term, Apply) else term.name if isinstance(term, Trial) else ""
    ) in names


def operands_of(term: Term, *operations: str) -> tuple[Term, ...]:
    """The operands of a term that applies one of these operations. Any other term has none."""
    return term.operands if isinstance(term, Apply) and term.operation in operations else ()


def holds_cards(kind: Kind) -> bool:
    return kind.card or (kind.items is not None and holds_cards(kind.items))


def is_item(term: Term) -> bool:
    return is_call(term, "index") and not term.parts[1].kind.is_collection


def is_list(term: Term | None) -> bool:
    return isinstance(term, Repeat) or is_call(term, "draw")


def unknown_range(trial: Term | None) -> tuple[Number, Number] | None:
    """The least and the greatest result of a pick such as `pick(1..n)` or `die(n)`."""
    match trial:
        case Trial("pick", (Apply("range", (Const(low), Const(high))) as bag,)) if bag.unknowns:
            return as_number(low), as_number(high)
        case Trial("pick", (Apply("faces", (Const(high),)) as bag,)) if bag.unknowns:
            return 1, as_number(high)
    return None


def variables_in(terms: Iterable[Term]) -> dict[Variable, None]:
    return dict.fromkeys(variable for term in terms for variable in term.variables)


def mentions(terms: Iterable[Term], source: Variable, is_wanted: Callable[[Term], bool]) -> Iterator[Term]:
    """The largest wanted subterms that mention the list, and the list itself where there are none."""
    for term in terms:
        if source not in term.variables:
            continue
        if term == source or is_wanted(term):
            yield term
        else:
            yield from mentions(term.parts, source, is_wanted)


def indexings(terms: Iterable[Term], source: Variable) -> list[Term]:
    """Each `x[…]` in the terms, and `x` itself if it is used in another way."""
    uses = mentions(terms, source, lambda term: is_call(term, "index") and term.parts[0] == source)
    return list(dict.fromkeys(uses))


def tallies(terms: Iterable[Term], source: Variable) -> list[Term]:
    """The largest `count`, `any` and `all` that mention the list, and the list itself where there are none."""
    return list(mentions(terms, source, lambda term: is_call(term, *names_with(Trait.TALLY))))


def from_count(tally: Term, count: Term, tests: int = 0) -> Term:
    """`count`, `all`, or else `any` of so many tests, from how many of them pass."""
    if is_call(tally, "count"):
        return count
    return call(">=", count, const(tests if is_call(tally, "all") else 1), kind=TRUTH)
