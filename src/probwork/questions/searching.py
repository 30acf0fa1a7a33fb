"""Questions that try values of an unknown: `… for p in [0.1, 0.5]` and `least n where …`."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import TypeAlias

import sympy

from probwork import exact, limits
from probwork.answers import Answer, Grid, Note, Status, Step, maths
from probwork.errors import LimitError, NeedsValue, ProbworkError
from probwork.exact import Number
from probwork.model.describe import describe
from probwork.model.evaluate import bound, evaluate
from probwork.model.model import Model
from probwork.model.resolving import Scope, Want, resolve_question
from probwork.model.terms import Apply, Term
from probwork.model.values import Label, as_list, spell
from probwork.syntax import tree

Answering: TypeAlias = Callable[[Model, Term], Answer]


def with_unknown(model: Model, name: tree.Name) -> tuple[Model, sympy.Symbol]:
    """The model with this name as an unknown, whose values a question will try."""
    label = Label(name.text)
    if label in model.names:
        mend = f"Remove its definition, or use a new name in place of `{name.text}`."
        raise ProbworkError(
            f"`{name.text}` is already defined, so it cannot take other values.", name.span, mend
        )
    return replace(model, unknowns=model.unknowns | {label}), sympy.Symbol(str.__str__(label))


def answer_at(model: Model, term: Term, values: dict[sympy.Symbol, Number], answer: Answering) -> Answer:
    return answer(model.with_terms(lambda part: bound(part, values)), bound(term, values))


def tabulate(model: Model, question: tree.Ask, answer: Answering) -> Answer:
    choices = {}
    for clause in question.clauses:
        model, symbol = with_unknown(model, clause.name)
        choices[symbol] = _values(model, clause)
    limits.TABLE_ROWS.check(exact.product(map(len, choices.values())))
    model, term = resolve_question(model, question.expression)
    entries, notes = {}, list[str]()
    for row in product(*choices.values()):
        where = ", ".join(f"{symbol} = {spell(value)}" for symbol, value in zip(choices, row, strict=True))
        found = answer_at(model, term, dict(zip(choices, row, strict=True)), answer)
        if found.status not in (Status.EXACT, Status.UNDEFINED):
            return replace(
                found,
                question=f"{found.question} at {where}",
                notes=(*found.notes, f"The table stops at {where}."),
            )
        entries[row[0] if len(row) == 1 else row] = (
            found.value if found.status is Status.EXACT else "undefined"
        )
        notes += found.notes
    heading = f"{describe(term)} for each {', '.join(map(str, choices))}"
    return Answer(
        Status.TABLE,
        question=heading,
        entries=entries,
        steps=_in_general(model, term, answer),
        notes=tuple(dict.fromkeys(notes)),
    )


def _in_general(model: Model, term: Term, answer: Answering) -> tuple[Step, ...]:
    """The working for the formula that a table's entries come from, where there is one."""
    try:
        found = answer(model, term)
    except ProbworkError:
        return ()
    return found.steps if found.status is Status.EXACT else ()


def _values(model: Model, clause: tree.ForClause) -> tuple[Number, ...]:
    listed = tree.Comprehension(clause.span, clause.name, (clause,))
    term = Scope(model, is_question=True).term(listed, Want.NUMBER)
    if term.is_random or term.measures or not term.kind.item.number or term.kind.item.labels:
        raise ProbworkError(
            "A `for` table needs a fixed list of numbers.", clause.over.span, "Write `[0.1, 0.5]` or `1..10`."
        )
    return as_list(evaluate(term))


def least(model: Model, question: tree.Least, answer: Answering) -> Answer:
    model, symbol = with_unknown(model, question.name)
    model, test = resolve_question(model, question.condition)
    if not test.kind.truth:
        raise ProbworkError(
            "`where` needs a condition.", question.condition.span, "Compare it, as in `… > 1/2`."
        )
    title = f"least {symbol} where {describe(test)}"
    last_failed, skipped = None, None
    for n in range(1, limits.LEAST.most + 1):
        found = _tried(model, test, {symbol: n}, answer)
        if found.status in (Status.ERROR, Status.CONTRADICTION, Status.UNDEFINED):
            skipped = found
        elif found.status is not Status.EXACT:
            return replace(found, question=f"{found.question} at {symbol} = {n}")
        elif found.value:
            shown = [n] if last_failed is None else [last_failed, n]
            steps = (*found.steps, _boundary(model, test, symbol, shown, answer))
            return Answer(Status.EXACT, question=title, value=n, steps=steps)
        else:
            last_failed = n
    if last_failed is None and skipped is not None:
        return replace(skipped, question=title)
    raise limits.LEAST.passed(f"The search for {symbol}")


def _tried(model: Model, test: Term, values: dict[sympy.Symbol, Number], answer: Answering) -> Answer:
    """A value that the model cannot take is skipped. A limit, or another unknown, stops the search."""
    try:
        return answer_at(model, test, values, answer)
    except (LimitError, NeedsValue):
        raise
    except ProbworkError as error:
        return Answer.failed(error)


def _boundary(model: Model, test: Term, symbol: sympy.Symbol, shown: list[int], answer: Answering) -> Step:
    """The last value that fails and the first that works, side by side."""
    operands = test.operands if isinstance(test, Apply) else ()
    sides = [side for side in operands if side.kind.number and (side.measures or side.unknowns)]
    rows = []
    for n in shown:
        values = [answer_at(model, side, {symbol: n}, answer).value for side in sides]
        cells = (
            maths.Approximate(exact.tidy(value)) if exact.is_number(value) else "open" for value in values
        )
        rows.append((maths.Num(n), *cells, "yes" if n == shown[-1] else "no"))
    grid = Grid((str(symbol), *map(describe, sides), "holds?"), tuple(rows))
    return Step(
        "least", f"Try {symbol} = 1, 2, 3, … in turn", (grid, Note(f"It holds for no smaller {symbol}."))
    )
