"""The symbols that stand for random results, kept apart from the user's unknowns."""

from collections.abc import Iterable
from itertools import chain, count
from typing import TypeAlias, TypeVar

import sympy

from probwork import exact
from probwork.exact.conditions import is_whole_with_its_unknowns
from probwork.model.values import Value, as_number

Expr: TypeAlias = sympy.Expr
Named = TypeVar("Named", bound=Expr)


class Result(sympy.Symbol):
    """The result of one trial. It never equals an unknown of the same name."""


class Index(sympy.Symbol):
    """What a sum or an integral runs over. A value for an unknown of the same name never reaches it."""


class FractionalPart(sympy.Dummy):
    """An unknown strictly between 0 and 1. A number that is not whole is a whole one plus this."""


def result(name: str, discrete: bool) -> Result:
    return Result(name, integer=True) if discrete else Result(name, real=True)


def as_expr(value: Value) -> Expr:
    """The value of a term whose kind is a number, as sympy holds it."""
    return exact.to_sympy(as_number(value))


def is_endless(number: object) -> bool:
    return number is sympy.S.Infinity or number is sympy.S.NegativeInfinity


def in_order(symbols: Iterable[Named]) -> list[Named]:
    return sorted(symbols, key=lambda symbol: (symbol.name, type(symbol).__name__))


def results_in(formula: Expr) -> list[Result]:
    return in_order(symbol for symbol in formula.free_symbols if isinstance(symbol, Result))


def is_continuous(formula: Expr) -> bool:
    return any(not symbol.is_integer for symbol in results_in(exact.to_sympy(formula)))


def unused_symbol(letters: str, *formulas: Expr) -> sympy.Symbol:
    """A plain symbol whose name none of these formulas has."""
    taken = {symbol.name for formula in formulas for symbol in formula.atoms(sympy.Symbol)}
    names = chain(letters, (f"{letters[0]}{n}" for n in count(1)))
    return sympy.Symbol(next(name for name in names if name not in taken))


def is_whole(formula: Expr) -> bool:
    """Whether it takes whole values only. An unknown that stands beside a count is taken to be whole."""
    return bool(formula.is_Integer) if formula.is_Rational else is_whole_with_its_unknowns(formula)


def floor(formula: Expr) -> Expr:
    if not formula.free_symbols:
        return formula if formula.is_infinite else sympy.Integer(exact.floor(formula))
    parts: set[Expr] = formula.atoms(FractionalPart)
    for part in parts:
        for whole, shift in ((formula - part, 0), (formula + part, -1)):
            if is_whole(whole):
                return whole + shift
    return formula if is_whole(formula) else sympy.floor(formula)
