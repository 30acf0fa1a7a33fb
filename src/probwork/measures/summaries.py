"""The value of each measure, from a joint table. Any source that gives tables gets all of them."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import accumulate, combinations, product

from probwork import exact
from probwork.answers import Entries, Several
from probwork.errors import ProbworkError, Undefined
from probwork.exact import Number
from probwork.measures.joint import Joint, Table, conditioned, gathered
from probwork.model.describe import describe
from probwork.model.evaluate import evaluate, folded
from probwork.model.operations import known
from probwork.model.terms import Apply, Measure, Term, both, const
from probwork.model.values import NamedBag, Value, in_order

# The measures that need the probability of every value of their operand.
OF_WHOLE_DISTRIBUTION = ("dist", "median", "mode", "quantile")


def summarise(measure: Measure, joint: Joint) -> Value:
    """The measure's value. A relation that depends on unknowns comes back as the term that says when it holds."""
    if measure.name == "n":
        raise ProbworkError("There is no total here to count out of.", measure.span, "Ask for `P(…)`.")
    is_quantile = measure.name == "quantile"
    table = conditioned(
        joint, measure.operands[:1] if is_quantile else measure.operands + measure.across, measure.given
    )
    if is_quantile:
        return quantile(table, evaluate(measure.operands[1]))
    if "independent" in measure.name:
        return _independence(measure, table)
    if measure.name == "Corr":
        return correlation(measure, partial(covariance, table))
    if measure.name == "odds" and is_zero(_chance(table, lambda happens: not happens)):
        raise Undefined(f"`{describe(measure.operands[0])}` is certain, so its odds have no value.")
    return _SUMMARIES[measure.name](table)


def is_zero(number: Number) -> bool:
    """A formula counts if it cancels to 0."""
    return exact.is_zero(exact.simplest(number))


def _chance(table: Table, test: Callable[..., bool]) -> Number:
    return exact.total(weight for row, weight in table.items() if test(*row))


def mean(table: Table, place: int = 0) -> Number:
    return exact.total(row[place] * weight for row, weight in table.items())


def covariance(table: Table, first: int = 0, second: int = 0) -> Number:
    crossed = exact.total(row[first] * row[second] * weight for row, weight in table.items())
    return exact.simplest(crossed - mean(table, first) * mean(table, second))


def correlation(measure: Measure, covariance_of: Callable[[int, int], Number]) -> Number:
    """`covariance_of` takes the places of two of the measure's operands."""
    variances = [covariance_of(side, side) for side in (0, 1)]
    if any(map(is_zero, variances)):
        raise Undefined(f"`{describe(measure)}` needs both variables to vary, and one never does.")
    return exact.divide(covariance_of(0, 1), exact.sqrt(exact.product(variances)))


def distribution(table: Table) -> dict[Value, Number]:
    """A table of one term, in the order of its values."""
    chances = gathered(
        (value.name if isinstance(value, NamedBag) else value, p) for (value,), p in table.items()
    )
    return {value: exact.simplest(chances[value]) for value in in_order(chances)}


def quantile(table: Table, level: Number) -> Number:
    """The least x with P(X ≤ x) ≥ level."""
    if exact.sign(level) < 0 or exact.compare(level, 1) > 0:
        raise ProbworkError("The level of a quantile lies between 0 and 1.", mend="Write 0.95 or 95%.")
    chances = distribution(table)
    return next(
        x
        for x, below in zip(known(chances), accumulate(chances.values()), strict=True)
        if exact.compare(below, level) >= 0
    )


def _mode(table: Table) -> Value:
    chances = distribution(table)
    highest = next(iter(chances.values()))
    for chance in chances.values():
        highest = chance if exact.compare(chance, highest) > 0 else highest
    modes = tuple(value for value in known(chances) if exact.compare(chances[value], highest) == 0)
    return modes[0] if len(modes) == 1 else Several(modes)


def _equal(left: Number, right: Number) -> Term:
    return folded(Apply("=", (const(exact.simplest(left)), const(exact.simplest(right)))))


def _never(test: Callable[..., bool]) -> Callable[[Table], Term]:
    return lambda table: _equal(_chance(table, test), 0)


def independent_groups(measure: Measure) -> list[tuple[int, ...]]:
    """The places of the operands that must be independent together."""
    places = range(len(measure.operands))
    return list(combinations(places, 2)) if measure.name == "pairwise_independent" else [tuple(places)]


def _independence(measure: Measure, table: Table) -> Term:
    size, equations = len(measure.operands), []
    for stratum, chance in gathered((row[size:], weight) for row, weight in table.items()).items():
        within = {row: exact.divide(weight, chance) for row, weight in table.items() if row[size:] == stratum}
        # Mutual independence: each operand is independent of those before it, taken together.
        for places in (
            group[:count] for group in independent_groups(measure) for count in range(2, len(group) + 1)
        ):
            together = gathered((tuple(row[at] for at in places), weight) for row, weight in within.items())
            earlier = gathered((row[:-1], weight) for row, weight in together.items())
            last = gathered((row[-1], weight) for row, weight in together.items())
            for before, value in product(earlier, last):
                equations.append(_equal(together.get((*before, value), 0), earlier[before] * last[value]))
                if equations[-1] == const(False):
                    return equations[-1]
    return both(*equations)


_SUMMARIES: dict[str, Callable[[Table], Value]] = {
    "P": lambda table: _chance(table, bool),
    "odds": lambda table: exact.divide(_chance(table, bool), _chance(table, lambda happens: not happens)),
    "E": mean,
    "Var": covariance,
    "SD": lambda table: exact.sqrt(covariance(table)),
    "Cov": lambda table: covariance(table, 0, 1),
    "median": lambda table: quantile(table, Fraction(1, 2)),
    "mode": _mode,
    "dist": lambda table: Entries(tuple(distribution(table).items())),
    "surely": _never(lambda happens: not happens),
    "exclusive": _never(lambda *events: sum(events) > 1),
    "partition": _never(lambda *events: sum(events) != 1),
}
