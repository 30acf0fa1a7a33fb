"""`=`, `<`, `in` and `is`, where the two sides decide what each other's names mean."""

from dataclasses import replace

from probwork.errors import ProbworkError, did_you_mean, listing, two_readings
from probwork.model.evaluate import folded
from probwork.model.kinds import NUMBER, Kind, list_of
from probwork.model.model import Domain
from probwork.model.operations import looks_unknown
from probwork.model.resolving.names import NUMBER_TESTS, as_number, named_event, number
from probwork.model.resolving.scope import Scope, Want, apply, resolve
from probwork.model.terms import Const, Term, Variable, both, const, equals, negation
from probwork.model.values import Label, Value, as_bag, spell
from probwork.source import Span
from probwork.syntax import tree

_MIRRORED = {"=": "=", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_ORDERINGS = ("<", ">", "<=", ">=")


@resolve.register
def _comparison(node: tree.Comparison, scope: Scope, _: Want) -> Term:
    with scope.within(like=Kind()):
        if phrase := _phrase(scope, node):
            return phrase
        if node.signs in (("in",), ("not in",)) and _is_sought_in_result(
            scope, node.operands[0], node.operands[1]
        ):
            test = tree.Comparison(node.span, node.operands[::-1], ("=",))
            found = scope.event(tree.Call(node.span, tree.Name(node.span, "any"), (test,)))
            return (found if node.signs == ("in",) else negation(found)).at(node.span)
        if len(node.signs) > 1:
            _refuse_slash_as_given(scope, node)
        if sum(isinstance(operand, tree.Ratio) for operand in node.operands) > 1:
            return _proportion(scope, node)
        return _chain(scope, node, 0, None).at(node.span)


def _phrase(scope: Scope, node: tree.Comparison) -> Term | None:
    """`ball is red`, where `ball` is no variable, is simply an event's name."""
    subject, value = node.operands[0], node.operands[-1]
    if node.signs != ("is",) or not isinstance(subject, tree.Name) or _is_trial(subject, value):
        return None
    known = scope.find(Label(subject.text))
    if known is not None and (not scope.is_stated_event(known) or _spells(known.kind, value)):
        return None
    if Label(subject.text) in scope.model.unknowns:
        return None
    return named_event(scope, Label(node.span.text), node.span).at(node.span)


def _is_sought_in_result(scope: Scope, item: tree.Node, items: tree.Node) -> bool:
    """`ace in hand` is `any(hand = ace)`."""
    listed = scope.find(Label(items.text)) if isinstance(items, tree.Name) else None
    is_value = isinstance(item, tree.Numeral) or _is_undefined(scope, item)
    return is_value and listed is not None and listed.is_random and listed.kind.list


def _spells(kind: Kind, node: tree.Node) -> bool:
    node = node.operand if isinstance(node, tree.Unary) else node
    return isinstance(node, tree.Name) and kind.own_value(node.text) is not None


def _is_trial(subject: tree.Name, value: tree.Node) -> bool:
    """`coin = heads` is about a fresh flip, but in `coin = fair` the coin is the user's own variable."""
    value = value.operand if isinstance(value, tree.Unary) else value
    if Label(subject.text) not in ("coin", "die") or subject.quoted:
        return False
    return not isinstance(value, tree.Name) or len(value.text) < 3 or Label(value.text) in _TRIAL_WORDS


_TRIAL_WORDS = {*NUMBER_TESTS, "heads", "head", "tails", "tail", "coin", "die"}


def _refuse_slash_as_given(scope: Scope, node: tree.Comparison) -> None:
    first, middle = node.operands[:2]
    if scope.measuring != "P" or isinstance(first, tree.Numeral) or len(node.signs) != 2:
        return
    if isinstance(middle, tree.Binary) and middle.sign == "/" and not isinstance(middle.right, tree.Numeral):
        start = first.span.to(middle.left.span).text
        rest = middle.right.span.to(node.span).text
        quotient = f"({middle.span.text}) {node.signs[1]} {node.operands[2].span.text}"
        raise two_readings(node.span, f"{start} | {rest}", f"{first.span.text} {node.signs[0]} {quotient}")


def _proportion(scope: Scope, node: tree.Comparison) -> Term:
    ratios = [operand.terms if isinstance(operand, tree.Ratio) else () for operand in node.operands]
    if set(node.signs) != {"="} or len(set(map(len, ratios))) > 1:
        raise ProbworkError("These ratios do not match.", node.span, "Give both sides of `=` as many terms.")
    sides = [
        apply("list", *(number(scope, term) for term in terms), kind=list_of(NUMBER)) for terms in ratios
    ]
    return both(*(apply("proportional", side, sides[-1]) for side in sides[:-1])).at(node.span)


def _chain(scope: Scope, node: tree.Comparison, link: int, left: Term | None) -> Term:
    """The links from this one on. `left` is the operand that it shares with the last, if that is a trial."""
    links: list[Term] = []
    for place in range(link, len(node.signs)):
        left_node, right_node = node.operands[place : place + 2]
        span = left_node.span.to(right_node.span)
        is_last = place + 1 == len(node.signs)
        if not is_last and _holds_trial(scope, right_node):
            return folded(both(*links, _around_trial(scope, node, place, left)))
        links.append(_link(scope, left or left_node, node.signs[place], right_node, span))
        left = None
    if len(links) > 1 and any(part.kind.list for part in links):
        return _chain_over_list(scope, node, links)
    return folded(both(*links))


def _holds_trial(scope: Scope, node: tree.Node) -> bool:
    if isinstance(node, tree.Name | tree.Numeral) and Label(node.text) not in ("coin", "die"):
        return False
    return replace(scope).term(node, Want.NUMBER).has_trial


def _around_trial(scope: Scope, node: tree.Comparison, place: int, left: Term | None) -> Term:
    def links(middle: Term) -> Term:
        first = _link(scope, left or node.operands[place], node.signs[place], middle, node.span)
        return both(first, _chain(scope, node, place + 1, middle))

    return scope.once(scope.term(node.operands[place + 1], Want.NUMBER), links)


def _chain_over_list(scope: Scope, node: tree.Comparison, links: list[Term]) -> Term:
    """`2 <= rolls <= 5` is one test of each item."""
    if len(links) > 2 or not all(part.kind.list for part in links):
        raise ProbworkError(
            "This chain compares a list in some links only.", node.span, "Join the links with `and`."
        )
    first, middle, last = node.operands

    def test(item: Term) -> Term:
        return both(
            _link(scope, first, node.signs[0], item, node.span),
            _link(scope, item, node.signs[1], last, node.span),
        )

    return scope.item_by_item(test, [scope.term(middle, Want.NUMBER)], node.span)


def _link(scope: Scope, left: tree.Node | Term, sign: str, right: tree.Node | Term, span: Span) -> Term:
    if (sign in _MIRRORED and _is_undefined(scope, left) and _is_subject(scope, right)) or (
        sign in _MIRRORED
        and scope.measuring
        and isinstance(left, tree.Numeral)
        and isinstance(right, tree.Name)
    ):
        left, sign, right = right, _MIRRORED[sign], left
    subject = _subject(scope, left, sign, right)
    is_negated = sign in ("!=", "not in")
    if isinstance(right, tree.Unary) and right.sign == "not" and _own_phrase(subject, right) is None:
        is_negated, right = not is_negated, right.operand
    sign = {"!=": "=", "is": "=", "not in": "in"}.get(sign, sign)

    def build(one: Term, other: Term | None = None) -> Term:
        test = _test(scope, one, sign, other, span) if other else apply(Label(right.text), one)  # type: ignore[union-attr]
        return (negation(test) if is_negated else test).at(span)

    if _is_number_test(scope, subject, sign, right):
        return scope.item_by_item(build, [subject], span)
    other = right if isinstance(right, Term) else _compared(scope, subject, sign, right)
    subject = _note_values(scope, subject, sign, other)
    if sign == "in" and not subject.kind.list:
        return build(subject, other)
    if sign == "in":
        return scope.once(
            other, lambda members: scope.item_by_item(lambda item: build(item, members), [subject], span)
        )
    if sign == "=" and (subject.kind.is_collection and other.kind.is_collection):
        _refuse_traits_in_bag(subject, other)
        return build(subject, other)
    return scope.item_by_item(build, [subject, other], span)


def _refuse_traits_in_bag(*sides: Term) -> None:
    """A bag compares by its very contents, and `ace` is not a card but something that four cards match."""
    traits = [side for side in sides if side.kind.item.labels or side.kind.item.number]
    if traits and any(side.kind.item.card for side in sides) and any(side.kind.bag for side in sides):
        raise ProbworkError(
            "A hand cannot be compared with a bag of ranks or suits.",
            traits[0].span,
            "Count them, as in `count(hand is ace) = 2`.",
        )


def _is_undefined(scope: Scope, node: tree.Node | Term) -> bool:
    if not isinstance(node, tree.Name):
        return False
    return scope.find(Label(node.text)) is None and Label(node.text) not in ("coin", "die", "deck")


def _is_subject(scope: Scope, node: tree.Node | Term) -> bool:
    if isinstance(node, tree.Name):
        return (term := scope.find(Label(node.text))) is not None and term.is_random
    return isinstance(node, tree.Index) or (isinstance(node, Term) and node.is_random)


def _subject(scope: Scope, left: tree.Node | Term, sign: str, right: tree.Node | Term) -> Term:
    if isinstance(left, Term):
        return left
    if isinstance(left, tree.Name) and isinstance(right, tree.Node) and _starts_variable(scope, left, right):
        if sign in ("in", "not in") and isinstance(right, tree.Name) and _is_undefined(scope, right):
            whole = left.span.to(right.span)
            raise ProbworkError("`in` is a reserved word.", whole, f'Put the name in quotes: "{whole.text}".')
        is_truth = isinstance(right, tree.Name) and Label(right.text) in ("true", "false")
        if is_truth or (scope.is_question and (scope.model.dataset or scope.model.network) is not None):
            return named_event(scope, Label(left.text), left.span, quoted=True).at(left.span)
        return scope.state(Label(left.text), Domain((), complete=False)).at(left.span)
    is_item = (
        isinstance(tree.bare(left), tree.ListOf | tree.BagOf | tree.Conditional) and sign not in _ORDERINGS
    )
    return scope.term(
        left, Want.ITEM if is_item or (isinstance(left, tree.Name) and left.quoted) else Want.NUMBER
    )


def _starts_variable(scope: Scope, left: tree.Name, right: tree.Node) -> bool:
    """Inside P(…) or `given`, comparing an undefined name makes it a variable."""
    name = Label(left.text)
    is_free = scope.find(name) is None and name not in scope.model.unknowns and name != "deck"
    return (
        bool(scope.measuring)
        and is_free
        and not _is_trial(left, right)
        and not (name == "die" and _is_subject(scope, right))
    )


def _own_phrase(subject: Term, node: tree.Unary) -> Value | None:
    if not isinstance(node.operand, tree.Name):
        return None
    return _single(subject).own_value(f"not {node.operand.text}")


def _single(term: Term) -> Kind:
    return term.kind.item if term.kind.list else term.kind


def _is_number_test(scope: Scope, subject: Term, sign: str, right: tree.Node | Term) -> bool:
    kind = _single(subject)
    if (
        sign != "="
        or not isinstance(right, tree.Name)
        or Label(right.text) not in NUMBER_TESTS
        or right.quoted
    ):
        return False
    return kind.number and Label(right.text) not in kind.labels and not _is_unsettled(scope, subject)


def _is_unsettled(scope: Scope, term: Term) -> bool:
    """Whether this is an undeclared variable that has not been compared with anything yet."""
    return isinstance(term, Variable) and scope.is_open(term) and not scope.model.domains[term].values


def compared_with(scope: Scope, subject: Term, sign: str, node: tree.Node) -> Term:
    """The value that a subject is matched against, which must be one that it can take."""
    value = _compared(scope, subject, sign, node)
    _test(scope, subject, sign, value, node.span)
    return value


def _compared(scope: Scope, subject: Term, sign: str, node: tree.Node) -> Term:
    kind = _single(subject)
    while kind.list:
        kind = kind.item
    if isinstance(node, tree.Unary) and (own := _own_phrase(subject, node)) is not None:
        return const(own, node.span)
    if kind.bag and not kind.labels:
        kind = kind.item
    if (
        scope.is_open(subject)
        and isinstance(node, tree.Name)
        and scope.is_stated_event(scope.find(Label(node.text)))
    ):
        return const(Label(node.text), node.span)  # What was taken for an event is this variable's value.
    is_unsettled = _is_unsettled(scope, subject)
    is_numeric = sign in _ORDERINGS or (kind.number and not kind.labels and not is_unsettled)
    if isinstance(node, tree.Name) and subject.is_random and not looks_unknown(node.text):
        is_numeric = is_numeric and _is_declared(scope, node)
    with scope.within(like=kind | Kind(any_label=is_unsettled)):
        before = scope.model.labels
        other = scope.term(node, Want.NUMBER if is_numeric else Want.ITEM)
        scope.change(labels=before)
        return other


def _is_declared(scope: Scope, node: tree.Name) -> bool:
    return Label(node.text) in scope.model.unknowns or scope.find(Label(node.text)) is not None


def _note_values(scope: Scope, subject: Term, sign: str, other: Term) -> Term:
    """An undeclared variable is known to take the values that it is compared with."""
    if not isinstance(subject, Variable) or not scope.is_open(subject):
        return subject
    if not isinstance(other, Const) or other.unknowns or (sign != "in" and other.kind.is_collection):
        return subject
    mentioned = as_bag(other.value).counts if sign == "in" else (other.value,)
    values = tuple(dict.fromkeys((*scope.model.domains[subject].values, *mentioned)))
    return scope.state(subject.name, Domain(values, complete=False)).at(subject.span)


def _test(scope: Scope, left: Term, sign: str, right: Term, span: Span) -> Term:
    if sign in _ORDERINGS:
        sides = (side if side.kind.number else _ordered(scope, side) for side in (left, right))
        return apply(sign, *sides, span=span)
    if sign == "in" and not right.kind.is_collection:
        raise ProbworkError(
            "`in` needs a list or a bag after it.", right.span, "Write it as `{1, 2}` or `1..6`."
        )
    if not scope.is_lenient:
        _refuse_impossible(left, sign, right)
    if (
        sign == "="
        and isinstance(right, Const)
        and isinstance(right.value, bool)
        and not isinstance(left, Const)
    ):
        return equals(left, right.value)
    return apply(sign, left, right, span=span)


def _ordered(scope: Scope, term: Term) -> Term:
    if term.kind.labels and term.is_random and not term.kind.is_collection:
        mend = "List the values that count, as in `x in {low, medium}`."
        raise ProbworkError("Labels are neither less nor greater than anything.", term.span, mend)
    return as_number(scope, term)


def _refuse_impossible(subject: Term, sign: str, other: Term) -> None:
    """A label that can never come up is a slip of the pen. An impossible number just has chance 0."""
    kind, wanted = subject.kind, other.kind
    if sign == "in" or (kind.list and wanted.list):
        kind, wanted = kind.item if sign != "in" else kind, wanted.item
    text = subject.span.text if subject.span else "This"
    if kind.any_label or kind == Kind() or wanted == Kind() or wanted.is_collection:
        return None
    if not isinstance(other, Const) or (isinstance(subject, Const) and not subject.kind.number):
        return _refuse_mismatch(subject, other) if sign == "=" and not subject.kind.list else None
    missing = sorted(label for label in wanted.labels if kind.own_value(label.text) is None)
    can_hold = len(missing) < len(wanted.labels) or (wanted.number and (kind.number or kind.card))
    can_hold = can_hold or (wanted.truth and kind.truth) or (wanted.card and kind.card)
    if can_hold and (sign == "in" or not missing):
        return None
    if not missing and not kind.truth and not wanted.truth:
        return None
    value = missing[0].text if missing else spell(other.value)
    choices = sorted(map(str, kind.labels))
    mend = did_you_mean(value, choices) or (
        f"Its values are {listing(choices)}." if choices else _what_it_is(kind, text)
    )
    raise ProbworkError(f"`{text}` can never be {value}.", other.span, mend)


def _refuse_mismatch(left: Term, right: Term) -> None:
    for event, other in ((left, right), (right, left)):
        if event.kind == Kind(truth=True) and other.kind == NUMBER:
            text = event.span.text if event.span else "This"
            raise ProbworkError(
                f"`{text}` is an event, not a number.", event.span, f"For its probability, write `P({text})`."
            )


def _what_it_is(kind: Kind, text: str) -> str:
    if kind.card:
        return "A card matches a suit, a rank, a colour or `face`."
    return (
        f"It is true or false. For its probability, write `P({text})`." if kind.truth else "It is a number."
    )
