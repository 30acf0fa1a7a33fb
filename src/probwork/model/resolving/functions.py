"""The built-in functions on numbers and lists, and those that carry out trials."""

from collections.abc import Callable
from dataclasses import replace

from probwork.errors import ProbworkError, two_readings
from probwork.model.kinds import NUMBER, TRUTH, Kind, bag_of, list_of, union
from probwork.model.model import Origin
from probwork.model.operations import CONSTANTS, looks_unknown
from probwork.model.resolving import trials
from probwork.model.resolving.arguments import Function, arguments
from probwork.model.resolving.arithmetic import on_numbers
from probwork.model.resolving.collections import collection
from probwork.model.resolving.matching import compared_with
from probwork.model.resolving.names import as_number, number, numeral_value
from probwork.model.resolving.repeats import refuse_repeated_trial
from probwork.model.resolving.scope import Scope, Want, apply, resolve
from probwork.model.resolving.slips import side_by_side
from probwork.model.terms import FALSE, TRUE, Apply, Const, Copies, Term, Trial, const
from probwork.model.values import SUITS, Bag, Label
from probwork.syntax import tree
from probwork.syntax.words import TRIGONOMETRY

_MANY = 10**9
_OF_ONE_NUMBER = ("sqrt", "exp", "abs", "floor", "ceil", "factorial", *TRIGONOMETRY)


def _arithmetic(operation: str, usage: str, least: int = 1, most: int | None = None) -> Function:
    def function(scope: Scope, call: tree.Call) -> Term:
        operands = [scope.term(node, Want.NUMBER) for node in arguments(call, usage, least, most).positional]
        return on_numbers(scope, operation, operands, call.span)

    return function


def _listed(scope: Scope, call: tree.Call, want: Want) -> Term:
    """The list that a function works on: its one argument, or all of them."""
    nodes = arguments(call, f"{call.function.text}(list)", 1, _MANY).positional
    if len(nodes) == 1 and want is not Want.EVENT:
        return collection(scope, nodes[0], want)
    items = side_by_side(scope, nodes, lambda node: scope.term(node, want))
    if want is Want.EVENT:
        refuse_repeated_trial(dict.fromkeys(items))
    if len(items) == 1 and items[0].kind.is_collection:
        return items[0]
    return apply("list", *items, kind=list_of(union(item.kind for item in items)), span=call.span)


def _of_events(scope: Scope, call: tree.Call) -> Term:
    name = call.function.text.casefold()
    first = call.arguments[0] if call.arguments else None
    known = scope.find(Label(first.text)) if isinstance(first, tree.Name) else None
    if known and known.kind.is_collection and not known.kind.item.truth and not scope.is_lenient:
        mend = (
            f"Give it a test, as in `{name}({call.arguments[0].span.text} = 6)`. For its length, use `len`."
        )
        raise ProbworkError(f"`{name}` needs a list of events.", call.span, mend)
    events = _listed(scope, call, Want.EVENT)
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


def _series(scope: Scope, call: tree.Call) -> Term:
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
                return _of_numbers(scope, replace(call, arguments=(series,)))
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
            return _of_numbers(scope, call)
    items = ", ".join(node.span.text for node in call.arguments)
    raise two_readings(
        call.span, f"{call.function.text}({body.span.text} for {over})", f"{call.function.text}([{items}])"
    )


def _of_numbers(scope: Scope, call: tree.Call) -> Term:
    numbers = _listed(scope, call, Want.NUMBER)
    as_number(scope, replace(numbers, kind=numbers.kind.item if numbers.kind.item != Kind() else NUMBER))
    return apply(call.function.text.casefold(), numbers, kind=NUMBER, span=call.span)


def _of_items(kind: Kind | None) -> Function:
    def function(scope: Scope, call: tree.Call) -> Term:
        items = _listed(scope, call, Want.ITEM)
        _refuse_unordered(call, items, call.function.text.casefold() == "reverse")
        return apply(
            call.function.text.casefold(), items, kind=kind or list_of(items.kind.item), span=call.span
        )

    return function


