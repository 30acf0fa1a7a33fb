"""Reading a call to a function of lists or of cards."""

from dataclasses import replace

from probwork.base.errors import ProbworkError, two_readings
from probwork.builtins import BuiltIn, Trait
from probwork.model.kinds import NUMBER, TRUTH, Kind, bag_of, list_of, union
from probwork.model.operations import CONSTANTS, looks_unknown
from probwork.model.resolving.arguments import arguments_of
from probwork.model.resolving.calculations import open_series
from probwork.model.resolving.collections import collection
from probwork.model.resolving.matching import compared_with
from probwork.model.resolving.names import as_number, number
from probwork.model.resolving.repeats import refuse_repeated_trial
from probwork.model.resolving.scope import Scope, Want, apply
from probwork.model.resolving.slips import side_by_side
from probwork.model.terms import Apply, Const, Term, const
from probwork.model.values import SUITS, Bag, Label
from probwork.syntax import tree


def _listed(scope: Scope, call: tree.Call, built_in: BuiltIn, want: Want) -> Term:
    """The list that a function works on: its one argument, or all of them."""
    nodes = arguments_of(call, built_in).positional
    if len(nodes) == 1 and want is not Want.EVENT:
        return collection(scope, nodes[0], want)
    items = side_by_side(scope, nodes, lambda node: scope.term(node, want))
    if want is Want.EVENT:
        refuse_repeated_trial(dict.fromkeys(items))
    if len(items) == 1 and items[0].kind.is_collection:
        return items[0]
    return apply("list", *items, kind=list_of(union(item.kind for item in items)), span=call.span)


def of_events(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    name = built_in.name
    first = call.arguments[0] if call.arguments else None
    known = scope.find(Label(first.text)) if isinstance(first, tree.Name) else None
    if known and known.kind.is_collection and not known.kind.item.truth and not scope.is_lenient:
        mend = (
            f"Give it a test, as in `{name}({call.arguments[0].span.text} = 6)`. For its length, use `len`."
        )
        raise ProbworkError(f"`{name}` needs a list of events.", call.span, mend)
    events = _listed(scope, call, built_in, Want.EVENT)
    if len(call.arguments) == 1 and isinstance(first, tree.Comparison) and _is_one_event(events):
        mend = "Two lists compare whole. To go place by place, write `x[i] = y[i] for i in 1..3`."
        raise ProbworkError(f"`{first.span.text}` is one event, not a list of them.", first.span, mend)
    if events.kind.item != TRUTH and not scope.is_lenient:
        raise ProbworkError(
            f"`{name}` needs a list of events.",
            call.span,
            f"Write it as `{name}(rolls = 6)` or `{name}(A, B, C)`.",
        )
    return apply(name, events, kind=NUMBER if name == "count" else TRUTH, span=call.span)


def _is_one_event(events: Term) -> bool:
    return isinstance(events, Apply) and events.operation == "list"


def series(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """`sum(k^2, k, 1, 10)` is `sum(k^2 for k in 1..10)`, and no total of four numbers."""

    def is_unknown(node: tree.Node) -> bool:
        name = Label(node.span.text)
        is_free = isinstance(node, tree.Name) and scope.find(name) is None and name not in CONSTANTS
        return is_free and (looks_unknown(name) or name in scope.model.unknowns)

    match call.arguments:
        case (body, tree.Name() as index, first, last) if is_unknown(index):
            ends = tree.Binary(first.span.to(last.span), "..", first, last)
            if any(isinstance(part, tree.Name) and part.text == index.text for part in body.walk()):
                series = tree.Comprehension(call.span, body, (tree.ForClause(call.span, index, ends),))
                return _over_range(scope, replace(call, arguments=(series,)), built_in)
            over = f"{index.text} in {first.span.text}..{last.span.text}"
        case (body, index, tree.Binary(sign="..") as ends) | (
            body,
            tree.Comparison(operands=(index, tree.Binary(sign="..") as ends)),
        ) if is_unknown(index):
            mend = (
                f"Write `{call.function.text}({body.span.text} for {index.span.text} in {ends.span.text})`."
            )
            raise ProbworkError("A series is written with `for`.", call.span, mend)
        case (body, tree.Numeral() as first, tree.Numeral() as last) if free := [
            *filter(is_unknown, body.walk())
        ]:
            over = f"{free[0].span.text} in {first.text}..{last.text}"
        case _:
            return _over_range(scope, call, built_in)
    items = ", ".join(node.span.text for node in call.arguments)
    raise two_readings(
        call.span, f"{call.function.text}({body.span.text} for {over})", f"{call.function.text}([{items}])"
    )


def _over_range(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    return open_series(scope, call, built_in) or of_numbers(scope, call, built_in)


def of_numbers(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    numbers = _listed(scope, call, built_in, Want.NUMBER)
    as_number(scope, replace(numbers, kind=numbers.kind.item if numbers.kind.item != Kind() else NUMBER))
    return apply(built_in.name, numbers, kind=NUMBER, span=call.span)


def number_from_items(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    return apply(built_in.name, _listed(scope, call, built_in, Want.ITEM), kind=NUMBER, span=call.span)


def numbers_from_items(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    items = _listed(scope, call, built_in, Want.ITEM)
    return apply(built_in.name, items, kind=list_of(NUMBER), span=call.span)


def rearranged(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    items = _listed(scope, call, built_in, Want.ITEM)
    if Trait.ARRANGEMENT not in built_in.traits:
        refuse_unordered(call, items)
    return apply(built_in.name, items, kind=list_of(items.kind.item), span=call.span)


def refuse_unordered(call: tree.Call, items: Term) -> None:
    if items.kind.bag and not (isinstance(items, Const) and items.kind.item.number):
        raise ProbworkError(
            "A bag has no order.", call.arguments[0].span, "`draw` or `shuffle` makes a list of it."
        )


def search(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    listed, sought = arguments_of(call, built_in).positional
    items = collection(scope, listed)
    refuse_unordered(call, items)
    value = compared_with(scope, replace(items, kind=items.kind.item), "=", sought)
    return apply(built_in.name, items, value, kind=NUMBER, span=call.span)


def kept(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    listed, k = arguments_of(call, built_in).positional
    return apply(
        built_in.name,
        collection(scope, listed, Want.NUMBER),
        number(scope, k),
        kind=list_of(NUMBER),
        span=call.span,
    )


def rank(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    return _of_cards(scope, call, built_in, Kind(number=True, rank=True))


def suit(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    return _of_cards(scope, call, built_in, Kind(labels=frozenset(SUITS)))


def _of_cards(scope: Scope, call: tree.Call, built_in: BuiltIn, kind: Kind) -> Term:
    name = built_in.name
    cards = scope.term(arguments_of(call, built_in).positional[0], Want.ITEM)
    if not (cards.kind.card or cards.kind.item.card or scope.is_lenient):
        raise ProbworkError(f"`{name}` needs a card, or a list of cards.", call.span, "Take one from `deck`.")
    if cards.kind.bag:
        cards = apply("sort", cards, kind=list_of(cards.kind.item), span=cards.span)
    return scope.item_by_item(lambda card: apply(name, card, kind=kind, span=call.span), [cards], call.span)


def letters(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    (word,) = arguments_of(call, built_in).positional
    if not isinstance(word, tree.Name):
        raise ProbworkError("`letters` needs a word in quotes.", word.span, built_in.mend)
    bag = const(Bag.of((Label(letter), 1) for letter in word.text if not letter.isspace()))
    return replace(bag, kind=bag_of(bag.kind.item | Kind(letter=True)))
