"""Pooling items that nothing can tell apart, so that one of them stands for all.

A loop that deals from a pile has a state for each set of cards gone. If it only ever asks whether a card is an
ace, a pile of 4 aces and 48 twos will do as well.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from probwork.model.evaluate import evaluator
from probwork.model.kinds import Kind
from probwork.model.program import (
    Assign,
    Branch,
    Loop,
    Program,
    flattened,
    needed_for,
    terms_of,
    with_terms,
    written_by,
)
from probwork.model.terms import Const, For, If, Let, Local, Repeat, Term, Variable
from probwork.model.values import Bag, Card, Value, as_list
from probwork.solvers.experiments.counting.readers import attempt
from probwork.solvers.experiments.elimination import summed
from probwork.solvers.experiments.shapes import holds_cards, is_call

_CARD = Kind(card=True)
_PASSING = ("pick", "draw", "shuffle", "list", "index", "take out", "put in")


def lookalikes(views: Iterable[tuple[Term, Term]]) -> Callable[[Value], Value]:
    """The function from an item to the first that looked the same. Each view comes with its name for the item."""
    tests = [(evaluator(view), name) for view, name in views]
    firsts: dict[Any, Value] = {}
    return lambda item: firsts.setdefault(tuple(attempt(test, {name: item}) for test, name in tests), item)


class _Seen(Exception):
    """A card is used in a way that may tell it from any other."""


def with_cards_pooled(program: Program, terms: tuple[Term, ...]) -> Program:
    """The program with its cards pooled, if it has a loop and that changes nothing about the terms."""
    if not any(isinstance(step, Loop) for step in flattened(program)):
        return program
    program = needed_for(program, terms)
    try:
        if any(holds_cards(term.kind) or _takes_out(term) for term in terms):
            raise _Seen
        _check_piles(program)
        views = [view for term in (*terms_of(program), *terms) for view in _views(term)]
    except _Seen:
        return program
    alike = lookalikes(dict.fromkeys(views))

    def pooled(value: Value) -> Value:
        if isinstance(value, Bag):
            return Bag(summed((pooled(item), count) for item, count in value.counts.items()))
        return alike(value) if isinstance(value, Card) else tuple(map(pooled, as_list(value)))

    def changed(term: Term) -> Term:
        if isinstance(term, Const) and holds_cards(term.kind):
            return replace(term, value=pooled(term.value))
        return term if _subject(term) else term.with_parts(changed)

    return with_terms(program, changed) if views else program


def _takes_out(term: Term) -> bool:
    return any(is_call(part, "take out") and holds_cards(part.kind) for part in term.walk())


def _subject(term: Term) -> Term | None:
    """The one card that a term depends on, if the term is a view of it."""
    names = [*term.variables, *term.free_locals]
    is_view = len(names) == 1 and names[0].kind == _CARD and not (term.has_trial or holds_cards(term.kind))
    return names[0] if is_view else None


def _views(term: Term) -> Iterator[tuple[Term, Term]]:
    if subject := _subject(term):
        yield term, subject
        return
    if holds_cards(term.kind):
        is_passed_on = isinstance(term, Const | Variable | Local | If | Let | Repeat) or is_call(
            term, *_PASSING
        )
        if not is_passed_on or term.kind.item not in (Kind(), _CARD) or term.kind.labels or term.kind.number:
            raise _Seen
    elif any(holds_cards(part.kind) for part in term.parts) and not _looks_only_through_views(term):
        raise _Seen
    for part in term.parts:
        yield from _views(part)


def _looks_only_through_views(term: Term) -> bool:
    return is_call(term, "len") or isinstance(term, Let) or (isinstance(term, For) and term.source.kind.list)


def _check_piles(program: Program) -> None:
    """One card can stand for another in `pile = pile - card` only if the card has just come from that pile."""
    origins: dict[Term, Term] = {}
    for step in program:
        if isinstance(step, Assign) and _takes_out(step.term):
            pile, taken = step.term.parts if is_call(step.term, "take out") else (None, step.term)
            taken = taken.parts[0] if is_call(taken, "list") and len(taken.parts) == 1 else taken
            if pile != step.variable or origins.get(taken) != pile:
                raise _Seen
        elif not isinstance(step, Assign):
            if _takes_out(step.condition if isinstance(step, Branch) else step.control):
                raise _Seen
            for block in (step.then, step.otherwise) if isinstance(step, Branch) else (step.body,):
                _check_piles(block)
        written = written_by((step,))
        origins = {
            card: pile for card, pile in origins.items() if card not in written and pile not in written
        }
        if isinstance(step, Assign) and is_call(step.term, "pick", "draw"):
            origins[step.variable] = step.term.parts[-1]