def _refuse_unordered(call: tree.Call, items: Term, order_matters: bool = True) -> None:
    if order_matters and items.kind.bag and not (isinstance(items, Const) and items.kind.item.number):
        raise ProbworkError(
            "A bag has no order.", call.arguments[0].span, "`draw` or `shuffle` makes a list of it."
        )


def _search(scope: Scope, call: tree.Call) -> Term:
    name = call.function.text.casefold()
    listed, sought = arguments(call, f"{name}(flips, H)", 2).positional
    items = collection(scope, listed)
    _refuse_unordered(call, items)
    value = compared_with(scope, replace(items, kind=items.kind.item), "=", sought)
    return apply(name, items, value, kind=NUMBER, span=call.span)


def _keep(scope: Scope, call: tree.Call) -> Term:
    name = call.function.text.casefold()
    listed, k = arguments(call, f"{name}(rolls, 3)", 2).positional
    return apply(
        name, collection(scope, listed, Want.NUMBER), number(scope, k), kind=list_of(NUMBER), span=call.span
    )


def _of_card(kind: Kind) -> Function:
    def function(scope: Scope, call: tree.Call) -> Term:
        name = call.function.text.casefold()
        cards = scope.term(arguments(call, f"{name}(card)", 1).positional[0], Want.ITEM)
        if not (cards.kind.card or cards.kind.item.card or scope.is_lenient):
            raise ProbworkError(
                f"`{name}` needs a card, or a list of cards.", call.span, "Take one from `deck`."
            )
        if cards.kind.bag:
            cards = apply("sort", cards, kind=list_of(cards.kind.item), span=cards.span)
        return scope.item_by_item(
            lambda card: apply(name, card, kind=kind, span=call.span), [cards], call.span
        )

    return function


def _letters(scope: Scope, call: tree.Call) -> Term:
    (word,) = arguments(call, 'letters("BANANA")', 1).positional
    if not isinstance(word, tree.Name):
        raise ProbworkError(
            "`letters` needs a word in quotes.", word.span, 'Write it as `letters("BANANA")`.'
        )
    bag = const(Bag.of((Label(letter), 1) for letter in word.text if not letter.isspace()))
    return replace(bag, kind=bag_of(bag.kind.item | Kind(letter=True)))


def _numbers(scope: Scope, call: tree.Call, usage: str, least: int, most: int | None = None) -> list[Term]:
    return [number(scope, node) for node in arguments(call, usage, least, most).positional]


def _coin(scope: Scope, call: tree.Call) -> Term:
    heads = _numbers(scope, call, "coin(0.6)", 0, 1)
    return trials.coin(*heads) if heads else trials.plain_coin()


def _die(scope: Scope, call: tree.Call) -> Term:
    sides = _numbers(scope, call, "die(20)", 0, 1)
    return trials.die(*sides) if sides else trials.plain_die()


def _coins(scope: Scope, call: tree.Call) -> Term:
    times, *heads = _numbers(scope, call, "coins(3)", 1, 2)
    return (
        _repeated(scope, times, heads[0], trials.coin) if heads else trials.repeat(times, trials.plain_coin())
    )


def _dice(scope: Scope, call: tree.Call) -> Term:
    times, *sides = _numbers(scope, call, "dice(3, 6)", 1, 2)
    return (
        _repeated(scope, times, sides[0], trials.die) if sides else trials.repeat(times, trials.plain_die())
    )


def _repeated(scope: Scope, times: Term, setting: Term, trial: Callable[[Term], Term]) -> Term:
    return scope.once(setting, lambda fixed: trials.repeat(times, trial(fixed)))


@resolve.register
def _total_of_dice(node: tree.Dice, scope: Scope, _: Want) -> Term:
    rolls = trials.repeat(
        const(numeral_value(node.count)), trials.die(const(numeral_value(node.sides), node.span))
    )
    return Apply("sum", (rolls.at(node.span),), kind=NUMBER, span=node.span)


def _bag(scope: Scope, node: tree.Node) -> Term:
    """What a trial takes from. If `b` is a list of numbers, `b - x` has x taken off each one, and not out."""
    bag = collection(scope, node)
    match tree.bare(node):
        case tree.Binary(sign="+" | "-" as sign, left=left, right=right) if bag.kind.list:
            mend = (
                f"To change each item, write `[i {sign} {right.span.text} for i in {left.span.text}]`. "
                f"For a bag with one item more or less, write `{{}} + {node.span.text}`."
            )
            raise ProbworkError(f"`{node.span.text}` can be read two ways.", node.span, mend)
    return bag


