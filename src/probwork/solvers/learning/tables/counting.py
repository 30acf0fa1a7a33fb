"""Questions about a row picked at random, answered by counting the rows."""

from dataclasses import replace

import numpy as np

from probwork import exact
from probwork.answers import Chain, Equation, Note, Step, Worked, maths
from probwork.answers.maths import Math
from probwork.base.errors import ProbworkError, Undefined
from probwork.exact import Number
from probwork.measures.joint import Table, gathered, where_last_holds
from probwork.measures.solver import Solver
from probwork.measures.tables import Cells, Distribution, Powers
from probwork.model.describe import describe
from probwork.model.evaluate import evaluate, evaluator
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, Variable, both, separate
from probwork.model.values import Label, as_rational
from probwork.solvers.learning.tables.arrays import as_float, distinct_rows, tally
from probwork.solvers.learning.tables.columns import Column
from probwork.solvers.learning.tables.dataset import Dataset
from probwork.solvers.learning.wording import cell, counted, named
from probwork.steps import rules
from probwork.steps.shorten import MOST_ROWS
from probwork.steps.terms import name_of
from probwork.steps.working import Working

_ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_COMPARISONS = {**_ORDERS, "=": np.equal}
_BY_N = "The row is picked from these very rows, so this divides by n, not n − 1."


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
    threshold = as_float(as_rational(evaluate(term.operands[1])))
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


class RowSolver(Solver):
    """A row is picked from those that have a value for each of the terms."""

    def __init__(self, dataset: Dataset, terms: tuple[Term, ...], wants_steps: bool) -> None:
        super().__init__(wants_steps)
        self.rows = _rows_for(dataset, terms)
        self.notes = self.rows.notes_on(self.rows.columns)

    @property
    def size(self) -> Number:
        return len(self.rows) if self.rows.weights is None else exact.total(self.rows.weights.tolist())

    def _counts(self, terms: tuple[Term, ...], given: Term) -> Table:
        return where_last_holds(counts(self.rows, (*terms, given)))

    def joint(self, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
        size = self.size
        return {row: exact.divide(count, size) for row, count in self._counts(terms, given).items()}

    def table(self, terms: tuple[Term, ...], given: Term) -> Distribution:
        return _Counts(terms, given, self._counts(terms, given))

    def shortcut(self, measure: Measure) -> Worked | None:
        if measure.name == "n":
            count = self._counts(measure.operands, measure.given).get((True,), 0)
            line = Chain((name_of(measure), cell(count)), remark=f"of {counted(self.size, 'row')}")
            return Worked(count, (rules.COUNT.step(line),))
        if measure.name in ("Var", "Cov") and self.wants_steps:
            worked = self.by_definition(measure)
            *earlier, last = worked.steps
            return replace(worked, steps=(*earlier, replace(last, lines=(*last.lines, Note(_BY_N)))))
        return None


class _Counts(Distribution):
    """A distribution whose weights are numbers of rows."""

    def before(self) -> tuple[Step, ...]:
        which = "" if self.given == TRUE else f" with {describe(self.given)}"
        said = f"Each value's probability is its share of the {counted(self.total, 'row')}{which}."
        return (rules.COUNT.step(Note(said)),)

    def steps_to(self, event: Cells, within: Cells) -> tuple[Step, ...]:
        measure = self.measure(event, within)
        part, whole = (exact.total(self.rows_with(cells).values()) for cells in ({**event, **within}, within))
        favourable = _count_of(both(*measure.operands, measure.given), part)
        line = Equation(name_of(measure), maths.over(favourable, _count_of(measure.given, whole)))
        return (rules.COUNT.step(line),)

    def mean_working(self, name: Math, powers: Powers) -> Working:
        """With many different values, it is the column's total over the number of rows."""
        if len(self.weights) <= MOST_ROWS:
            return super().mean_working(name, powers)
        assert isinstance(name, maths.Call)
        added = maths.known(
            replace(name, name="sum", given=None), cell(exact.tidy(self.mean(powers) * self.total))
        )
        return Working(rules.EQUALLY_LIKELY_MEAN, name, maths.over(added, _count_of(self.given, self.total)))


def _count_of(event: Term, count: Number) -> maths.Known:
    return maths.known(name_of(Measure("n", (event,), TRUE)), cell(count))
