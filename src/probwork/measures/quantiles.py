"""The measures that need the probability of every value: `dist`, `median`, `quantile` and `mode`."""

from fractions import Fraction
from functools import cmp_to_key
from itertools import accumulate

from probwork import exact
from probwork.answers import Entries, Note, Several, Worked, maths
from probwork.base.errors import ProbworkError, listing
from probwork.exact import Number
from probwork.measures.joint import Table
from probwork.measures.tables import Distribution
from probwork.model.evaluate import evaluate
from probwork.model.operations import known
from probwork.model.terms import Measure
from probwork.model.values import as_number, spell
from probwork.steps import rules

OF_WHOLE_DISTRIBUTION = ("dist", "median", "mode", "quantile")
# An endless distribution is listed until less than this is left, or to this many rows.
_TAIL, MOST_LISTED = Fraction(1, 1000), 256


def work(measure: Measure, table: Distribution, wants_steps: bool) -> Worked:
    if measure.name == "dist":
        entries = Entries(tuple((value, chance) for (value,), chance in table.chances.items()))
        return table.worked(entries, table.in_full() if wants_steps else ())
    if measure.name == "mode":
        return _mode(table, wants_steps)
    return _quantile(table, level_of(measure), wants_steps)


def level_of(measure: Measure) -> Number:
    level = as_number(evaluate(measure.operands[1])) if measure.name == "quantile" else Fraction(1, 2)
    if exact.sign(level) < 0 or exact.compare(level, 1) > 0:
        raise ProbworkError("The level of a quantile lies between 0 and 1.", mend="Write 0.95 or 95%.")
    return level


def has_enough_rows(measure: Measure, bound: int, chances: Table, beyond: Number, never: Number = 0) -> bool:
    """Whether an endless count's table up to `bound` will do. It is past that with chance `beyond`, or is infinite."""
    if beyond == 0:
        return True
    if measure.name == "dist":
        return bound >= MOST_LISTED or bool(exact.unknowns_in(beyond)) or exact.compare(beyond, _TAIL) < 0
    if measure.name == "mode":
        return any(exact.compare(chance, beyond) > 0 for chance in (*chances.values(), never))
    return exact.compare(1 - beyond - never, level_of(measure)) >= 0


def _quantile(table: Distribution, level: Number, wants_steps: bool) -> Worked:
    """The least x with P(X ≤ x) ≥ level."""
    values, running = known([value for (value,) in table.chances]), list(accumulate(table.chances.values()))
    place = next(place for place, so_far in enumerate(running) if exact.compare(so_far, level) >= 0)
    if not wants_steps:
        return table.worked(values[place])
    grid = table.grid(place, {"Running total": lambda at: maths.Num(exact.tidy(running[at]))})
    note = Note(f"The running total first reaches {spell(level)} at {spell(values[place])}.")
    return table.worked(values[place], (*table.before(), rules.CUMULATIVE.step(grid, note)))


def _mode(table: Distribution, wants_steps: bool) -> Worked:
    values, chances = known([value for (value,) in table.chances]), list(table.chances.values())
    highest = max(chances, key=cmp_to_key(exact.compare))
    places = [place for place, chance in enumerate(chances) if exact.compare(chance, highest) == 0]
    modes = tuple(values[place] for place in places)
    value = modes[0] if len(modes) == 1 else Several(modes)
    if not wants_steps:
        return table.worked(value)
    note = Note(f"The probability is greatest at {listing(map(spell, modes))}.")
    return table.worked(value, (*table.before(), rules.MODE.step(table.grid(places[0]), note)))