def _pick(scope: Scope, call: tree.Call) -> Term:
    return trials.pick(_bag(scope, arguments(call, "pick({red: 3, green: 2})", 1).positional[0]))


def _shuffle(scope: Scope, call: tree.Call) -> Term:
    bag = _bag(scope, arguments(call, "shuffle(deck)", 1).positional[0])
    return Trial("shuffle", (bag,), kind=list_of(bag.kind.item))


def _draw(scope: Scope, call: tree.Call) -> Term:
    given = arguments(call, "draw(2, bag)", 2, named=("replace",))
    times, bag = number(scope, given.positional[0]), _bag(scope, given.positional[1])
    with scope.within(like=TRUTH):
        replaced = scope.term(given.named["replace"], Want.ITEM) if given.named else FALSE
    if replaced not in (TRUE, FALSE):
        raise ProbworkError("`replace` is true or false.", replaced.span, "Write `replace = true`.")
    if replaced == TRUE:
        return _repeated(scope, times, bag, trials.pick)
    return Trial("draw", (times, bag), kind=list_of(bag.kind.item))


def _trials(scope: Scope, call: tree.Call) -> Term:
    times, node = arguments(call, "trials(3, die)", 2).positional
    body = scope.term(node, Want.ITEM)
    if not body.has_trial:
        fault = "is one result, so every trial would be the same" if body.is_random else "is not random"
        mend = f"For fresh results distributed alike, write `copies({times.span.text}, {node.span.text})`."
        raise ProbworkError(
            f"`{node.span.text}` {fault}.",
            node.span,
            mend if body.is_random else "Repeat a trial, such as `pick(bag)`.",
        )
    return trials.repeat(number(scope, times), body)


def _copies(scope: Scope, call: tree.Call) -> Term:
    times, node = arguments(call, "copies(3, X)", 2).positional
    body = scope.term(node, Want.NUMBER)
    if stated := [v for v in body.variables if scope.model.origins[v] is not Origin.RESULT]:
        example = f"chance(P({node.span.text}))" if body.kind.truth else "Normal(10, sd = 2)"
        mend = f"Name the trial that each copy is, as in `trials({times.span.text}, {example})`."
        raise ProbworkError(
            f"`{stated[0].name}` is no result of a trial, so it has no copies.", node.span, mend
        )
    return Copies(number(scope, times), body, kind=list_of(body.kind))


FUNCTIONS: dict[str, Function] = {
    "C": _arithmetic("C", "C(n, r)", 2),
    "perm": _arithmetic("perm", "perm(n, r)", 2),
    "log": _arithmetic("log", "log(x)", 1, 2),
    "ln": _arithmetic("log", "ln(x)"),
    **{name: _arithmetic(name, f"{name}(x)") for name in _OF_ONE_NUMBER},
    **dict.fromkeys(("count", "any", "all"), _of_events),
    **dict.fromkeys(("sum", "product"), _series),
    **dict.fromkeys(("min", "max", "mean"), _of_numbers),
    **dict.fromkeys(("len", "distinct"), _of_items(NUMBER)),
    **dict.fromkeys(("sort", "reverse"), _of_items(None)),
    "pattern": _of_items(list_of(NUMBER)),
    **dict.fromkeys(("position", "longest_run"), _search),
    **dict.fromkeys(("highest", "lowest"), _keep),
    "rank": _of_card(Kind(number=True, rank=True)),
    "suit": _of_card(Kind(labels=frozenset(SUITS))),
    "letters": _letters,
    "coin": _coin,
    "die": _die,
    "chance": lambda scope, call: trials.chance(*_numbers(scope, call, "chance(1/3)", 1)),
    "pick": _pick,
    "coins": _coins,
    "dice": _dice,
    "draw": _draw,
    "shuffle": _shuffle,
    "trials": _trials,
    "copies": _copies,
}
