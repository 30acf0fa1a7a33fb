"""A list as a student gives it: its items in order, or each after a label that says which it is."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from probwork.base.errors import ProbworkError, TwoReadings
from probwork.checking.chains import is_name, read_chain, split_outside_brackets, terms_of
from probwork.checking.readings import Reading, read_label
from probwork.checking.spellings import spellings, without_words
from probwork.checking.standard import Standard
from probwork.model.resolving import resolve_question
from probwork.model.terms import Apply, Const, Term
from probwork.model.values import Label, as_list, spell
from probwork.syntax import parse_expression

_ITEM_ENDS = [
    re.compile(each)
    for each in (
        r"[,;]| and ",
        ";",
        "[,;] |;",
        r"[,;]|(?<=[\d%]) (?=P\(|\w+ ?:)",
        r"[,;&]|\\\\|(?<![-+*/=:]) (?![+*/=:%]|- )",
    )
]
_INNER_BRACKETS = re.compile(r"(?:^\(|(?<!\w))\(([^()]*,[^()]*)\)(?:\)$)?")
# Without this, the end of `0, 1 and 1/2` would be a mixed number.
_LAST_AND = re.compile(r"[,;]? and (?=\d+/\d+$)")
_LABEL_END = re.compile(r"[:=≈]")
_WHOLE_LIST = re.compile(r"(?:[^,;]*= ?)?[\[({]([^()]*|[^\[\]]*(?=\]))[\])}]")
# `0`, `P(0)`, `p_0` and `P(x = 0)` all point at the item for 0.
_SHORT_LABEL = re.compile(r"(?:[Ppf](?:_|(?=[\d(]))\(?)?(?:\w+ ?= ?)?(-?\w+)\)?")


def cuts(text: str) -> Iterator[list[str]]:
    """The ways to cut it into entries, the likeliest first. A comma may be a decimal one, as in `0,25; 0,75`."""
    return (list(split_outside_brackets(text, sign)) for sign in _ITEM_ENDS)


def read_list(standard: Standard, typed: str) -> Reading:
    """The rows of a matrix may be run together."""
    right = as_list(standard.target.value)
    text = without_words(_LAST_AND.sub(", ", ";".join(typed.splitlines())))
    if is_nested := any(isinstance(item, tuple) for item in right):
        text = _INNER_BRACKETS.sub(r" \1", re.sub(r"[\[\]{}|]", " ", text)).strip()
    text = whole[1] if (whole := _WHOLE_LIST.fullmatch(text)) else text
    count = sum(len(item) if isinstance(item, tuple) else 1 for item in right)
    entries = next((each for each in cuts(text) if len(each) == count), next(cuts(text)))
    labelled = [list(split_outside_brackets(entry, _LABEL_END)) or [entry] for entry in entries]
    if entries[1:] and all(
        parts[1:] and is_label(parts[0], entry) for parts, entry in zip(labelled, entries, strict=True)
    ):
        entries = _in_order(standard, [(parts[0], parts[-1]) for parts in labelled])
    items = iter([read_item(standard, each) for each in entries])
    if is_nested and len(entries) == count:
        return joined(
            [joined([next(items) for _ in row]) if isinstance(row, tuple) else next(items) for row in right]
        )
    return joined(list(items))


def is_label(start: str, entry: str) -> bool:
    """Whether the start of an entry says which item it is. The 1/4 of `1/4 = 0.25` does not."""
    return ":" in entry or "/" not in start or is_name(start)


def joined(items: Sequence[Reading]) -> Reading:
    shown = f"[{', '.join(item.text for item in items)}]"
    return Reading(shown, tuple(item.value for item in items), items=tuple(items))


def read_item(standard: Standard, text: str) -> Reading:
    """A label, or the last term of any working."""
    labels = [item for item in as_list(standard.target.value) if isinstance(item, Label | bool)]
    if labels and (label := read_label((terms_of(text) or [text])[-1], labels[0], standard.term.kind.item)):
        return label
    first, *others = (each.text for each in spellings(text, standard.unknowns) if each.is_likely)
    if others:
        raise TwoReadings(f"`{text[:40]}` may mean `{first}` or `{others[0]}`.")
    if not (readings := read_chain(first, standard.unknowns)):
        raise ProbworkError(f"`{text[:40]}` has no value.")
    return readings[max(readings)]


def _in_order(standard: Standard, entries: list[tuple[str, str]]) -> list[str]:
    """The labels decide the order, so that right values under the wrong labels earn nothing."""
    placed = {_place(standard, label): value for label, value in entries}
    if len(placed) < len(entries):
        raise TwoReadings("Two of its labels name the same item.")
    return [placed[place] for place in sorted(placed)]


def _place(standard: Standard, label: str) -> int:
    term = standard.term
    asked = term.operands if isinstance(term, Apply) and term.operation == "list" else ()
    with suppress(ProbworkError, ValueError):
        return asked.index(resolve_question(standard.model, parse_expression(label))[1])
    short = _SHORT_LABEL.fullmatch(label)
    places = [place for place, item in enumerate(asked) if short and short[1] in _constants(item)]
    if len(places) != 1:
        raise TwoReadings(f"It is not clear which item `{label[:40]}` names.")
    return places[0]


def _constants(term: Term) -> set[str]:
    return {spell(part.value) for part in term.walk() if isinstance(part, Const)}
