"""A list as a student gives it: its items in order, or each after a label that says which it is."""

import re
from contextlib import suppress

from probwork.base.errors import ProbworkError, TwoReadings
from probwork.checking.chains import read_term, split_outside_brackets, terms_of
from probwork.checking.readings import Reading, read_label
from probwork.checking.spellings import without_words
from probwork.checking.standard import Standard
from probwork.model.resolving import resolve_question
from probwork.model.terms import Apply, Const, Term
from probwork.model.values import Label, as_list, spell
from probwork.syntax import parse_expression

_ITEM_END = re.compile(r"[,;] ?and |[,;]| and ")
_LABEL_END = re.compile(r"[:=≈]")
_WHOLE_LIST = re.compile(r"(?:[^,;]*= ?)?[\[({]([^()]*|[^\[\]]*(?=\]))[\])}]")
# `0`, `P(0)`, `p_0` and `P(x = 0)` all point at the item for 0.
_SHORT_LABEL = re.compile(r"(?:[Ppf](?:_|(?=[\d(]))\(?)?(?:\w+ ?= ?)?(-?\w+)\)?")


def read_list(standard: Standard, typed: str) -> Reading:
    text = without_words(";".join(typed.splitlines()))
    whole = _WHOLE_LIST.fullmatch(text)
    entries = list(split_outside_brackets(whole[1] if whole else text, _ITEM_END))
    labelled = [list(split_outside_brackets(entry, _LABEL_END)) or [entry] for entry in entries]
    if entries[1:] and all(parts[1:] for parts in labelled):
        texts = _in_order(standard, [(parts[0], parts[-1]) for parts in labelled])
    else:
        # Only the whole list may have a name, as in `p = 1/4, 3/4`.
        texts = [*terms_of(entries[0])[-1:], *entries[1:]] if entries else []
    items = tuple(_item(standard, each) for each in texts)
    shown = f"[{', '.join(item.text for item in items)}]"
    return Reading(shown, tuple(item.value for item in items), items=items)


def _item(standard: Standard, text: str) -> Reading:
    labels = [item for item in as_list(standard.target.value) if isinstance(item, Label | bool)]
    label = read_label(text, labels[0], standard.term.kind.item) if labels else None
    return label or read_term(text, standard.unknowns)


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
