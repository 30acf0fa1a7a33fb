"""Questions about a row picked at random, answered by counting the rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from probwork import exact
from probwork.answers import Chain, Equation, Line, Note, Worked, maths
from probwork.errors import ProbworkError, Undefined
from probwork.exact import Number
from probwork.learning.tables.arrays import as_float, distinct_rows, tally
from probwork.learning.tables.columns import Column
from probwork.learning.tables.dataset import Dataset
from probwork.learning.wording import cell, cell_text, counted, grid, measured, named, with_decimal
from probwork.measures.joint import Table, gathered, impossible
from probwork.measures.summaries import summarise
from probwork.model.describe import describe, describe_condition
from probwork.model.evaluate import evaluate, evaluator
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, Variable, both, negation, separate
from probwork.model.values import Label, in_order
from probwork.steps import rules
from probwork.steps.terms import name_of

_ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_COMPARISONS = {**_ORDERS, "=": np.equal}
_MOST_SHOWN = 24
_BY_N = "The row is picked from these very rows, so this divides by n, not n − 1."
_DEFINITIONS = {
    "Var": _BY_N,
    "Cov": _BY_N,
    "SD": f"The SD is the square root of the variance. {_BY_N}",
    "Corr": "The correlation is the covariance over the square root of the two variances' product.",
    "median": "The median is the least value that at least half of the rows do not exceed.",
    "quantile": "A quantile is the least value that at least that share of the rows do not exceed.",
    "mode": "The mode is the value with the most rows.",
    "dist": "Each value's probability is its rows over the total.",
}


def columns_in(*terms: Term) -> list[Label]:
    return list(dict.fromkeys(variable.name for term in terms for variable in term.variables))


def require_order(dataset: Dataset, terms: tuple[Term, ...]) -> None:
    """A word among numbers, such as `more` or `about 2`, is neither above nor below any of them."""
    tests = (p for term in terms for p in term.walk() if isinstance(p, Apply) and p.operation in _ORDERS)
    for side in (side for test in tests for side in test.operands if isinstance(side, Variable)):
        mend = f"Mend the cell, or list the values that count, as in `{side.name} in {{2, 4}}`."
        dataset.require_numbers(side.name, mend)


def _rows_for(dataset: Dataset, terms: tuple[Term, ...]) -> Dataset:
    names = columns_in(*terms)
    rows = dataset.only(names).having(names)
    if not len(rows):
        raise Undefined(f"No row has a value for {named(names)}.")
    return rows


def _is_threshold(rows: Dataset, term: Term) -> bool:
    match term:
        case Apply(operation=sign, operands=(Variable(name=name), Const(value=value))):
            return sign in _COMPARISONS and exact.is_rational(value) and rows.columns[name].is_numeric
    return False


def _supplied(rows: Dataset, term: Term) -> Column:
    """A column, or a test such as `x > 3` done on all its rows at once."""
    column = rows.columns[term.variables[0].name]
    if not isinstance(term, Apply):
        return column
    threshold = as_float(evaluate(term.operands[1]))
    holds = _COMPARISONS[term.operation](column.floats, threshold)
    # Rounding keeps order, so only the numbers that round to the threshold's own float are in doubt.
    doubtful = column.floats == threshold
    close = column.take(doubtful)
    used, places = np.unique(close.codes, return_inverse=True)
    settled = [evaluate(term, {term.operands[0]: close.values[code]}) for code in used]
    holds[doubtful] = np.array(settled, bool)[places]
    return Column(column.name, (False, True), holds.astype(np.int8))


def counts(rows: Dataset, terms: tuple[Term, ...]) -> Table:
    """How many rows give each combination of the terms' values. Rows that are alike are worked out once."""
    parts = separate(terms, lambda part: isinstance(part, Variable) or _is_threshold(rows, part))
    columns = [_supplied(rows, part) for part in parts]
    firsts, places = distinct_rows((column.codes for column in columns), len(rows))
    evaluators = [evaluator(term, frozenset(parts)) for term in terms]
    cells = [[column.values[code] for code in column.codes[firsts].tolist()] for column in columns]
    entries = []
    try:
        for count, *values in zip(tally(places, len(firsts), rows.weights).tolist(), *cells, strict=True):
            outcome = dict(zip(parts, values, strict=True))
            entries.append((tuple(value_of(outcome) for value_of in evaluators), count))
    except ProbworkError:
        _blame_stray_word(rows)
        raise
    return gathered(entries)


def _blame_stray_word(rows: Dataset) -> None:
    """Where arithmetic fails on a word among numbers, the user needs to know its row."""
    for name, column in rows.columns.items():
        if any(map(exact.is_rational, column.values)):
            rows.require_numbers(name, "Mend the cell, or empty it to leave the row out.")


def _shares(table: Table) -> Table:
    total = exact.total(table.values())
    return {row: exact.divide(count, total) for row, count in table.items()}


def joint(dataset: Dataset, terms: tuple[Term, ...]) -> Table:
    return _shares(counts(_rows_for(dataset, terms), terms))


