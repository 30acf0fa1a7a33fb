"""Matching a call's arguments to a function's parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from probwork.errors import ProbworkError, did_you_mean, listing
from probwork.model.resolving.scope import Scope
from probwork.model.terms import Term
from probwork.syntax import tree
from probwork.syntax.words import fold

Function: TypeAlias = Callable[[Scope, tree.Call], Term]


@dataclass(frozen=True)
class Arguments:
    positional: tuple[tree.Node, ...]
    named: dict[str, tree.Node]


def arguments(
    call: tree.Call, usage: str, least: int, most: int | None = None, named: tuple[str, ...] = ()
) -> Arguments:
    """Split a call's arguments, or refuse it and show its `usage`. Only a function with options has any."""
    positional: list[tree.Node] = []
    options: dict[str, tree.Node] = {}
    for argument in call.arguments:
        match argument:
            case tree.Comparison(operands=(tree.Name() as name, setting), signs=("=",)) if named:
                options[_option(call, name, named, options)] = setting
            case _:
                positional.append(argument)
    if call.given:
        raise ProbworkError(
            f"`{call.function.text}` takes no condition.", call.span, f"Write it as `{usage}`."
        )
    if not least <= len(positional) <= (least if most is None else most):
        count = f"{len(positional)} argument{'s' * (len(positional) != 1)}"
        raise ProbworkError(
            f"`{call.function.text}` cannot take {count}.", call.span, f"Write it as `{usage}`."
        )
    return Arguments(tuple(positional), options)


def _option(call: tree.Call, name: tree.Name, named: tuple[str, ...], seen: dict[str, tree.Node]) -> str:
    spelt = fold(name.text) if fold(name.text) in named else name.text.casefold().replace(" ", "_")
    if spelt not in named:
        mend = did_you_mean(name.text, named) or f"Its options are {listing(named, most=20)}."
        raise ProbworkError(f"`{call.function.text}` has no option `{name.text}`.", name.span, mend)
    if spelt in seen:
        raise ProbworkError(f"`{name.text}` is given twice.", name.span, "Keep one.")
    return spelt
