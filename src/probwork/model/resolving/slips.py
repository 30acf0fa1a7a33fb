"""Undefined words among values. Each would be a label, though a number or a defined name may have been meant."""

from collections.abc import Callable, Iterable, Sequence

from probwork.base.errors import ProbworkError
from probwork.model.kinds import NUMBER
from probwork.model.operations import CONSTANTS, looks_unknown
from probwork.model.resolving.names import number, refuse_missing_variable
from probwork.model.resolving.scope import Scope
from probwork.model.terms import Const, Term
from probwork.model.values import Label
from probwork.syntax import tree
from probwork.syntax.words import look_alike


def side_by_side(scope: Scope, nodes: Sequence[tree.Node], read: Callable[[tree.Node], Term]) -> list[Term]:
    """The items of a list or a bag, or the branches of an `if`. Among numbers, a small letter or `inf` is one too."""
    before = scope.model.labels
    terms = [read(node) for node in nodes]
    words = {
        place: (node, Label(node.span.text))
        for place, (node, term) in enumerate(zip(nodes, terms, strict=True))
        if is_new_word(scope, node, term, before)
    }
    if not words:
        return terms
    others = [term for place, term in enumerate(terms) if place not in words]
    are_numbers = all(term.kind == NUMBER for term in others) and (others or scope.like == NUMBER)
    in_formulas = {symbol.name for term in others if term.kind == NUMBER for symbol in term.unknowns}
    are_letters = all(_reads_as_number(word) or word in in_formulas for _, word in words.values())
    for place, (node, word) in words.items():
        if are_numbers and are_letters:
            scope.change(labels=scope.model.labels - {word})
            terms[place] = number(scope, node)
        elif are_numbers or any(term.is_random or term.kind.bag for term in others):
            refuse_near_miss(scope, word, node)
    return terms


def is_new_word(scope: Scope, node: tree.Node, term: Term, labels_before: frozenset[Label]) -> bool:
    if not (isinstance(node, tree.Name) and isinstance(term, Const) and isinstance(term.value, Label)):
        return False
    return not node.quoted and term.value in scope.model.labels and term.value not in labels_before


def _reads_as_number(word: Label) -> bool:
    return word in CONSTANTS or (word.text.islower() and looks_unknown(word))


def refuse_near_miss(scope: Scope, word: Label, node: tree.Node, values: Iterable[Label] = ()) -> None:
    """A new label that is nearly the name of a result, a bag or one of these values is likely to be a slip."""
    mend = f'For a new label, put it in quotes: "{word}".'
    refuse_missing_variable(scope, word, node.span, mend)
    results = (name for name, term in scope.model.names.items() if term.is_random or term.kind.bag)
    for meant in (*sorted(values), *results):
        if look_alike(word.text, meant.text):
            raise ProbworkError(f"`{word}` is not defined.", node.span, f"Did you mean `{meant}`? {mend}")