def work(dataset: Dataset, measure: Measure, wants_steps: bool) -> Worked:
    rows = _rows_for(dataset, measure.parts)
    notes = rows.notes_on(rows.columns)
    terms = (measure.operands[:1] if measure.name == "quantile" else measure.operands) + measure.across
    table = {row[:-1]: count for row, count in counts(rows, (*terms, measure.given)).items() if row[-1]}
    if measure.name == "n":
        count = table.get((True,), 0)
        line = Chain((name_of(measure), cell(count)), remark=f"of {counted(_size(rows), 'row')}")
        return Worked(count, (rules.COUNT.step(line),), notes)
    if not table:
        raise impossible(measure.given)
    shares = {(*row, True): share for row, share in _shares(table).items()}
    value = summarise(replace(measure, given=TRUE), lambda _: shares)
    steps = (rules.COUNT.step(*_lines(measure, terms, table)),) if wants_steps else ()
    return Worked(value, steps, notes)


def _size(rows: Dataset) -> Number:
    return len(rows) if rows.weights is None else exact.total(rows.weights.tolist())


def _count_of(event: Term, count: Number) -> maths.Known:
    return maths.known(name_of(Measure("n", (event,), TRUE)), cell(count))


def _lines(measure: Measure, terms: tuple[Term, ...], table: Table) -> Iterator[Line]:
    total, given = _count_of(measure.given, exact.total(table.values())), measure.given
    if measure.name in ("P", "odds"):
        event = measure.operands[0]
        if measure.name == "odds":
            total = _count_of(both(negation(event), given), table[(False,)])
        yield Equation(
            name_of(measure), maths.over(_count_of(both(event, given), table.get((True,), 0)), total)
        )
        return
    if len(table) <= _MOST_SHOWN:
        body = tuple((*map(cell_text, row), cell(table[row])) for row in in_order(table))
        footer = ("total", *[""] * (len(terms) - 1), total.worth)
        yield grid((*map(describe, terms), "rows"), body, footer)
    else:
        yield Note(f"The {counted(total.value, 'row')} hold {len(table):,} different values.")
    if measure.name in ("E", "Var", "SD", "Cov", "Corr"):
        yield from _moments(measure, table, total)
    elif "independent" in measure.name and len(terms) == 2:
        yield from _independence(terms, table, total.value)
    if measure.name in _DEFINITIONS:
        yield Note(_DEFINITIONS[measure.name])


def _moments(measure: Measure, table: Table, total: maths.Known) -> Iterator[Line]:
    names, given = list(map(describe, measure.operands)), describe_condition(measure)
    factors = [name if name.isidentifier() else f"({name})" for name in names]
    means: dict[tuple[int, ...], maths.Math] = {}

    def mean(text: str, *places: int) -> Line:
        added = exact.total(
            exact.product((count, *(row[at] for at in places))) for row, count in table.items()
        )
        top = maths.known(maths.chance_of(text, name="sum"), cell(added))
        equation = Equation(maths.chance_of(text, given, "E"), maths.over(top, total))
        means[places] = maths.known(equation.name, measured(equation.formula.value))
        return with_decimal(equation)

    yield from (mean(name, place) for place, name in enumerate(names))
    if measure.name in ("Cov", "Corr"):
        yield mean(" × ".join(factors), 0, 1)
        product = maths.minus(means[0, 1], maths.times(means[(0,)], means[(1,)]))
        yield with_decimal(Equation(maths.chance_of(", ".join(names), given, "Cov"), product))
    for place, name in enumerate(names if measure.name in ("Var", "SD", "Corr") else ()):
        yield mean(f"{factors[place]}²", place, place)
        variance = maths.minus(means[place, place], maths.power(means[(place,)], 2))
        yield with_decimal(Equation(maths.chance_of(name, given, "Var"), variance))


def _independence(terms: tuple[Term, ...], table: Table, total: Number) -> Iterator[Line]:
    """The first pair of values whose share is not the product of their shares, or else the first pair."""
    margins = [gathered((row[side], count) for row, count in table.items()) for side in (0, 1)]
    rows = in_order(table)
    row = next((r for r in rows if table[r] * total != margins[0][r[0]] * margins[1][r[1]]), rows[0])
    events = [
        describe(term if value else negation(term))
        if isinstance(value, bool)
        else f"{describe(term)} = {cell_text(value)}"
        for term, value in zip(terms, row, strict=True)
    ]
    chances = (
        maths.known(maths.chance_of(event), maths.over(cell(margin[value]), cell(total)))
        for event, margin, value in zip(events, margins, row, strict=True)
    )
    together = Equation(maths.chance_of(", ".join(events)), maths.over(cell(table[row]), cell(total)))
    product = maths.times(*chances)
    yield together
    yield Equation(product, product.with_numbers())
    yield Note(
        "These agree, as they do for every pair of values."
        if together.result == product.value
        else "These differ."
    )
