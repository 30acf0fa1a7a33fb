"""`show` and `plot`. Every number in a picture is the answer to a question, so it is the one `ask` gives.

`asking` puts those questions, and `stages` chooses what a tree or a table branches on. Each other module
makes one family of pictures, as `answers.figures` data that `render` draws.
"""

from collections.abc import Callable
from importlib import import_module
from typing import TypeAlias

from probwork.answers.figures import Figure
from probwork.base.errors import ProbworkError, Undefined, did_you_mean, listing, located
from probwork.model.model import Model
from probwork.model.resolving import Scope, Want, resolve_question
from probwork.model.terms import Measure
from probwork.model.values import Label
from probwork.pictures.chains import state_diagram
from probwork.pictures.curves import against_unknown
from probwork.pictures.distributions import distribution
from probwork.pictures.overview import facts
from probwork.pictures.shading import shaded
from probwork.pictures.tables import bayes_table, venn
from probwork.pictures.trees import natural_frequencies, probability_tree
from probwork.syntax import tree
from probwork.syntax.words import built_in_named

Picture: TypeAlias = Callable[[Model, tree.Call], Figure]


def _of_classifier(name: str) -> Picture:
    """These need numpy, so they are imported only when one is drawn."""
    return lambda model, call: getattr(import_module("probwork.pictures.classifiers"), name)(model, call)


_PICTURES: dict[str, Picture] = {
    "tree": probability_tree,
    "table": bayes_table,
    "venn": venn,
    "counts": natural_frequencies,
    "facts": facts,
    "chain": state_diagram,
    "dist": distribution,
    "likelihoods": _of_classifier("likelihoods"),
    "neighbours": _of_classifier("neighbours"),
    "confusion": _of_classifier("confusion"),
    "error": _of_classifier("errors"),
}


def draw(model: Model, statement: tree.Draw) -> Figure:
    with located(statement.span):
        try:
            return _draw(model, statement, tree.bare(statement.subject))
        except Undefined as reason:
            raise ProbworkError(str(reason)) from None


def _draw(model: Model, statement: tree.Draw, subject: tree.Node) -> Figure:
    if statement.clauses:
        return against_unknown(model, statement)
    call = tree.Call(subject.span, subject, ()) if isinstance(subject, tree.Name) else subject
    if isinstance(call, tree.Call):
        name = call.function.text.casefold().replace("neighbors", "neighbours")
        if name == "neighbours" and statement.word == "plot":
            return _of_classifier("scatter")(model, call)
        if name in _PICTURES:
            return _PICTURES[name](model, call)
    if statement.word == "plot" and _is_random(model, subject):
        return distribution(model, tree.Call(subject.span, tree.Name(subject.span, "dist"), (subject,)))
    if statement.word == "plot" and isinstance(subject, tree.Call) and built_in_named(subject.function.text):
        model, asked = resolve_question(model, subject)
        if isinstance(asked, Measure) and asked.name == "P":
            return shaded(model, asked)
    raise _no_such_picture(statement)


def _is_random(model: Model, subject: tree.Node) -> bool:
    if isinstance(subject, tree.Name):
        return Label(subject.text) in model.names
    try:
        return Scope(model, is_question=True).term(subject, Want.NUMBER).is_random
    except ProbworkError:
        return False


def _no_such_picture(statement: tree.Draw) -> ProbworkError:
    subject = statement.subject
    name = subject.function.text if isinstance(subject, tree.Call) else subject.span.text
    mend = (
        "Plot a distribution, as in `plot dist(X)`, or vary an unknown, as in `plot P(A) for p in 0..1`."
        if statement.word == "plot"
        else f"The pictures are {listing((f'`{each}`' for each in _PICTURES), most=len(_PICTURES))}. "
        "For a value, use `ask`."
    )
    return ProbworkError(
        f"`{subject.span.text}` is not a picture.", subject.span, did_you_mean(name, _PICTURES) or mend
    )
