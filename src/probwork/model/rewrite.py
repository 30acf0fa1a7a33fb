"""Rewriting terms: putting some in the place of others, and writing one as a linear form."""

from collections.abc import Callable, Mapping
from typing import Any

from probwork import exact
from probwork.exact import Number
from probwork.model.evaluate import folded
from probwork.model.kinds import NUMBER
from probwork.model.terms import (
    FALSE,
    TRUE,
    Apply,
    Const,
    Local,
    Measure,
    Term,
    Variable,
    both,
    either,
    with_free_parts,
)
from probwork.model.values import as_number


def substitute(term: Term, replacements: Mapping[Any, Term]) -> Term:
    """The term with whole subterms replaced. Nothing is folded."""
    if term in replacements:
        return replacements[term].at(term.span)
    return with_free_parts(term, replacements, substitute)


def put(term: Term, values: Mapping[Term, Term], tidy: Callable[[Term], Term] = lambda term: term) -> Term:
    """The term with variables and free locals replaced, in its own words. `tidy` is applied to each changed part.

    A measure is a number, so the variables inside it stay.
    """
    if isinstance(term, Variable | Local):
        return values[term].at(term.span or values[term].span) if term in values else term
    if isinstance(term, Measure) or not any(name in values for name in (*term.variables, *term.free_locals)):
        return term
    return tidy(with_free_parts(term, values, lambda part, free: put(part, free, tidy)))


def put_and_fold(term: Term, values: Mapping[Term, Term]) -> Term:
    """`put`, with whatever that settles folded away."""
    return put(term, values, lambda part: short_circuited(folded(part)))


def short_circuited(term: Term) -> Term:
    """An `and` or an `or` without its constant operands."""
    match term:
        case Apply("and" | "or" as word, operands) if any(isinstance(part, Const) for part in operands):
            join, deciding = (both, FALSE) if word == "and" else (either, TRUE)
            return (
                deciding if deciding in operands else join(*(o for o in operands if not isinstance(o, Const)))
            )
    return term


def linear_form(term: Term, opened: Callable[[Term], Term] = lambda term: term) -> dict[Term, Number]:
    """The term as a sum of multiples of other terms, with TRUE standing for 1. Some may be `opened` first."""
    form: dict[Term, Number] = {}
    waiting: list[tuple[Term, Number]] = [(term, 1)]
    while waiting:
        term, factor = waiting.pop()
        if parts := _multiples(term := opened(term)):
            waiting.extend((part, exact.tidy(factor * more)) for part, more in reversed(parts))
        else:
            form[term] = exact.tidy(form.get(term, 0) + factor)
    return form


def _multiples(term: Term) -> list[tuple[Term, Number]]:
    match term:
        case Const(value) if exact.is_number(value):
            return [(TRUE, value)]
        case Apply("+", parts):
            return [(part, 1) for part in parts]
        case Apply("sum" | "count", (Apply("list", parts),)):
            return [
                (part if part.kind == NUMBER else folded(Apply("number", (part,), kind=NUMBER)), 1)
                for part in parts
            ]
        case Apply("-", (left, right)):
            return [(left, 1), (right, -1)]
        case Apply("negative", (part,)):
            return [(part, -1)]
        case Apply("/", (part, Const(divisor))) if divisor != 0:
            return [(part, exact.divide(1, as_number(divisor)))]
        case Apply("*", parts) if len(varying := [x for x in parts if not isinstance(x, Const)]) == 1:
            return [
                (
                    varying[0],
                    exact.product(as_number(part.value) for part in parts if isinstance(part, Const)),
                )
            ]
    return []
